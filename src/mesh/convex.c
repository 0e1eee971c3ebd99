#include "mesh/convex.h"

void nf_convex_start(nf_convex *shape, const nf_corners *triangle)
{
    shape->count = 3;
    memcpy(shape->at, triangle->at, sizeof triangle->at);
}

/// To spare a branch, it writes the corner in any case. Only rounding, in a sliver along the plane,
/// could make too many; those corners are in line.
static void add_corner(nf_convex *shape, nf_point corner, bool counts)
{
    shape->at[shape->count] = corner;
    shape->count += counts & (shape->count < NF_MOST_CORNERS);
}

// Sutherland and Hodgman 1974.
void nf_convex_split(const nf_convex *shape, const double *heights, nf_convex halves[2])
{
    halves[0].count = halves[1].count = 0;
    for (int i = 0; i < shape->count; i++) {
        int next = i + 1 < shape->count ? i + 1 : 0;
        double from = heights[i], to = heights[next];
        add_corner(&halves[0], shape->at[i], from <= 0);
        add_corner(&halves[1], shape->at[i], from >= 0);
        if (from * to < 0) {
            nf_point crossing = nf_between(shape->at[i], shape->at[next], from / (from - to));
            add_corner(&halves[0], crossing, true);
            add_corner(&halves[1], crossing, true);
        }
    }
}

void nf_convex_halve(const nf_convex *shape, const nf_plane *plane, nf_convex halves[2])
{
    double heights[NF_MOST_CORNERS];
    for (int i = 0; i < shape->count; i++)
        heights[i] = nf_height(plane, shape->at[i]);
    nf_convex_split(shape, heights, halves);
}

void nf_convex_cut(nf_convex *shape, const nf_plane *plane)
{
    if (nf_convex_heights(shape, plane).high <= 0)
        return;
    nf_convex halves[2];
    nf_convex_halve(shape, plane, halves);
    *shape = halves[0];
}

nf_interval nf_convex_heights(const nf_convex *shape, const nf_plane *plane)
{
    nf_interval heights = {INFINITY, -INFINITY};
    for (int i = 0; i < shape->count; i++) {
        double height = nf_height(plane, shape->at[i]);
        heights = (nf_interval){nf_min(heights.low, height), nf_max(heights.high, height)};
    }
    return heights;
}

nf_point nf_convex_centre(const nf_convex *shape)
{
    nf_point centre = shape->at[0];
    for (int i = 1; i < shape->count; i++)
        centre = nf_between(centre, shape->at[i], 1.0 / (i + 1));
    return centre;
}

double nf_convex_area(const nf_convex *shape)
{
    double area = 0;
    for (int i = 2; i < shape->count; i++)
        area += nf_area(&(nf_corners){{shape->at[0], shape->at[i - 1], shape->at[i]}});
    return area;
}

void nf_convex_push(const nf_convex *shape, nf_list *triangles)
{
    for (int i = 2; i < shape->count; i++)
        NF_PUSH(triangles, &(nf_corners){{shape->at[0], shape->at[i - 1], shape->at[i]}});
}
