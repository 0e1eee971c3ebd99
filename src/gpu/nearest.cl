// The nearest triangle to one point.
#include "gpu/group.h"
#include "gpu/tree.h"
#include "mesh/triangle.h"

#define NO_TRIANGLE UINT_MAX

typedef struct surface {
    const nf_tree *tree;
    __global const float4 *triangles, *boxes;
} surface;

/// Turns groups of 16 items, a row for each number, into items of `floats` numbers each.
__kernel void unpack_rows(__global const float *groups, uint group_count, uint rows, uint floats,
                          __global float *items)
{
    NF_EACH_OF_STINT(i, group_count * 16 * floats)
    {
        uint item = i / floats, row = i % floats;
        items[i] = row < rows ? groups[(item / 16 * rows + row) * 16 + item % 16] : 0;
    }
}

NF_INLINE nf_frame read_frame(__global const float4 *at)
{
    float4 a = at[0], b = at[1], c = at[2];
    nf_frame frame = {{a.x, a.y, a.z}, {a.w, b.x, b.y}, {b.z, b.w, c.x}, {c.y, c.z, c.w}};
    return frame;
}

NF_INLINE nf_triangle read_triangle(const surface *from, uint item)
{
    __global const float4 *at = from->triangles + item * (NF_TRIANGLE_FLOATS / 4);
    float4 sizes = at[3];
    nf_triangle triangle = {read_frame(at), sizes.x, sizes.y, sizes.z, sizes.w, at[4].x};
    return triangle;
}

/// `first` is where the level's groups start.
NF_INLINE nf_oriented_box read_box(const surface *from, uint first, uint item)
{
    __global const float4 *at = from->boxes + (first * 16 + item) * (NF_BOX_FLOATS / 4);
    float4 sizes = at[3];
    nf_oriented_box box = {read_frame(at), {sizes.x, sizes.y, sizes.z}};
    return box;
}

typedef struct nearest {
    float squared;
    uint triangle;
} nearest;

/// A group that is still to be searched.
typedef struct pending {
    float squared;
    uint level_and_group; ///< The level is in the top three bits.
} pending;

NF_INLINE nearest search_packet(const surface *mesh, uint group, lanes3 point, nearest best)
{
    // A last group repeats its last triangle.
#pragma unroll 4
    for (uint item = group * 16; item < group * 16 + 16; item++) {
        nf_triangle triangle = read_triangle(mesh, item);
        float squared = nf_triangle_squared(&triangle, point);
        best.triangle = squared < best.squared ? item : best.triangle;
        best.squared = fmin(squared, best.squared);
    }
    return best;
}

/// Pushes the group's boxes that are nearer than `limit`, the nearest last. Returns the new depth.
NF_INLINE int push_boxes(const surface *mesh, uint level, uint group, lanes3 point, float limit,
                         pending *stack, int depth)
{
    uint first = mesh->tree->starts[level];
    pending least = {limit, 0};
#pragma unroll 4
    for (uint item = group * 16; item < group * 16 + 16; item++) {
        nf_oriented_box box = read_box(mesh, first, item);
        pending found = {nf_oriented_box_squared(&box, point), (level - 1) << 29 | item};
        pending other = found.squared < least.squared ? least : found;
        least = found.squared < least.squared ? found : least;
        if (other.squared < limit)
            stack[depth++] = other;
    }
    if (least.squared < limit)
        stack[depth++] = least;
    return depth;
}

/// NO_TRIANGLE if none is nearer than `reach`.
NF_INLINE nearest find_nearest(const surface *mesh, lanes3 point, float reach)
{
    pending stack[16 * (NF_TREE_LEVELS - 1)];
    nearest best = {reach * reach, NO_TRIANGLE};
    int depth = push_boxes(mesh, mesh->tree->top, 0, point, best.squared, stack, 0);
    while (depth > 0) {
        // Work-items search their packets at the same time, once each has found its next.
        uint packet = NO_TRIANGLE;
        while (depth > 0 && packet == NO_TRIANGLE) {
            pending next = stack[--depth];
            uint level = next.level_and_group >> 29, group = next.level_and_group & ~(7u << 29);
            if (next.squared < best.squared && level == 0)
                packet = group;
            else if (next.squared < best.squared)
                depth = push_boxes(mesh, level, group, point, best.squared, stack, depth);
        }
        if (packet != NO_TRIANGLE)
            best = search_packet(mesh, packet, point, best);
    }
    return best;
}
