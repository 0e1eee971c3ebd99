// Making the rays of a block's pixels, and turning what they find into colours.
#include "render/block.h"
#include "render/ray_lanes.h"

#include <stdlib.h>

enum {
    PATCH = 8, // A tile's pixels are listed a square of this side at a time, in quarters.
};

/// Some pixels of a tile, and the sums of their samples.
typedef struct pixel_list {
    _Alignas(NF_ALIGNMENT) uint32_t places[NF_TILE_RAYS + LANE_COUNT]; ///< In the block's pixels.
    float sums[4][NF_TILE_RAYS]; ///< Red, green, blue and alpha.
    int count;
} pixel_list;

typedef struct painter {
    nf_rays rays;
    pixel_list list;
    nf_look look;
    const nf_picture_block *block;
    const nf_view *view;
    nf_arena *scratch;
} painter;

/// `offset` is within each pixel.
NF_INLINE void aim_rays(painter *work, int first, int_lanes places, lanes3 offset)
{
    const nf_picture_info *picture = &work->view->picture;
    lanes x = lanes_from_ints(places & (NF_PICTURE_BLOCK - 1)) +
              (offset.x + (float)work->block->first[0]);
    lanes y =
        lanes_from_ints(places / NF_PICTURE_BLOCK) + (offset.y + (float)work->block->first[1]);
    lanes3_store(work->rays.direction, first,
                 nf_ray_direction(
                     lanes3_of_floats(work->look.forward), lanes3_of_floats(work->look.right),
                     lanes3_of_floats(work->look.upward), x * (2.0f / (float)picture->width) - 1,
                     1 - y * (2.0f / (float)picture->height)));
}

/// Makes `count` rays up to whole rows, and has each start as a miss.
static void ready_rays(painter *work, int count)
{
    nf_rays *rays = &work->rays;
    rays->count = (int)nf_groups((size_t)count, NF_RAY_ROW) * NF_RAY_ROW;
    for (int i = count; i < rays->count; i += LANE_COUNT)
        lanes3_store(rays->direction, i, lanes3_load(rays->direction, count - LANE_COUNT));
    for (int i = 0; i < rays->count; i += LANE_COUNT) {
        lanes_store(rays->depth + i, lanes_splat(NF_MISSED));
        lanes3_store(rays->normal, i, lanes3_of_floats(work->look.up));
        lanes3_store(rays->color, i, fill_of(&work->look));
        lanes_store(rays->sunlit + i, lanes_splat(1));
        lanes_store(rays->openness + i, lanes_splat(1));
        lanes_store(rays->steps + i, lanes_splat(0));
    }
}

NF_INLINE light_lanes shade(painter *work, int first)
{
    nf_rays *rays = &work->rays;
    nf_seen seen = {lanes_load(rays->depth + first), lanes3_load(rays->normal, first),
                    lanes3_load(rays->color, first), lanes_load(rays->sunlit + first),
                    lanes_load(rays->openness + first)};
    return shade_seen(&work->look, seen, lanes3_load(rays->direction, first));
}

static int_lanes show(painter *work, int first)
{
    nf_rays *rays = &work->rays;
    return show_findings(&work->look, lanes_load(rays->depth + first),
                         lanes3_load(rays->normal, first), lanes_load(rays->steps + first));
}

static void store_pixels(painter *work, int first, int_lanes values)
{
    uint32_t pixels[LANE_COUNT];
    int_lanes_store(pixels, values);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        work->block->pixels[work->list.places[first + lane]] = pixels[lane];
}

static bool trace(painter *work, int count)
{
    const nf_tracer *tracer = &work->block->tracer;
    ready_rays(work, count);
    return tracer->trace(tracer->data, work->view, &work->rays, work->scratch);
}

static bool draw_centres(painter *work)
{
    const pixel_list *list = &work->list;
    for (int i = 0; i < list->count; i += LANE_COUNT)
        aim_rays(work, i, int_lanes_load(list->places + i), nf_sample_offset(0, 1));
    if (!trace(work, list->count))
        return false;
    bool is_shaded = work->view->style == NF_STYLE_SHADED && !work->block->wants_depths;
    for (int i = 0; i < list->count; i += LANE_COUNT)
        store_pixels(work, i, is_shaded ? light_to_pixels(shade(work, i)) : show(work, i));
    return true;
}

/// Aims `count` of the listed pixels' samples, from the one numbered `start`.
static void aim_samples(painter *work, int samples, int start, int count)
{
    int pixel = start / samples, sample = start % samples;
    for (int i = 0; i < count; i += LANE_COUNT) {
        uint32_t places[LANE_COUNT];
        float x[LANE_COUNT], y[LANE_COUNT];
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            lanes3 offset = nf_sample_offset((float)sample, (float)samples);
            x[lane] = offset.x[0];
            y[lane] = offset.y[0];
            places[lane] = work->list.places[pixel];
            pixel += sample + 1 == samples;
            sample = sample + 1 == samples ? 0 : sample + 1;
        }
        aim_rays(work, i, int_lanes_load(places),
                 lanes3_make(lanes_load(x), lanes_load(y), lanes_splat(0)));
    }
}

/// Adds those samples, once traced, to their pixels.
static void add_samples(painter *work, int samples, int start, int count)
{
    float parts[4][NF_TILE_RAYS];
    for (int i = 0; i < count; i += LANE_COUNT) {
        light_lanes light = shade(work, i);
        lanes3_store(parts, i, light.color);
        lanes_store(parts[3] + i, light.alpha);
    }
    for (int pixel = start / samples, i = 0; i < count; pixel++) {
        float sum[4] = {0};
        for (int end = nf_min_int((pixel + 1) * samples - start, count); i < end; i++)
            for (int part = 0; part < 4; part++)
                sum[part] += parts[part][i];
        for (int part = 0; part < 4; part++)
            work->list.sums[part][pixel] += sum[part];
    }
}

/// A pixel's samples are traced side by side, which makes narrow bundles and compact readings.
static bool draw_list(painter *work, int samples)
{
    pixel_list *list = &work->list;
    if (list->count == 0)
        return true;
    for (; list->count % LANE_COUNT; list->count++)
        list->places[list->count] = list->places[list->count - 1];
    if (samples == 1)
        return draw_centres(work);
    for (int part = 0; part < 4; part++)
        memset(list->sums[part], 0, (size_t)list->count * sizeof(float));
    for (int done = 0, total = list->count * samples; done < total; done += NF_TILE_RAYS) {
        int count = nf_min_int(total - done, NF_TILE_RAYS);
        aim_samples(work, samples, done, count);
        if (!trace(work, count))
            return false;
        add_samples(work, samples, done, count);
    }
    lanes share = lanes_splat(1 / (float)samples);
    for (int i = 0; i < list->count; i += LANE_COUNT) {
        light_lanes sum = {lanes3_load(list->sums, i), lanes_load(list->sums[3] + i)};
        store_pixels(work, i, light_to_pixels(light_scale(sum, share)));
    }
    return true;
}

/// Lists the pixels of the tile at (left, top), or only those that are marked. Patches are whole.
static void list_tile(painter *work, int left, int top, const uint8_t *marks)
{
    const int *size = work->block->size;
    uint32_t *end = work->list.places;
    for (int y = top; y < nf_min_int(top + NF_TILE_SIDE, size[1]); y += PATCH) {
        for (int x = left; x < nf_min_int(left + NF_TILE_SIDE, size[0]); x += PATCH) {
            for (int i = 0; i < PATCH * PATCH; i += LANE_COUNT) {
                int_lanes within = int_lanes_count() + i;
                int_lanes right = (within & 3) | (within >> 2 & 4),
                          down = (within >> 2 & 3) | (within >> 3 & 4);
                int_lanes places = (y + down) * NF_PICTURE_BLOCK + x + right;
                unsigned bits = marks ? 0 : lanes_first_bits(LANE_COUNT);
                for (int lane = 0; marks && lane < LANE_COUNT; lane++)
                    bits |= (unsigned)marks[places[lane]] << lane;
                end = lanes_append(end, places, bits);
            }
        }
    }
    work->list.count = (int)(end - work->list.places);
}

static bool draw_tiles(painter *work, int samples, const uint8_t *marks)
{
    for (int top = 0; top < work->block->size[1]; top += NF_TILE_SIDE) {
        for (int left = 0; left < work->block->size[0]; left += NF_TILE_SIDE) {
            list_tile(work, left, top, marks);
            if (!draw_list(work, samples))
                return false;
        }
    }
    return true;
}

static void mark_edges(const nf_picture_block *block, uint8_t *marks)
{
    enum { ROW_BYTES = 4 * NF_PICTURE_BLOCK };
    memset(marks, 0, (size_t)NF_PICTURE_BLOCK * NF_PICTURE_BLOCK);
    int width = block->size[0];
    for (int y = 1; y < block->size[1] - 1; y++) {
        const uint8_t *row = (const uint8_t *)(block->pixels + y * NF_PICTURE_BLOCK);
        uint32_t differences[NF_PICTURE_BLOCK] = {0};
        for (int i = 4; i < 4 * (width - 1); i++)
            ((uint8_t *)differences)[i] = (abs(row[i] - row[i - 4]) > NF_EDGE_CONTRAST) |
                                          (abs(row[i] - row[i + 4]) > NF_EDGE_CONTRAST) |
                                          (abs(row[i] - row[i - ROW_BYTES]) > NF_EDGE_CONTRAST) |
                                          (abs(row[i] - row[i + ROW_BYTES]) > NF_EDGE_CONTRAST);
        for (int x = 1; x < width - 1; x++)
            marks[y * NF_PICTURE_BLOCK + x] = differences[x] != 0;
    }
}

bool NF_KERNEL(nf_draw_block)(const nf_picture_block *block, nf_arena *scratch)
{
    painter *work = nf_arena_take(scratch, 1, sizeof *work);
    uint8_t *marks = nf_arena_take(scratch, NF_PICTURE_BLOCK, NF_PICTURE_BLOCK);
    if (!work || !marks)
        return false;
    work->block = block;
    work->scratch = scratch;
    work->view = block->view;
    work->look = nf_look_of(block->view, block->wants_depths, (nf_point){0});
    work->rays.memo = NULL;
    int samples = block->view->shot.samples;
    if (!nf_block_refines(block))
        return draw_tiles(
            work, block->view->style == NF_STYLE_SHADED && !block->wants_depths ? samples : 1,
            NULL);
    if (!draw_tiles(work, 1, NULL))
        return false;
    mark_edges(block, marks);
    return draw_tiles(work, samples, marks);
}
