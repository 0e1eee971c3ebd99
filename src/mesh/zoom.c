#include "mesh/zoom.h"

#include "mesh/convex.h"

/// The worst error in a float distance, as a share of half the surface's longest side.
#define FLOAT_ERROR 1e-6

/// Appends the part of a triangle that is within the box.
static void clip(const nf_surface *surface, size_t triangle, const nf_box *box, nf_list *triangles)
{
    nf_corners corners = nf_surface_corners(surface, triangle);
    nf_convex shape;
    nf_convex_start(&shape, &corners);
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        nf_plane plane = {0};
        plane.point.at[axis] = side % 2 ? box->max[axis] : box->min[axis];
        plane.normal.at[axis] = side % 2 ? 1 : -1;
        nf_convex_cut(&shape, &plane);
    }
    nf_convex_push(&shape, triangles);
}

static void clip_all(const nf_shortlist *list, const nf_box *box, nf_list *triangles)
{
    size_t per_item = (size_t)1 << 4 * list->candidates.level;
    for (size_t i = 0; i < list->candidates.count; i++) {
        size_t first = list->candidates.items[i] * per_item;
        size_t end = nf_min_size(first + per_item, list->surface->counts[0]);
        for (size_t triangle = first; triangle < end; triangle++)
            clip(list->surface, triangle, box, triangles);
    }
}

/// A box that holds the nearest point of the surface to every point of `box` within the band.
static bool find_surroundings(const nf_shortlist *list, const nf_box *box, nf_box *around,
                              nf_arena *scratch)
{
    const nf_surface *surface = list->surface;
    nf_point centre = nf_box_centre(box);
    float distance;
    if (!NF_PICK(surface->isa, nf_distance_points)(list, (nf_batch){&centre, 1, &distance, NULL},
                                                   scratch))
        return false;
    double reach = nf_min(distance + nf_box_radius(box), list->band / surface->scale);
    reach = 1.01 * reach + 4 * FLOAT_ERROR / surface->scale;
    for (int axis = 0; axis < 3; axis++) {
        around->min[axis] = box->min[axis] - reach;
        around->max[axis] = box->max[axis] + reach;
    }
    return true;
}

bool nf_needs_zoom(const nf_surface *surface, double tolerance)
{
    return FLOAT_ERROR * nf_box_longest_side(&surface->bounds) / 2 > tolerance;
}

bool nf_zoom(nf_shortlist *list, const nf_box *box, double tolerance, nf_arena *scratch)
{
    const nf_surface *whole = list->surface;
    double side = nf_box_longest_side(&whole->bounds);
    if (list->candidates.count == 0 || !nf_needs_zoom(whole, tolerance))
        return true;
    nf_box around;
    if (!find_surroundings(list, box, &around, scratch))
        return false;
    // From further away, rounding the distance itself is the larger error.
    if (nf_box_longest_side(&around) > side)
        return true;

    nf_list triangles = NF_LIST(nf_corners, scratch);
    clip_all(list, &around, &triangles);
    if (triangles.count == 0) {
        list->candidates.count = 0;
        return !triangles.failed;
    }
    nf_surface *part = nf_arena_take(scratch, 1, sizeof *part);
    nf_host serial = {.threads = 1, .allocator = scratch->allocator};
    if (!part || !nf_surface_from_corners(part, &triangles, &serial, scratch))
        return false;
    *list = nf_shortlist_all(part, (float)(list->band / whole->scale * part->scale));
    return true;
}
