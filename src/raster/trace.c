// Anti-aliased images: the edge is traced through the cells between pixel centres (marching
// squares), and distance is measured to those segments.
#include "raster/raster.h"

/// Coverage this near to none or to all says only that the edge misses the pixel.
#define SATURATED (1.0f / 64)

/// Crossings keep this far from pixel centres, so that every segment has a direction.
#define CENTRE_GAP 1e-4f

typedef struct tracer {
    nf_site_source source;
    uint16_t *cells;
    float gain;       ///< From a value to a share of full scale.
    bool is_coverage; ///< Else the values are some other quantity, and taken to vary linearly.
} tracer;

static int fold(int index, int size, bool tile)
{
    if (index >= 0 && index < size)
        return index;
    return tile ? (index + 2 * size) % size : index < 0 ? 0 : size - 1;
}

/// The values around a cell: its corners are at [1][1] to [2][2], by y and then x.
typedef struct neighbourhood {
    float at[4][4];
} neighbourhood;

static void look_around(const tracer *self, int x, int y, neighbourhood *found)
{
    const nf_shape *shape = self->source.shape;
    const int *size = shape->plane.size;
    size_t columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = (size_t)fold(x - 1 + i, size[0], shape->tile);
    for (int j = 0; j < 4; j++) {
        size_t start =
            (size_t)(size[1] - 1 - fold(y - 1 + j, size[1], shape->tile)) * (size_t)size[0];
        for (int i = 0; i < 4; i++)
            found->at[j][i] = nf_image_value(&shape->plane, start + columns[i]) * self->gain;
    }
}

/// How far inside a straight edge a pixel's centre lies, from the share of it that is covered.
/// `major` and `minor` are the sizes of the parts of the edge's normal. (Gustavson and Strand,
/// "Anti-aliased Euclidean distance transform", 2011.)
static float depth_of(float coverage, float major, float minor)
{
    float least = coverage < 0.5f ? coverage : 1 - coverage;
    if (2 * major * least >= minor)
        return (coverage - 0.5f) * major;
    return copysignf((major + minor) / 2 - sqrtf(2 * major * minor * least), coverage - 0.5f);
}

static bool is_saturated(float coverage)
{
    return coverage <= SATURATED || coverage >= 1 - SATURATED;
}

/// Where the edge crosses from the centre of pixel `first` to that of the next, `step` further on
/// in a neighbourhood. The two cells that share the crossing find the same one.
static float find_crossing(const tracer *self, const float *first, ptrdiff_t step)
{
    float level = self->source.shape->level * self->gain;
    float from = fabsf(first[0] - level), to = fabsf(first[step] - level);
    if (self->is_coverage) {
        ptrdiff_t side = 5 - step; // The other axis: steps are 1 and 4.
        const float *second = first + step;
        float along = fabsf(2 * (second[0] - first[0]) + second[side] - first[side] +
                            second[-side] - first[-side]);
        float across = fabsf(first[side] - first[-side] + second[side] - second[-side]);
        // `along` spans one pixel, and so misses some of a slanted edge's rise.
        along = (float)nf_max(along, 1e-6);
        float length = sqrtf(along * along + across * across);
        float major = (float)nf_max(along, across) / length,
              minor = (float)nf_min(along, across) / length;
        float surface = depth_of(level, major, minor);
        from = fabsf(depth_of(first[0], major, minor) - surface);
        to = fabsf(depth_of(second[0], major, minor) - surface);
        // The two depths differ by the normal's part along the step, which a saturated pixel hides.
        float hidden = (float)nf_max(along / length - from - to, 0);
        bool from_hides = is_saturated(first[0]), to_hides = is_saturated(second[0]);
        from += from_hides ? (to_hides ? hidden / 2 : hidden) : 0;
        to += to_hides ? (from_hides ? hidden / 2 : hidden) : 0;
    }
    return from + to > 0 ? (float)nf_clamp(from / (from + to), CENTRE_GAP, 1 - CENTRE_GAP) : 0.5f;
}

typedef struct vertex {
    float x, y;
} vertex;

/// Within the cell. Side i runs anticlockwise from corner i, and corner 0 is the lower left.
static vertex cross_side(const tracer *self, const neighbourhood *values, int side)
{
    const float *all = (const float *)values;
    if (side % 2 == 0)
        return (vertex){find_crossing(self, all + (side == 0 ? 5 : 9), 1), side == 0 ? 0 : 1};
    return (vertex){side == 1 ? 1 : 0, find_crossing(self, all + (side == 1 ? 6 : 5), 4)};
}

/// Bit i for corner i.
static unsigned inside_corners(const nf_mask *mask, int x, int y)
{
    unsigned below = nf_mask_run(mask, x, y) & 3, above = nf_mask_run(mask, x, y + 1) & 3;
    return below | (above & 2) << 1 | (above & 1) << 3;
}

/// The cells along the border reach half a pixel past the image.
static vertex keep_within(const tracer *self, int x, int y, vertex point)
{
    const nf_mask *mask = self->source.mask;
    if (self->source.shape->tile)
        return point;
    return (vertex){(float)nf_clamp(point.x, -0.5 - x, mask->width - 0.5 - x),
                    (float)nf_clamp(point.y, -0.5 - y, mask->height - 0.5 - y)};
}

/// Writes a cell's one or two segments, with the inside on their left. Returns the next index.
static size_t trace_cell(const tracer *self, int x, int y, nf_segments to, size_t index)
{
    const nf_shape *shape = self->source.shape;
    neighbourhood values;
    look_around(self, x, y, &values);
    unsigned corners = inside_corners(self->source.mask, x, y);
    // Two inside corners that face each other are joined if the cell's middle is inside.
    float middle = (values.at[1][1] + values.at[1][2] + values.at[2][1] + values.at[2][2]) / 4;
    int turn = (middle > shape->level * self->gain) != shape->invert ? 1 : 3;
    corners |= corners << 4;
    for (int side = 0; side < 4; side++) {
        if ((corners >> side & 3) != 1)
            continue;
        int entry = side;
        while ((corners >> entry & 3) != 2)
            entry = (entry + turn) % 4;
        vertex start = keep_within(self, x, y, cross_side(self, &values, side));
        vertex end = keep_within(self, x, y, cross_side(self, &values, entry));
        to.x[index] = (float)x + start.x;
        to.y[index] = (float)y + start.y;
        to.dx[index] = end.x - start.x;
        to.dy[index] = end.y - start.y;
        self->cells[index++] =
            (uint16_t)((y + 1) % NF_TILE_SIDE * NF_TILE_SIDE + (x + 1) % NF_TILE_SIDE);
    }
    return index;
}

/// A tile's cells start a pixel before its own pixels. Bit i stands for the i-th in a row.
typedef struct cell_row {
    uint64_t crossed, crossed_twice;
} cell_row;

static cell_row find_cells(const nf_mask *mask, int tile_x, int y)
{
    int x = tile_x * NF_TILE_SIDE - 1;
    uint64_t below = nf_mask_run(mask, x, y), above = nf_mask_run(mask, x, y + 1);
    uint64_t bottom = below ^ below >> 1, top = above ^ above >> 1, left = below ^ above;
    uint64_t used = nf_low_bits(nf_min_int(mask->width - x, NF_TILE_SIDE));
    return (cell_row){(bottom | top | left) & used, bottom & top & left & used};
}

static int end_of_rows(const nf_mask *mask, int tile_y)
{
    return nf_min_int((tile_y + 1) * NF_TILE_SIDE - 1, mask->height);
}

static size_t count_segments(const nf_site_source *source, int tile_x, int tile_y)
{
    size_t count = 0;
    for (int y = tile_y * NF_TILE_SIDE - 1; y < end_of_rows(source->mask, tile_y); y++) {
        cell_row row = find_cells(source->mask, tile_x, y);
        if (row.crossed)
            count += (size_t)__builtin_popcountll(row.crossed | row.crossed_twice << NF_TILE_SIDE);
    }
    return count;
}

static void write_segments(const nf_site_source *source, int tile_x, int tile_y, nf_segments to,
                           size_t index)
{
    for (int y = tile_y * NF_TILE_SIDE - 1; y < end_of_rows(source->mask, tile_y); y++)
        for (uint64_t cells = find_cells(source->mask, tile_x, y).crossed; cells;
             cells &= cells - 1)
            index = trace_cell((const tracer *)source,
                               tile_x * NF_TILE_SIDE - 1 + __builtin_ctzll(cells), y, to, index);
}

static bool is_left(nf_segments all, size_t i, float x, float y)
{
    return all.dx[i] * (y - all.y[i]) > all.dy[i] * (x - all.x[i]);
}

/// The first of the segments in a cell that has some.
static size_t find_segment(const nf_raster *raster, int x, int y)
{
    const nf_sites *sites = raster->sites;
    size_t tile = (size_t)((y + 1) / NF_TILE_SIDE) * (size_t)sites->levels[0].size[0] +
                  (size_t)((x + 1) / NF_TILE_SIDE);
    int cell = (y + 1) % NF_TILE_SIDE * NF_TILE_SIDE + (x + 1) % NF_TILE_SIDE;
    size_t low = sites->starts[tile], high = sites->starts[tile + 1];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (raster->cells[middle] < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_inside(const nf_raster *raster, float at_x, float at_y)
{
    const nf_mask *mask = &raster->mask;
    at_x = (float)nf_clamp(at_x, -0.5, mask->width - 0.5);
    at_y = (float)nf_clamp(at_y, -0.5, mask->height - 0.5);
    int x = (int)(at_x + 1.0) - 1, y = (int)(at_y + 1.0) - 1;
    unsigned corners = inside_corners(mask, x, y);
    if (corners == 0 || corners == 15 || (at_x == (float)x && at_y == (float)y))
        return corners & 1;
    nf_segments all = raster->sites->segments;
    size_t i = find_segment(raster, x, y);
    bool inside = is_left(all, i, at_x, at_y);
    if (corners != 5 && corners != 10)
        return inside;
    bool joined =
        is_left(all, i, all.x[i + 1] + all.dx[i + 1] / 2, all.y[i + 1] + all.dy[i + 1] / 2);
    return joined ? inside && is_left(all, i + 1, at_x, at_y)
                  : inside || is_left(all, i + 1, at_x, at_y);
}

static double sample(const nf_raster *raster, const double at[3], double gradient[3])
{
    float x = (float)nf_raster_wrap(raster, 0, at[0]), y = (float)nf_raster_wrap(raster, 1, at[1]);
    nf_nearest_site nearest = NF_PICK(raster->isa, nf_sites_nearest)(raster->sites, x, y);
    double away_x = nearest.away[0], away_y = nearest.away[1];
    double distance = sqrt(away_x * away_x + away_y * away_y) * (is_inside(raster, x, y) ? -1 : 1);
    double length = distance;
    if (!nearest.at_end || distance == 0) {
        away_x = raster->sites->segments.dy[nearest.index];
        away_y = -raster->sites->segments.dx[nearest.index];
        length = sqrt(away_x * away_x + away_y * away_y);
    }
    gradient[0] = away_x / length;
    gradient[1] = away_y / length;
    gradient[2] = 0;
    return distance;
}

static bool sample_run(const nf_raster *raster, nf_pixel_run *run, nf_arena *scratch)
{
    nf_scatter points;
    points.count = run->count;
    for (int i = 0; i < run->count; i++) {
        for (int axis = 0; axis < 2; axis++)
            points.at[axis][i] = (float)nf_raster_wrap(raster, axis, run->at[i][axis]);
        points.values[i] = is_inside(raster, points.at[0][i], points.at[1][i]) ? -1 : 1;
    }
    if (!NF_PICK(raster->isa, nf_sites_scatter)(raster->sites, &points, 0, 0, scratch))
        return false;
    for (int i = 0; i < run->count; i++)
        run->values[i] = points.values[i];
    return true;
}

static bool fill(const nf_raster *raster, const nf_window *window, nf_arena *scratch)
{
    float at[2][NF_BLOCK_LENGTH];
    bool on_centres = true;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < window->size[axis]; i++) {
            at[axis][i] = (float)nf_raster_wrap(raster, axis, window->at[axis][i]);
            on_centres = on_centres && at[axis][i] == (float)(int)at[axis][i];
        }
    }
    nf_patch patch = {
        {at[0], at[1]}, {window->size[0], window->size[1]}, window->values, window->row_stride};
    if (on_centres) {
        nf_raster_signs(raster, &patch);
    } else {
        for (int y = 0; y < patch.size[1]; y++)
            for (int x = 0; x < patch.size[0]; x++)
                patch.values[(size_t)y * patch.stride + (size_t)x] =
                    is_inside(raster, at[0][x], at[1][y]) ? -1 : 1;
    }
    return NF_PICK(raster->isa, nf_sites_fill)(raster->sites, &patch, 0, 0, scratch);
}

bool nf_raster_trace(nf_raster *raster, const nf_shape *shape, bool is_coverage,
                     const nf_host *host)
{
    static const nf_raster_way way = {sample, fill, sample_run};
    raster->way = &way;
    raster->slope = 1;
    tracer self = {.source = {shape, &raster->mask, count_segments, write_segments},
                   .gain = 1 / nf_image_full_scale(&shape->plane),
                   .is_coverage = is_coverage};
    if (!nf_sites_count(raster->sites, &self.source, &raster->memory, host))
        return false;
    self.cells = raster->cells =
        nf_arena_take(&raster->memory, raster->sites->count, sizeof *self.cells);
    return self.cells && nf_sites_build(raster->sites, &self.source, &raster->memory, host);
}
