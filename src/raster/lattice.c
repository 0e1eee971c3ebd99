// Distances that are known at pixel centres, and linear between them: hard masks, and images that
// hold distances already.
//
// A 2D mask keeps only the pixels along its edge, so that a small texture from a large image costs
// no more than its own texels. Other images keep a distance for every pixel.
#include "raster/raster.h"

#include "field/texels.h"
#include "raster/transform.h"

/// From the centre of a pixel to its side.
#define HALF_PIXEL 0.5f

/// A sample this near to a centre, in pixels, is on it.
#define ON_CENTRE 1e-7

/// A mask with more edge pixels than both of these is quicker to transform whole.
enum { FEW_SITES = 1 << 18, PIXELS_PER_SITE = 32 };

static int clamp_index(int64_t index, int size)
{
    return (int)(index < 0 ? 0 : index >= size ? size - 1 : index);
}

/// Whether a row's pixels from `low` to `high` are all of the same kind.
static bool is_uniform(const nf_mask *mask, int low, int high, int y)
{
    uint64_t kind = nf_mask_at(mask, low, y) ? UINT64_MAX : 0;
    for (int x = low; x <= high; x += NF_MASK_RUN)
        if ((nf_mask_run(mask, x, y) ^ kind) & nf_low_bits(nf_min_int(high + 1 - x, NF_MASK_RUN)))
            return false;
    return true;
}

unsigned nf_raster_signs(const nf_raster *raster, const nf_patch *patch)
{
    const nf_mask *mask = &raster->mask;
    int columns[2 * NF_BLOCK_LENGTH], low = mask->width, high = 0;
    for (int x = 0; x < patch->size[0]; x++) {
        columns[x] = clamp_index((int64_t)patch->at[0][x], mask->width);
        low = nf_min_int(low, columns[x]);
        high = nf_max_int(high, columns[x]);
    }
    unsigned kinds = 0;
    for (int y = 0; y < patch->size[1]; y++) {
        int row = clamp_index((int64_t)patch->at[1][y], mask->height);
        float *values = patch->values + (size_t)y * patch->stride;
        if (is_uniform(mask, low, high, row)) {
            bool inside = nf_mask_at(mask, low, row);
            kinds |= 1u << inside;
            for (int x = 0; x < patch->size[0]; x++)
                values[x] = inside ? -1 : 1;
            continue;
        }
        kinds = 3;
        for (int x = 0; x < patch->size[0]; x++)
            values[x] = (float)(1 - 2 * nf_mask_at(mask, columns[x], row));
    }
    return kinds;
}

static float stored_at(const nf_raster *raster, const int at[3])
{
    return raster->distances[nf_texel_index(&raster->layout, at[0], at[1], at[2])];
}

/// Beyond the image, the distance to the point that the slope at the border leads back to.
static float look_up(const nf_raster *raster, const float at[3])
{
    int within[3];
    for (int axis = 0; axis < 3; axis++)
        within[axis] = clamp_index((int64_t)at[axis], raster->layout.size[axis]);
    float value = stored_at(raster, within);
    double squared = (double)value * value;
    bool is_beyond = false;
    for (int axis = 0; value > 0 && axis < 3; axis++) {
        double beyond = at[axis] - (float)within[axis];
        if (beyond == 0)
            continue;
        int inner[3] = {within[0], within[1], within[2]};
        inner[axis] = clamp_index(within[axis] + (beyond > 0 ? -1 : 1), raster->layout.size[axis]);
        double slope = nf_clamp(value - stored_at(raster, inner), 0, 1);
        squared += beyond * beyond + 2 * fabs(beyond) * value * slope;
        is_beyond = true;
    }
    return is_beyond ? (float)sqrt(squared) : value;
}

static bool is_inside(const nf_mask *mask, float x, float y)
{
    return nf_mask_at(mask, clamp_index((int64_t)x, mask->width),
                      clamp_index((int64_t)y, mask->height));
}

/// `at` holds whole numbers.
static float value_at(const nf_raster *raster, const float at[3])
{
    if (raster->distances)
        return look_up(raster, at);
    bool inside = is_inside(&raster->mask, at[0], at[1]);
    nf_nearest_site nearest =
        NF_PICK(raster->isa, nf_sites_nearest)(&raster->sites[inside], at[0], at[1]);
    float size =
        sqrtf(nearest.away[0] * nearest.away[0] + nearest.away[1] * nearest.away[1]) - HALF_PIXEL;
    return inside ? -size : size;
}

static double sample(const nf_raster *raster, const double at[3], double gradient[3])
{
    int dimension = raster->field.dimension == 2 ? 2 : 3;
    double value = 0, low[3] = {floor(at[0]), floor(at[1]), floor(at[2])};
    gradient[0] = gradient[1] = gradient[2] = 0;
    for (int corner = 0; corner < 1 << dimension; corner++) {
        float centre[3] = {0, 0, 0};
        double weights[3] = {1, 1, 1};
        for (int axis = 0; axis < dimension; axis++) {
            int step = corner >> axis & 1;
            centre[axis] = (float)nf_raster_wrap(raster, axis, low[axis] + step);
            weights[axis] = step ? at[axis] - low[axis] : 1 - (at[axis] - low[axis]);
        }
        double here = value_at(raster, centre);
        value += here * weights[0] * weights[1] * weights[2];
        for (int axis = 0; axis < dimension; axis++)
            gradient[axis] += (corner >> axis & 1 ? here : -here) * weights[(axis + 1) % 3] *
                              weights[(axis + 2) % 3];
    }
    return value;
}

static float mix(float a, float b, float share)
{
    return a + (b - a) * share;
}

/// Between four values, of which the first two and the last two are neighbours along x.
static float mix_square(const float *lower, const float *upper, float x, float y)
{
    return mix(mix(lower[0], lower[1], x), mix(upper[0], upper[1], x), y);
}

static double sample_stored(const nf_raster *raster, const double at[3])
{
    const int *size = raster->layout.size;
    int low[3] = {0};
    float shares[3] = {0};
    for (int axis = 0; axis < raster->field.dimension; axis++) {
        if (!(at[axis] >= 0 && at[axis] < size[axis] - 1))
            return sample(raster, at, (double[3]){0});
        low[axis] = (int)at[axis];
        shares[axis] = (float)(at[axis] - low[axis]);
    }
    const float *lower =
        raster->distances + nf_texel_index(&raster->layout, low[0], low[1], low[2]);
    if (raster->field.dimension == 2) // Its top row comes first.
        return mix_square(lower, lower - size[0], shares[0], shares[1]);
    const float *behind = lower + (size_t)size[0] * (size_t)size[1];
    return mix(mix_square(lower, lower + size[0], shares[0], shares[1]),
               mix_square(behind, behind + size[0], shares[0], shares[1]), shares[2]);
}

static bool sample_run(const nf_raster *raster, nf_pixel_run *run, nf_arena *scratch)
{
    if (raster->distances) {
        for (int i = 0; i < run->count; i++)
            run->values[i] = sample_stored(raster, run->at[i]);
        return true;
    }
    _Static_assert(4 * NF_SAMPLE_LEAF <= NF_MOST_SCATTERED, "each point has four centres");
    nf_scatter centres;
    centres.count = 4 * run->count;
    for (int i = 0; i < centres.count; i++) {
        for (int axis = 0; axis < 2; axis++)
            centres.at[axis][i] =
                (float)nf_raster_wrap(raster, axis, floor(run->at[i / 4][axis]) + (i >> axis & 1));
        centres.values[i] = is_inside(&raster->mask, centres.at[0][i], centres.at[1][i]) ? -1 : 1;
    }
    for (int inside = 0; inside < 2; inside++)
        if (!NF_PICK(raster->isa, nf_sites_scatter)(&raster->sites[inside], &centres,
                                                    inside ? -1 : 1, HALF_PIXEL, scratch))
            return false;
    for (size_t i = 0; i < (size_t)run->count; i++) {
        const double *at = run->at[i];
        run->values[i] = mix_square(centres.values + 4 * i, centres.values + 4 * i + 2,
                                    (float)(at[0] - floor(at[0])), (float)(at[1] - floor(at[1])));
    }
    return true;
}

/// The pixel centres along one axis that a window's samples lie between.
typedef struct taps {
    float centres[2 * NF_BLOCK_LENGTH];
    int count;
    int low[NF_BLOCK_LENGTH], high[NF_BLOCK_LENGTH]; ///< For each sample, among the centres.
    float shares[NF_BLOCK_LENGTH];                   ///< From `low` to `high`.
    bool is_direct;                                  ///< The samples are the centres.
} taps;

static void find_taps(const nf_raster *raster, const nf_window *window, int axis, taps *found)
{
    double latest = -INFINITY;
    found->count = 0;
    found->is_direct = true;
    for (int i = 0; i < window->size[axis]; i++) {
        double low = floor(window->at[axis][i] + ON_CENTRE), share = window->at[axis][i] - low;
        int steps = share > ON_CENTRE;
        for (int step = 0; step <= steps; step++) {
            if (low + step <= latest)
                continue;
            latest = low + step;
            found->centres[found->count++] = (float)nf_raster_wrap(raster, axis, latest);
        }
        found->low[i] = found->count - 1 - (int)(latest - low);
        found->high[i] = found->low[i] + steps;
        found->shares[i] = (float)share;
        found->is_direct = found->is_direct && found->high[i] == i && steps == 0;
    }
}

static void look_up_row(const nf_raster *raster, const taps *along_x, float y, float z,
                        float *values)
{
    const int *size = raster->layout.size;
    bool is_within = y >= 0 && y < (float)size[1] && z >= 0 && z < (float)size[2];
    const float *row =
        raster->distances + (is_within ? nf_texel_index(&raster->layout, 0, (int)y, (int)z) : 0);
    for (int i = 0; i < along_x->count; i++) {
        float x = along_x->centres[i];
        values[i] = is_within && x >= 0 && x < (float)size[0] ? row[(int)x]
                                                              : look_up(raster, (float[]){x, y, z});
    }
}

/// Fills `to`, which has a sample for each centre.
static bool fill_centres(const nf_raster *raster, const taps along[3], const nf_window *to,
                         nf_arena *scratch)
{
    if (raster->distances) {
        for (int z = 0; z < along[2].count; z++)
            for (int y = 0; y < along[1].count; y++)
                look_up_row(raster, along, along[1].centres[y], along[2].centres[z],
                            nf_window_row(to, y, z));
        return true;
    }
    nf_patch patch = {{along[0].centres, along[1].centres},
                      {along[0].count, along[1].count},
                      to->values,
                      to->row_stride};
    unsigned kinds = nf_raster_signs(raster, &patch);
    for (int inside = 0; inside < 2; inside++)
        if (kinds >> inside & 1 &&
            !NF_PICK(raster->isa, nf_sites_fill)(&raster->sites[inside], &patch, inside ? -1 : 1,
                                                 HALF_PIXEL, scratch))
            return false;
    return true;
}

static void blend_row(const nf_window *centres, const taps along[3], int y, int z,
                      const nf_window *to)
{
    float blended[2 * NF_BLOCK_LENGTH];
    const float *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = nf_window_row(centres, (i & 1 ? along[1].high : along[1].low)[y],
                                (i & 2 ? along[2].high : along[2].low)[z]);
    for (int x = 0; x < along[0].count; x++)
        blended[x] = mix(mix(rows[0][x], rows[1][x], along[1].shares[y]),
                         mix(rows[2][x], rows[3][x], along[1].shares[y]), along[2].shares[z]);
    float *values = nf_window_row(to, y, z);
    for (int x = 0; x < to->size[0]; x++)
        values[x] = mix(blended[along[0].low[x]], blended[along[0].high[x]], along[0].shares[x]);
}

static bool fill(const nf_raster *raster, const nf_window *window, nf_arena *scratch)
{
    taps along[3];
    for (int axis = 0; axis < 3; axis++)
        find_taps(raster, window, axis, &along[axis]);
    if (along[0].is_direct && along[1].is_direct && along[2].is_direct)
        return fill_centres(raster, along, window, scratch);

    nf_window centres = {.row_stride = (size_t)along[0].count,
                         .slice_stride = (size_t)along[0].count * (size_t)along[1].count};
    centres.values =
        nf_arena_take(scratch, centres.slice_stride * (size_t)along[2].count, sizeof(float));
    if (!centres.values || !fill_centres(raster, along, &centres, scratch))
        return false;
    for (int z = 0; z < window->size[2]; z++)
        for (int y = 0; y < window->size[1]; y++)
            blend_row(&centres, along, y, z, window);
    return true;
}

static const nf_raster_way way = {sample, fill, sample_run};

/// The pixels of one kind that have a neighbour of the other.
typedef struct edge_pixels {
    nf_site_source source;
    uint64_t flip; ///< All ones, to find outside pixels.
} edge_pixels;

static uint64_t find_pixels(const nf_site_source *source, int tile_x, int y)
{
    const nf_mask *mask = source->mask;
    int x = tile_x * NF_TILE_SIDE;
    uint64_t around = nf_mask_run(mask, x - 1, y), here = around >> 1;
    uint64_t differs = (here ^ around) | (here ^ around >> 2) |
                       (here ^ nf_mask_run(mask, x, y - 1)) | (here ^ nf_mask_run(mask, x, y + 1));
    return (here ^ ((const edge_pixels *)source)->flip) & differs &
           nf_low_bits(nf_min_int(mask->width - x, NF_TILE_SIDE));
}

static int end_of_rows(const nf_mask *mask, int tile_y)
{
    return nf_min_int((tile_y + 1) * NF_TILE_SIDE, mask->height);
}

static size_t count_pixels(const nf_site_source *source, int tile_x, int tile_y)
{
    size_t count = 0;
    for (int y = tile_y * NF_TILE_SIDE; y < end_of_rows(source->mask, tile_y); y++) {
        uint64_t pixels = find_pixels(source, tile_x, y);
        if (pixels)
            count += (size_t)__builtin_popcountll(pixels);
    }
    return count;
}

static void write_pixels(const nf_site_source *source, int tile_x, int tile_y, nf_segments to,
                         size_t index)
{
    for (int y = tile_y * NF_TILE_SIDE; y < end_of_rows(source->mask, tile_y); y++) {
        for (uint64_t pixels = find_pixels(source, tile_x, y); pixels;
             pixels &= pixels - 1, index++) {
            to.x[index] = (float)(tile_x * NF_TILE_SIDE + __builtin_ctzll(pixels));
            to.y[index] = (float)y;
            to.dx[index] = to.dy[index] = 0;
        }
    }
}

static bool take_distances(nf_raster *raster)
{
    raster->distances =
        nf_arena_take(&raster->memory, nf_size_pixels(raster->info.size), sizeof(float));
    return raster->distances;
}

bool nf_raster_transform(nf_raster *raster, const nf_shape *shape, const nf_host *host)
{
    raster->way = &way;
    // Neighbours differ by 1 at most, or by under 1.5 in the half pixel along the border.
    raster->slope = 1.5 * sqrt(raster->field.dimension);
    nf_arena *memory = &raster->memory;
    if (raster->field.dimension == 2) {
        edge_pixels inside = {{shape, &raster->mask, count_pixels, write_pixels}, 0};
        edge_pixels outside = {inside.source, UINT64_MAX};
        if (!nf_sites_count(&raster->sites[0], &inside.source, memory, host))
            return false;
        size_t count = raster->sites[0].count;
        if (count <= FEW_SITES || count <= nf_size_pixels(raster->info.size) / PIXELS_PER_SITE)
            return nf_sites_build(&raster->sites[0], &inside.source, memory, host) &&
                   nf_sites_count(&raster->sites[1], &outside.source, memory, host) &&
                   nf_sites_build(&raster->sites[1], &outside.source, memory, host);
    }
    return take_distances(raster) && nf_transform_shape(shape, (double[]){1, 1, 1}, HALF_PIXEL,
                                                        raster->distances, host, memory->error);
}

/// The greatest difference between neighbouring pixels.
static double find_steepest(const nf_raster *raster)
{
    const int *size = raster->layout.size;
    size_t count = nf_size_pixels(raster->info.size), step = 1;
    const float *values = raster->distances;
    double steepest = 0;
    for (int axis = 0; axis < 3; step *= (size_t)size[axis++]) {
        size_t span = step * (size_t)size[axis];
        for (size_t first = 0; first < count; first += span) {
            for (size_t i = first + step; i < first + span; i++)
                steepest = nf_max(steepest, fabsf(values[i] - values[i - step]));
            for (size_t i = first; raster->field.tiles && i < first + step; i++)
                steepest = nf_max(steepest, fabsf(values[i] - values[i + span - step]));
        }
    }
    return steepest;
}

bool nf_raster_decode(nf_raster *raster, const nf_shape *shape, float gain)
{
    raster->way = &way;
    if (!take_distances(raster))
        return false;
    size_t width = (size_t)raster->layout.size[0];
    for (size_t row = 0; row < nf_size_rows(raster->info.size); row++) {
        float *values = raster->distances + row * width;
        NF_PICK(raster->isa, nf_read_row)(&shape->plane, row, values);
        for (size_t x = 0; x < width; x++)
            values[x] = (values[x] - shape->level) * gain;
    }
    // Beyond the outermost centres, distances grow by up to 1 whatever the image's own rate.
    raster->slope = nf_max(find_steepest(raster), 1) * sqrt(raster->field.dimension);
    return true;
}
