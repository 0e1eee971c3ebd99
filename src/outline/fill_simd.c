// Filling a block. It is halved, with the edges culled for each half, down to tiles of 4 x 4
// texels; the sign comes from counting crossings along each row.
//
// A channel of an MSDF holds the distance from the tangent line at the nearest point of the edges
// drawn in it (Chlumsky's pseudo-distance).
#include "outline/canvas.h"
#include "outline/nearest.h"

enum {
    TILE = 4,
    STRIP_ROWS = LANE_COUNT / TILE, // The rows of a tile that one vector holds.
    FEW_CHORDS = 48,                // Not worth another halving.
    SMALL_PATCH = 16,               // Nor is a patch of this many texels a side.
};

/// In texels. An edge that is this much further off than the nearest cannot shape the median, so
/// a channel with none nearer copies the median, which spares it many clashes.
#define CHANNEL_REACH 2.0f

/// Beyond MITER_START texels from the outline, the median must grow at least this fast. That
/// blunts the endless miter of a needle.
#define MITER_SLOPE 0.15f
#define MITER_START 1.5f

#define MOST_SAG 0.04f // In texels.

typedef struct patch {
    int first[2], size[2];
} patch;

typedef struct filling {
    nf_canvas canvas;
    float margin; ///< How much further off than the nearest an edge may still matter.
    float far;    ///< A distance past which everything is clamped.
    nf_arena *scratch;
} filling;

NF_INLINE void store_strip(float *to, size_t stride, lanes values)
{
    for (size_t row = 0; row < STRIP_ROWS; row++)
        memcpy(to + row * stride, (const char *)&values + row * TILE * sizeof(float),
               TILE * sizeof(float));
}

NF_INLINE void fill_distances(const nf_canvas *canvas, size_t count, lanes2 point, size_t texel)
{
    lanes least = lanes_splat(INFINITY);
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &canvas->outline->edges[canvas->found[i]];
        nf_foot foot = nf_foot_on_edge(edge, point, canvas->tolerance);
        least = lanes_min_size(least, lanes2_dot(foot.offset, foot.offset));
    }
    store_strip(canvas->distance + texel, canvas->stride, lanes_sqrt(least));
}

/// Filtering cuts across a curve, on average by a twelfth of its curvature, in texels. The colour
/// channels make up for that.
NF_INLINE float filter_sag(const nf_edge *edge, float texel)
{
    float sag = edge->curvature * texel * (1.0f / 12);
    sag = sag < MOST_SAG ? sag : MOST_SAG;
    return texel * (sag > -MOST_SAG ? sag : -MOST_SAG);
}

NF_INLINE void fill_channels(const filling *work, size_t count, lanes2 point, size_t texel)
{
    static const float handicap[2] = {INFINITY, 0};
    const nf_canvas *canvas = &work->canvas;
    lanes least = lanes_splat(INFINITY);
    nf_claim best[3] = {nf_claim_none(), nf_claim_none(), nf_claim_none()};
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &canvas->outline->edges[canvas->found[i]];
        nf_foot foot = nf_foot_on_edge(edge, point, canvas->tolerance);
        least = lanes_min_size(least, lanes2_dot(foot.offset, foot.offset));
        nf_claim claim = nf_claim_of(&foot);
        claim.beside -= filter_sag(edge, canvas->texel);
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            best[c] = nf_claim_better(
                best[c], (nf_claim){claim.rank + handicap[edge->channels >> c & 1], claim.beside});
    }
    lanes distance = lanes_sqrt(least), reach = distance * 1.001f + work->margin;
    lanes nearest = nf_claim_better(best[0], best[1]).beside; // Every edge is in one of any two.
    store_strip(canvas->distance + texel, canvas->stride, distance);
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        store_strip(canvas->channel[c] + texel, canvas->stride,
                    lanes_select(lanes_less(best[c].rank, reach * reach), best[c].beside, nearest));
}

static void fill_tile(const filling *work, const nf_chords *near, int x, int y)
{
    const nf_canvas *canvas = &work->canvas;
    for (int row = y; row < y + TILE; row += STRIP_ROWS) {
        lanes2 point = {lanes_shuffle(lanes_load(canvas->at[0] + x), int_lanes_count() & 3),
                        lanes_shuffle(lanes_load(canvas->at[1] + row), int_lanes_count() >> 2)};
        size_t count = nf_edges_cull(canvas->outline->edges, near->column[NF_CHORD_EDGE],
                                     near->count, point, work->margin, canvas->found);
        size_t texel = (size_t)row * canvas->stride + (size_t)x;
        if (canvas->channel[0])
            fill_channels(work, count, point, texel);
        else
            fill_distances(canvas, count, point, texel);
    }
}

/// The radius of the circle around a patch.
static float measure_patch(const nf_canvas *canvas, patch area, float centre[2])
{
    float half[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *at = canvas->at[axis] + area.first[axis];
        half[axis] = (at[area.size[axis] - 1] - at[0]) / 2;
        centre[axis] = at[0] + half[axis];
    }
    return sqrtf(half[0] * half[0] + half[1] * half[1]);
}

/// Culls for a patch, and returns true. If it is all far away, fills it instead.
static bool cull_or_clear(const filling *work, const nf_chords *from, patch area, bool whole,
                          nf_chords *near)
{
    const nf_canvas *canvas = &work->canvas;
    float centre[2], radius = measure_patch(canvas, area, centre);
    float distance = NF_KERNEL(nf_chords_cull)(from, centre[0], centre[1],
                                               2 * radius + work->margin, whole, near);
    if (distance - radius <= work->far)
        return true;
    for (int y = area.first[1]; y < area.first[1] + area.size[1]; y++)
        for (int x = area.first[0]; x < area.first[0] + area.size[0]; x++)
            canvas->distance[(size_t)y * canvas->stride + (size_t)x] = work->far;
    return false;
}

static void fill_tiles(const filling *work, const nf_chords *from, patch area, nf_chords *near)
{
    for (int y = area.first[1]; y < area.first[1] + area.size[1]; y += TILE)
        for (int x = area.first[0]; x < area.first[0] + area.size[0]; x += TILE)
            if (cull_or_clear(work, from, (patch){{x, y}, {TILE, TILE}}, false, near))
                fill_tile(work, near, x, y);
}

static bool fill_patch(const filling *work, const nf_chords *from, patch area)
{
    nf_arena_mark mark = work->scratch->top;
    nf_chords near;
    if (!nf_chords_take(&near, from->count, work->scratch))
        return false;
    int axis = area.size[1] > area.size[0];
    int smallest = from->count <= FEW_CHORDS ? 3 * SMALL_PATCH : SMALL_PATCH;
    if (area.size[axis] <= smallest) {
        fill_tiles(work, from, area, &near);
    } else {
        patch halves[2] = {area, area};
        halves[0].size[axis] = area.size[axis] / (2 * TILE) * TILE;
        halves[1].first[axis] += halves[0].size[axis];
        halves[1].size[axis] -= halves[0].size[axis];
        for (int i = 0; i < 2; i++)
            if (cull_or_clear(work, from, halves[i], true, &near) &&
                !fill_patch(work, &near, halves[i]))
                return false;
    }
    work->scratch->top = mark;
    return true;
}

/// Negates the distances of a row to the right of `x`.
static void flip_beyond(const nf_canvas *canvas, int y, float x)
{
    float *row = canvas->distance + (size_t)y * canvas->stride;
    for (int i = 0; i < canvas->size[0]; i += LANE_COUNT) {
        lanes distance = lanes_load(row + i);
        lane_mask beyond = lanes_less(lanes_splat(x), lanes_load(canvas->at[0] + i));
        lanes_store(row + i, lanes_select(beyond, -distance, distance));
    }
}

/// The first row that is not below `y`.
static int first_row_from(const nf_canvas *canvas, float y)
{
    int row = 0;
    for (int i = 0; i < canvas->size[1]; i += LANE_COUNT)
        row += __builtin_popcount(
            lanes_bits(lanes_less(lanes_load(canvas->at[1] + i), lanes_splat(y))));
    return nf_min_int(row, canvas->size[1]);
}

static void apply_signs(const nf_canvas *canvas)
{
    const nf_outline *outline = canvas->outline;
    const float *heights = canvas->at[1], left = canvas->at[0][0];
    nf_rectangle rays = {-1, heights[0], canvas->at[0][canvas->size[0] - 1],
                         heights[canvas->size[1] - 1]};
    size_t count = NF_KERNEL(nf_boxes_find)(&outline->boxes, &rays, canvas->found);
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &outline->edges[canvas->found[i]];
        bool passed = edge->start[0] + edge->bulge < left && edge->end[0] + edge->bulge < left;
        bool rises = edge->start[1] < edge->end[1];
        int end = first_row_from(canvas, rises ? edge->end[1] : edge->start[1]);
        for (int y = first_row_from(canvas, rises ? edge->start[1] : edge->end[1]); y < end; y++)
            flip_beyond(canvas, y, passed ? -INFINITY : nf_edge_crossing(edge, heights[y]));
    }
}

/// Gives a texel its true distance in every channel if the median has the wrong sign or is too
/// faint, and clamps the channels as the texture will.
static void vet_channels(const nf_canvas *canvas)
{
    lanes band = lanes_splat(canvas->band);
    for (size_t i = 0; i < canvas->stride * (size_t)canvas->size[1]; i += LANE_COUNT) {
        lanes distance = lanes_load(canvas->distance + i), values[3];
        for (int c = 0; c < 3; c++)
            values[c] = lanes_load(canvas->channel[c] + i);
        lanes median = lanes_median(values[0], values[1], values[2]);
        lanes least = lanes_max((lanes_abs(distance) - MITER_START * canvas->texel) * MITER_SLOPE,
                                lanes_splat(-1.1f * MOST_SAG * canvas->texel));
        lane_mask faint = lanes_less(median * lanes_with_sign(lanes_splat(1), distance), least);
        for (int c = 0; c < 3; c++)
            lanes_store(
                canvas->channel[c] + i,
                lanes_min(lanes_max(lanes_select(faint, distance, values[c]), -band), band));
    }
}

/// Lays a canvas over part of a grid. Its planes start as zeros, and its tiles may overhang.
static bool make_canvas(nf_canvas *canvas, const nf_layout *layout, patch area, bool coloured,
                        nf_arena *scratch)
{
    const nf_outline *outline = canvas->outline;
    double scale = 1 / outline->size;
    for (int axis = 0; axis < 2; axis++) {
        int count = area.size[axis] + TILE + LANE_COUNT;
        canvas->at[axis] = nf_arena_take(scratch, (size_t)count, sizeof(float));
        if (!canvas->at[axis])
            return false;
        double centre = axis == 0 ? outline->centre.x : outline->centre.y;
        double origin = nf_layout_position(layout, axis, 0, centre) * scale;
        double spacing = nf_layout_spacing(layout, axis) * scale;
        for (int i = 0; i < count; i++)
            canvas->at[axis][i] = nf_outline_narrow(origin + (area.first[axis] + i) * spacing);
        canvas->size[axis] = area.size[axis];
        canvas->spacing[axis] = nf_outline_narrow(spacing);
    }
    canvas->texel = (float)nf_max(canvas->spacing[0], canvas->spacing[1]);
    canvas->stride = nf_groups((size_t)area.size[0], LANE_COUNT) * LANE_COUNT;
    size_t plane = canvas->stride * nf_groups((size_t)area.size[1], TILE) * TILE + LANE_COUNT;
    size_t planes = coloured ? 4 : 1;
    canvas->distance = nf_arena_zeros(scratch, planes * plane, sizeof(float));
    canvas->found = nf_arena_take(scratch, outline->chords.count, sizeof *canvas->found);
    if (!canvas->distance || !canvas->found)
        return false;
    for (size_t c = 1; c < planes; c++)
        canvas->channel[c - 1] = canvas->distance + c * plane;
    return true;
}

static void copy_out(const nf_canvas *canvas, patch area, const nf_block *block, int channels)
{
    typedef float grain __attribute__((vector_size(NF_BLOCK_GRAIN * sizeof(float))));
    size_t first = (size_t)(block->first[1] - area.first[1]) * canvas->stride +
                   (size_t)(block->first[0] - area.first[0]);
    float size = (float)canvas->outline->size;
    for (int c = 0; c < channels; c++) {
        const float *from =
            (channels == 1 || c == 3 ? canvas->distance : canvas->channel[c]) + first;
        for (int y = 0; y < block->size[1]; y++, from += canvas->stride) {
            float *row = nf_block_row(block, y, c);
            for (int x = 0, width = block->size[0]; x < width; x += NF_BLOCK_GRAIN) {
                grain values;
                memcpy(&values, from + x, sizeof values);
                values *= size;
                memcpy(row + x, &values, sizeof values);
            }
        }
    }
}

bool NF_KERNEL(nf_outline_fill)(const nf_outline *outline, const nf_block *block, int channels,
                                nf_need need, float level, nf_arena *scratch)
{
    bool coloured = channels > 1;
    int apron = coloured ? NF_CORRECTION_PASSES : 0;
    patch area, tiles = {0};
    for (int axis = 0; axis < 2; axis++) {
        int end = block->first[axis] + block->size[axis] + apron;
        area.first[axis] = nf_max_int(block->first[axis] - apron, 0);
        area.size[axis] =
            (coloured ? nf_min_int(end, block->layout->size[axis]) : end) - area.first[axis];
        tiles.size[axis] = (int)nf_groups((size_t)area.size[axis], TILE) * TILE;
    }
    filling work = {.canvas.outline = outline, .scratch = scratch};
    nf_canvas *canvas = &work.canvas;
    if (!make_canvas(canvas, block->layout, area, coloured, scratch))
        return false;
    canvas->band = (float)nf_min(need.band / outline->size, 1e30);
    canvas->tolerance =
        need.tolerance == INFINITY ? 0 : nf_outline_narrow(need.tolerance / outline->size);
    work.margin = coloured ? CHANNEL_REACH * canvas->texel : 0;
    work.far = coloured ? canvas->band / MITER_SLOPE + MITER_START * canvas->texel : canvas->band;
    float centre[2], radius = measure_patch(canvas, tiles, centre);
    nf_chords some;
    if (!NF_KERNEL(nf_chords_around)(outline, centre[0], centre[1], 2 * radius + work.margin, &some,
                                     scratch) ||
        !fill_patch(&work, &some, tiles))
        return false;
    apply_signs(canvas);
    if (coloured) {
        vet_channels(canvas);
        if (level > 0 ? !NF_KERNEL(nf_canvas_fit)(canvas, level, scratch)
                      : !NF_KERNEL(nf_canvas_correct)(canvas, scratch))
            return false;
    }
    copy_out(canvas, area, block, channels);
    return true;
}
