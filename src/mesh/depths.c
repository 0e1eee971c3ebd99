#include "mesh/depths.h"

#include "mesh/losses.h"
#include "mesh/sign.h"

enum {
    HEAP_SAMPLES = 64,
    HEAP_WINDING = 8,
    FEW_TRIANGLES = 32, // A box with no more is quicker to cut up than to halve.
    MOST_HALVINGS = 90,
    HUGE_TRIANGLE = 32,
    STALLED_HALVINGS = 4, // Among large triangles that cross at random, these leave two fifths.
};

/// A triangle in local units: its box, and the planes of its face and its edges.
typedef struct occupant {
    float centre[3], half_size[3];
    float planes[4][4]; ///< A unit normal, and the height of the origin.
} occupant;

typedef struct dividing {
    const nf_surface *surface;
    const uint32_t *convex_parts;
    const nf_host *host;
    occupant *occupants;
    nf_list *zones;
    nf_arena *scratch;
} dividing;

/// The triangles that may touch a box.
typedef struct crowd {
    nf_box box;
    uint32_t *triangles;
    size_t count;
    int64_t loss;       ///< The most by which a winding number in it is below that at its fix.
    size_t large, huge; ///< How many are larger than the box, and HUGE_TRIANGLE times that.
    const struct crowd *parent;
} crowd;

static bool is_heap(const nf_surface *surface)
{
    for (size_t i = 0; surface->counts[0] > FEW_TRIANGLES && i < HEAP_SAMPLES; i++) {
        nf_corners corners = nf_surface_corners(surface, i * surface->counts[0] / HEAP_SAMPLES);
        nf_point point = nf_within(&corners, 0.3, 0.35);
        if (NF_PICK(surface->isa, nf_winding)(surface, point, NULL, NULL) >= HEAP_WINDING)
            return true;
    }
    return false;
}

static occupant occupant_of(const nf_surface *surface, size_t triangle)
{
    nf_corners corners;
    for (int corner = 0; corner < 3; corner++) {
        const nf_vertex *vertex = nf_surface_corner(surface, triangle, corner);
        for (int axis = 0; axis < 3; axis++)
            corners.at[corner].at[axis] = (double)vertex->at[axis] / NF_LATTICE;
    }
    // The normal of a needle is mostly rounding. Planes without one rule nothing out.
    nf_plane face = {corners.at[0], {{0}}};
    if (nf_area(&corners) > 1e-9)
        face = nf_plane_of(&corners);
    occupant made;
    nf_box box = nf_corners_box(&corners);
    for (int axis = 0; axis < 3; axis++) {
        made.centre[axis] = (float)nf_box_centre(&box).at[axis];
        made.half_size[axis] = (float)(nf_box_side(&box, axis) / 2);
    }
    for (int i = 0; i < 4; i++) {
        nf_plane plane =
            i ? nf_edge_plane(corners.at[i - 1], corners.at[i % 3], face.normal) : face;
        for (int axis = 0; axis < 3; axis++)
            made.planes[i][axis] = (float)plane.normal.at[axis];
        made.planes[i][3] = (float)nf_height(&plane, (nf_point){{0}});
    }
    return made;
}

static float height_over(const float plane[4], const float point[3])
{
    return plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3];
}

static bool may_touch(const occupant *triangle, const float centre[3], const float half_size[3])
{
    bool touches = true;
    for (int axis = 0; axis < 3; axis++)
        touches &= fabsf(triangle->centre[axis] - centre[axis]) <=
                   triangle->half_size[axis] + half_size[axis];
    for (int i = 0; i < 4; i++) {
        const float *plane = triangle->planes[i];
        float height = height_over(plane, centre);
        touches &= (i ? height : fabsf(height)) <= fabsf(plane[0]) * half_size[0] +
                                                       fabsf(plane[1]) * half_size[1] +
                                                       fabsf(plane[2]) * half_size[2];
    }
    return touches;
}

/// Takes a margin around the box too, so that both sides of a triangle in it are covered.
static bool gather_crowd(const dividing *work, const crowd *parent, nf_point fix, crowd *found)
{
    const nf_surface *surface = work->surface;
    float centre[3], half_size[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (float)nf_surface_local(surface, nf_box_centre(&found->box), axis);
        half_size[axis] =
            (float)(nf_box_side(&found->box, axis) / 2 * surface->scale + 2 * NF_CONTACT);
        at[axis] = (float)nf_surface_local(surface, fix, axis);
    }
    float own_size = half_size[0] + half_size[1] + half_size[2];
    nf_losses losses;
    nf_losses_start(&losses);
    found->triangles = nf_arena_take(work->scratch, parent->count, sizeof *found->triangles);
    for (size_t i = 0; found->triangles && i < parent->count; i++) {
        uint32_t index = parent->triangles[i];
        const occupant *triangle = &work->occupants[index];
        if (!may_touch(triangle, centre, half_size))
            continue;
        found->triangles[found->count++] = index;
        nf_losses_add(&losses, work->convex_parts[index],
                      height_over(triangle->planes[0], at) < NF_CONTACT);
        float size = triangle->half_size[0] + triangle->half_size[1] + triangle->half_size[2];
        found->large += size > own_size;
        found->huge += size > HUGE_TRIANGLE * own_size;
    }
    found->loss = losses.most;
    return found->triangles != NULL;
}

/// Stops before each triangle lies in very many boxes, and sooner where halving does not thin the
/// crowd, as among copies that nearly coincide.
static bool is_worth_halving(const crowd *within)
{
    const crowd *earlier = within;
    for (int i = 0; earlier && i < STALLED_HALVINGS; i++)
        earlier = earlier->parent;
    bool has_stalled = earlier && 4 * within->count > 3 * earlier->count;
    return within->count > FEW_TRIANGLES &&
           2 * (has_stalled ? within->large : within->huge) < within->count;
}

/// Both points are in the crowd's box.
static nf_sounding sound_among(const dividing *work, const crowd *within, nf_sounding known,
                               nf_point point)
{
    nf_passage passage = nf_passage_from(known, point);
    float from[3], to[3];
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = (float)nf_surface_local(work->surface, known.at, axis);
        to[axis] = (float)nf_surface_local(work->surface, point, axis);
    }
    for (size_t i = 0; !passage.is_doubtful && i < within->count; i++) {
        const float *plane = work->occupants[within->triangles[i]].planes[0];
        float first = height_over(plane, from), second = height_over(plane, to);
        if (nf_min(first, second) < NF_CONTACT && nf_max(first, second) > -NF_CONTACT)
            nf_passage_cross(&passage, work->surface, within->triangles[i]);
    }
    return nf_passage_end(&passage, work->surface);
}

static nf_zone *zone_at(const dividing *work, size_t index)
{
    return (nf_zone *)work->zones->items + index;
}

/// Shares are uneven, so that modelled faces do not lie on a fix or between two halves.
static bool add_zone(const dividing *work, const crowd *parent, nf_sounding fix, nf_box box,
                     int halvings)
{
    nf_point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = box.min[axis] + (0.4871 + 0.0113 * axis) * nf_box_side(&box, axis);
    fix = sound_among(work, parent, fix, point);
    nf_arena_mark mark = work->scratch->top;
    crowd within = {.box = box, .parent = parent};
    size_t index = work->zones->count;
    if (!gather_crowd(work, parent, point, &within))
        return false;
    bool is_deep = fix.winding > within.loss;
    NF_PUSH(work->zones, &(nf_zone){.is_deep = is_deep, .axis = -1, .fix = fix});
    if (!is_deep && halvings < MOST_HALVINGS && is_worth_halving(&within)) {
        int axis = nf_box_longest_axis(&box);
        nf_box lower = box, upper = box;
        lower.max[axis] = upper.min[axis] = box.min[axis] + 0.4973 * nf_box_side(&box, axis);
        if (!nf_host_continues(work->host, work->scratch->error) ||
            !add_zone(work, &within, fix, lower, halvings + 1))
            return false;
        size_t second = work->zones->count;
        if (!add_zone(work, &within, fix, upper, halvings + 1))
            return false;
        is_deep = zone_at(work, index + 1)->is_deep;
        if (work->zones->count == index + 3 && is_deep == zone_at(work, second)->is_deep) {
            zone_at(work, index)->is_deep = is_deep;
            work->zones->count = index + 1;
        } else {
            *zone_at(work, index) = (nf_zone){false, axis, lower.max[axis], second - index, fix};
        }
    }
    work->scratch->top = mark;
    return !work->zones->failed;
}

bool nf_find_depths(const nf_surface *surface, const uint32_t *convex_parts, const nf_host *host,
                    nf_list *zones)
{
    if (!is_heap(surface)) {
        NF_PUSH(zones, &(nf_zone){.axis = -1, .fix = NF_NO_SOUNDING});
        return !zones->failed;
    }
    nf_arena scratch = {.allocator = zones->arena->allocator, .error = zones->arena->error};
    dividing work = {surface, convex_parts, host, .zones = zones, .scratch = &scratch};
    work.occupants = nf_arena_take(&scratch, surface->counts[0], sizeof *work.occupants);
    crowd all = {.count = surface->counts[0]};
    all.triangles = nf_arena_take(&scratch, all.count, sizeof *all.triangles);
    bool done = work.occupants && all.triangles;
    for (uint32_t i = 0; done && i < all.count; i++) {
        work.occupants[i] = occupant_of(surface, i);
        all.triangles[i] = i;
    }
    done = done && add_zone(&work, &all, NF_NO_SOUNDING, surface->bounds, 0);
    nf_arena_clear(&scratch);
    return done;
}
