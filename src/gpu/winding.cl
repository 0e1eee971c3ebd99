// Signs, from the triangles of a closed hull that rays along +x cross.
#include "gpu/group.h"
#include "gpu/tree.h"
#include "gpu/window.h"
#include "mesh/crossing.h"

/// In local units. Solids are longer by this at each end, which is more than floats lose in placing
/// a crossing, so that no sample falls between two that touch.
#define OVERLAP 0x1p-23f

typedef struct hull {
    const nf_tree *tree;
    __global const float4 *extents; ///< Each group is an nf_extent_group.
    __global const uint *corners;
    __global const long *vertices;
} hull;

/// A walk through the tree, with the items that are left in the open group of each level.
typedef struct ray {
    float3 from; ///< Local units.
    long y, z;   ///< On the lattice.
    int level;
    uint group;
    uint left[NF_TREE_LEVELS];
} ray;

NF_INLINE uint touched_items(const hull *solid, const ray *cast)
{
    __global const float4 *rows =
        solid->extents + (solid->tree->starts[cast->level] + cast->group) * 6 * 4;
    uint bits = 0;
    for (int i = 0; i < 4; i++, rows++) {
        int4 touched = (rows[4] < cast->from.y) & (rows[8] < cast->from.z) &
                       (cast->from.x < rows[12]) & (cast->from.y < rows[16]) &
                       (cast->from.z < rows[20]) & (int4)(1, 2, 4, 8);
        bits |= (touched.x | touched.y | touched.z | touched.w) << 4 * i;
    }
    return bits;
}

NF_INLINE void start_ray(const hull *solid, float x, long y, long z, ray *cast)
{
    cast->from = (float3)(x, y * NF_LATTICE_STEP, z * NF_LATTICE_STEP);
    cast->y = y;
    cast->z = z;
    cast->level = solid->tree->top;
    cast->group = 0;
    cast->left[cast->level] = touched_items(solid, cast);
}

/// The next triangle whose box the ray touches, or UINT_MAX.
NF_INLINE uint next_triangle(const hull *solid, ray *cast)
{
    for (;;) {
        for (; cast->left[cast->level] == 0; cast->level++, cast->group /= 16)
            if (cast->level == solid->tree->top)
                return UINT_MAX;
        uint lane = 31 - clz(cast->left[cast->level]), item = cast->group * 16 + lane;
        cast->left[cast->level] ^= 1u << lane;
        if (cast->level == 0)
            return item;
        cast->level--;
        cast->group = item;
        cast->left[cast->level] = touched_items(solid, cast);
    }
}

/// The side of the next crossing, with its place in local units, or 0 when there are no more.
NF_INLINE int next_crossing(const hull *solid, ray *cast, float *x)
{
    for (uint triangle; (triangle = next_triangle(solid, cast)) != UINT_MAX;) {
        long corners[3][3];
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                corners[corner][axis] =
                    solid->vertices[(size_t)solid->corners[3 * triangle + corner] * 3 + axis];
        int side = nf_cross_triangle(corners[0], corners[1], corners[2], cast->y, cast->z, x);
        if (side != 0) {
            *x = *x * NF_LATTICE_STEP + side * OVERLAP;
            return side;
        }
    }
    return 0;
}

/// -1 inside, else 1.
NF_INLINE float sign_at(const hull *solid, float3 point)
{
    if (any(fabs(point) > 2))
        return 1;
    ray cast;
    start_ray(solid, point.x, (long)(point.y / NF_LATTICE_STEP) | 1,
              (long)(point.z / NF_LATTICE_STEP) | 1, &cast);
    int winding = 0;
    float x;
    for (int side; (side = next_crossing(solid, &cast, &x)) != 0;)
        winding += x > point.x ? side : 0;
    return winding > 0 ? -1 : 1;
}

/// Turns a row's marks into a bit for each sample that is inside, going back from its far end.
NF_INLINE void mark_inside(__global uint *words, int word_count, __global const int *steps)
{
    int winding = 0;
    for (int word = word_count - 1; word >= 0; word--) {
        uint inside = winding > 0 ? UINT_MAX : 0;
        for (uint marks = words[word], bit; marks != 0; marks ^= 1u << bit) {
            bit = 31 - clz(marks);
            winding += steps[32 * word + bit];
            uint up_to = UINT_MAX >> (31 - bit);
            inside = winding > 0 ? inside | up_to : inside & ~up_to;
        }
        words[word] = inside;
    }
}

/// A work-item for each row of the window. `lattice` has the grid's y and then its z, from
/// `z_start`. `steps` is room for an int for each sample, and `inside` gets whole words for each
/// row.
__kernel void sign_rows(nf_tree tree, __global const float4 *extents, __global const uint *corners,
                        __global const long *vertices, __global const long *lattice, int z_start,
                        nf_row_samples along, nf_window_on_card window, __global int *steps,
                        __global uint *inside)
{
    uint row = get_global_id(0);
    if (row >= window.size[1] * window.size[2])
        return;
    int word_count = (window.size[0] + 31) / 32;
    __global uint *words = inside + row * word_count;
    steps += row * window.size[0];
    for (int word = 0; word < word_count; word++)
        words[word] = 0;

    hull solid = {&tree, extents, corners, vertices};
    ray cast;
    start_ray(&solid, along.start, lattice[window.first[1] + row % window.size[1]],
              lattice[z_start + window.first[2] + row / window.size[1]], &cast);
    float x;
    for (int side; (side = next_crossing(&solid, &cast, &x)) != 0;) {
        int last =
            (int)ceil(clamp((x - along.start) * along.inverse_pitch, 0.0f, (float)window.size[0])) -
            1;
        if (last < 0)
            continue;
        uint bit = 1u << last % 32;
        steps[last] = (words[last / 32] & bit ? steps[last] : 0) + side;
        words[last / 32] |= bit;
    }
    mark_inside(words, word_count, steps);
}
