// From a depth or position buffer to a tile's places and normals, and from its results to pixels.
#include "world/shadows.h"
#include "world/world_lanes.h"

#include "portable/shadows.h"
#include "portable/tiles.h"

/// A tile and the pixels around it, in rows that are a whole number of vectors.
enum { ROWS = NF_SHADOW_TILE + 2, ROW = 2 * NF_SHADOW_TILE, PATCH = ROWS * ROW };

typedef struct patch {
    const nf_receivers *receivers;
    int x, y; ///< Of the tile's first pixel.
    nf_point origin;
    float place[3][PATCH];
    float normal[3][PATCH];
} patch;

NF_INLINE nf_point unproject(const nf_receivers *receivers, int x, int y, double depth)
{
    double across = (2 * x + 1) / (double)receivers->width - 1;
    double along = ((2 * y + 1) / (double)receivers->height - 1) * (receivers->y_rises ? 1 : -1);
    double z = receivers->signed_depth ? 2 * depth - 1 : depth, all[4];
    for (int i = 0; i < 4; i++) {
        const double *row = receivers->unproject[i];
        all[i] = row[0] * across + row[1] * along + row[2] * z + row[3];
    }
    double scale = 1 / all[3];
    return (nf_point){{all[0] * scale, all[1] * scale, all[2] * scale}};
}

/// Returns false if the pixel is outside the picture, or sees nothing.
NF_INLINE bool find_place(const nf_receivers *receivers, int x, int y, nf_point *place)
{
    if (x < 0 || y < 0 || x >= receivers->width || y >= receivers->height)
        return false;
    size_t pixel = (size_t)y * (size_t)receivers->width + (size_t)x;
    if (receivers->positions) {
        *place = nf_points_get((nf_points){receivers->positions, 0, NF_FLOAT}, pixel);
    } else {
        float depth = receivers->depths[pixel];
        if (receivers->reversed_depth ? depth <= 0 : depth >= 1)
            return false;
        *place = unproject(receivers, x, y, depth);
    }
    return nf_within_world(place->at);
}

/// Places are measured from near the first that is found. Returns whether there is one.
static bool load_places(patch *pixels, const nf_world *world)
{
    bool any = false;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < PATCH; i++)
            pixels->place[axis][i] = NF_NOWHERE;
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < ROWS; x++) {
            nf_point place;
            if (!find_place(pixels->receivers, pixels->x + x - 1, pixels->y + y - 1, &place))
                continue;
            if (!any)
                pixels->origin = nf_world_origin(world, place.at);
            any = true;
            for (int axis = 0; axis < 3; axis++)
                pixels->place[axis][y * ROW + x] =
                    (float)(place.at[axis] - pixels->origin.at[axis]);
        }
    }
    return any;
}

NF_INLINE lanes3 tangent(patch *pixels, int index, int stride)
{
    return nf_tangent_of(lanes3_load(pixels->place, index - stride),
                         lanes3_load(pixels->place, index),
                         lanes3_load(pixels->place, index + stride));
}

/// Where the rays of a run of pixels start.
NF_INLINE lanes3 find_eyes(const patch *pixels, int x, int y)
{
    const nf_receivers *receivers = pixels->receivers;
    if (receivers->positions)
        return lanes3_from(NF_POINT(receivers->eye), pixels->origin);
    // The near plane is flat, so its points are evenly spaced.
    double nearest = receivers->reversed_depth ? 1 : 0;
    nf_point first = unproject(receivers, pixels->x + x, pixels->y + y, nearest);
    nf_point second = unproject(receivers, pixels->x + x + 1, pixels->y + y, nearest);
    return lanes3_along(lanes3_from(first, pixels->origin), lanes3_from(second, first),
                        lanes_from_ints(int_lanes_count()));
}

NF_INLINE lanes3 derive_normals(patch *pixels, int x, int y)
{
    int index = (y + 1) * ROW + x + 1;
    lanes3 to_eye = lanes3_subtract(find_eyes(pixels, x, y), lanes3_load(pixels->place, index));
    return nf_normal_across(tangent(pixels, index, 1), tangent(pixels, index, ROW), to_eye);
}

/// Zeros where there are none.
NF_INLINE lanes3 given_normals(const patch *pixels, int x, int y)
{
    const nf_receivers *receivers = pixels->receivers;
    lanes3 normal = lanes3_splat(0, 0, 0);
    if (!receivers->normals || pixels->y + y >= receivers->height)
        return normal;
    size_t first = (size_t)(pixels->y + y) * (size_t)receivers->width + (size_t)(pixels->x + x);
    for (int lane = 0; lane < nf_min_int(LANE_COUNT, receivers->width - pixels->x - x); lane++) {
        const float *given = receivers->normals + 3 * (first + (size_t)lane);
        normal.x[lane] = given[0];
        normal.y[lane] = given[1];
        normal.z[lane] = given[2];
    }
    return normal;
}

static void load_normals(patch *pixels)
{
    for (int y = 0; y < NF_SHADOW_TILE; y++) {
        for (int x = 0; x < NF_SHADOW_TILE; x += LANE_COUNT) {
            lanes3 normal = given_normals(pixels, x, y);
            lane_mask is_given = nf_is_normal(normal);
            if (lanes_bits(is_given) != lanes_first_bits(LANE_COUNT))
                normal = lanes3_select(is_given, normal, derive_normals(pixels, x, y));
            lanes3_store(pixels->normal, (y + 1) * ROW + x + 1, lanes3_normalize(normal));
        }
    }
}

NF_INLINE int patch_index(int pixel)
{
    return (nf_tile_column(pixel >> 1) + 1) * ROW + nf_tile_column(pixel) + 1;
}

static void fill_tile(const patch *pixels, nf_shadow_tile *tile)
{
    tile->origin = pixels->origin;
    for (int pixel = 0; pixel < NF_TILE_PIXELS; pixel++) {
        int index = patch_index(pixel);
        bool sees = pixels->place[0][index] < NF_NOWHERE;
        for (int axis = 0; axis < 3; axis++) {
            tile->place[axis][pixel] = sees ? pixels->place[axis][index] : 0;
            tile->normal[axis][pixel] = sees ? pixels->normal[axis][index] : 0;
        }
    }
}

/// `tile` is NULL if no pixel sees anything.
static void write_results(const patch *pixels, const nf_shadow_tile *tile,
                          const nf_shadow_results *results)
{
    const nf_receivers *receivers = pixels->receivers;
    for (int pixel = 0; pixel < NF_TILE_PIXELS; pixel++) {
        int x = pixels->x + nf_tile_column(pixel), y = pixels->y + nf_tile_column(pixel >> 1);
        if (x >= receivers->width || y >= receivers->height)
            continue;
        size_t index = (size_t)y * (size_t)receivers->width + (size_t)x;
        bool sees = tile && pixels->place[0][patch_index(pixel)] < NF_NOWHERE;
        if (results->light)
            results->light[index] = sees ? tile->light[pixel] : 1;
        if (results->openness)
            results->openness[index] = sees ? tile->openness[pixel] : 1;
    }
}

uint32_t NF_KERNEL(nf_light_receivers)(const nf_lighting *lighting, const nf_receivers *receivers,
                                       int x, int y, const nf_shadow_results *results)
{
    patch pixels;
    pixels.receivers = receivers;
    pixels.x = x;
    pixels.y = y;
    if (!load_places(&pixels, lighting->world)) {
        write_results(&pixels, NULL, results);
        return 0;
    }
    load_normals(&pixels);
    nf_shadow_tile tile;
    fill_tile(&pixels, &tile);
    NF_KERNEL(nf_light_tile)(lighting, &tile);
    for (int i = 0; i < NF_TILE_PIXELS; i += LANE_COUNT)
        lanes_store(tile.light + i, lanes_ease(lanes_load(tile.light + i)));
    write_results(&pixels, &tile, results);
    return tile.instance_count;
}
