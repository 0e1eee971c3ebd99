// Distances and gradients of a mesh at scattered points.
#include "gpu/nearest.cl"
#include "gpu/winding.cl"

NF_INLINE float3 enter(const nf_placing *placing, float3 point)
{
    return (point + (float3)(placing->shift[0], placing->shift[1], placing->shift[2])) *
           placing->scale;
}

/// Gradients, unless NULL, point away from the surface.
__kernel void measure_points(nf_tree tree, __global const float4 *triangles,
                             __global const float4 *boxes, nf_placing placing, nf_finish finish,
                             __global const float *points, uint count, __global float *distances,
                             __global float *gradients)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;
    surface mesh = {&tree, triangles, boxes};
    float3 at = enter(&placing, vload3(i, points));
    lanes3 point = lanes3_make(at.x, at.y, at.z);
    nearest found = find_nearest(&mesh, point, INFINITY);
    float value = sqrt(found.squared) * finish.unit - finish.radius;
    if (finish.merges && value >= distances[i])
        return;
    distances[i] = value;
    if (gradients && found.triangle != NO_TRIANGLE) {
        nf_triangle triangle = read_triangle(&mesh, found.triangle);
        lanes3 away = nf_triangle_away(&triangle, point);
        vstore3((float3)(away.x, away.y, away.z), i, gradients);
    }
}

/// As nf_sign_points.
__kernel void sign_points(nf_tree tree, __global const float4 *extents,
                          __global const uint *corners, __global const long *vertices,
                          nf_placing placing, __global const float *points, uint count,
                          __global float *distances, __global float *gradients)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;
    hull solid = {&tree, extents, corners, vertices};
    float3 at = enter(&placing, vload3(i, points));
    float distance = distances[i], sign = sign_at(&solid, at);
    distances[i] = sign * distance;
    if (!gradients)
        return;
    float3 away = vload3(i, gradients);
    if (distance * placing.scale < NF_ROUNDING)
        sign = sign_at(&solid, at + away * NF_ROUNDING);
    vstore3(sign * away, i, gradients);
}
