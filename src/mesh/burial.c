// Removing what is buried: whole triangles in the depths of a heap, and elsewhere their pieces.
#include "base/error.h"
#include "mesh/carve.h"
#include "mesh/depths.h"
#include "mesh/mend.h"
#include "mesh/sweep.h"

enum { PACKETS_PER_ITEM = 16, CROWDING_SAMPLES = 64 };

/// A triangle takes time in the number of others that meet it outside the depths. A mesh is refused
/// if for most that passes the first of these, and for all together the second.
#define MOST_NEIGHBOURS 4096
#define MOST_MEETINGS 2e8

/// A piece with this share of its area outside the depths is carved whole.
#define LEAST_SHALLOW 0.4

/// In `labels`: a lid, which may be anywhere relative to its own part.
#define LID_LABEL UINT32_MAX

typedef struct burying {
    const nf_surface *surface;
    const nf_zone *zones;
    const uint32_t *convex_parts;
    uint32_t *labels; ///< For each triangle, its part, unless it is a lid.
    bool overlaps;    ///< Some part may pass through itself, so every triangle needs cutting.
    bool *is_changed; ///< For each triangle: whether pieces, if any, stand in for it.
} burying;

/// The half of a zone that holds all of a shape, as often as there is one.
static const nf_zone *descend(const nf_zone *zone, const nf_convex *shape)
{
    while (zone->axis >= 0) {
        int upper = 0;
        for (int i = 0; i < shape->count; i++)
            upper += shape->at[i].at[zone->axis] > zone->middle;
        if (upper > 0 && upper < shape->count)
            break;
        zone += upper ? zone->to_upper : 1;
    }
    return zone;
}

static void halve(const nf_zone *zone, const nf_convex *shape, nf_convex halves[2])
{
    double heights[NF_MOST_CORNERS];
    for (int i = 0; i < shape->count; i++)
        heights[i] = shape->at[i].at[zone->axis] - zone->middle;
    nf_convex_split(shape, heights, halves);
}

/// How much of a shape is outside the depths, counting no further than about `enough`.
static double shallow_area(const nf_zone *zone, const nf_convex *shape, double enough)
{
    zone = descend(zone, shape);
    if (zone->axis < 0)
        return zone->is_deep ? 0 : nf_convex_area(shape);
    nf_convex halves[2];
    halve(zone, shape, halves);
    double area = shallow_area(zone + 1, &halves[0], enough);
    return area >= enough ? area
                          : area + shallow_area(zone + zone->to_upper, &halves[1], enough - area);
}

static void take_nearer_fix(nf_carver *carver, const nf_zone *zone, const nf_convex *shape)
{
    if (isinf(zone->fix.at.at[0]))
        return;
    nf_convex centre = {1, {nf_convex_centre(shape)}};
    nf_sounding fix = descend(zone, &centre)->fix;
    if (nf_point_distance(fix.at, centre.at[0]) < nf_point_distance(carver->fix.at, centre.at[0]))
        carver->fix = fix;
}

/// Cuts off the depths until enough of a shape is outside them. Returns as nf_carve does.
static bool carve_in_zone(nf_carver *carver, const nf_zone *zone, const nf_convex *shape)
{
    zone = descend(zone, shape);
    if (zone->is_deep || shape->count < 3)
        return !zone->is_deep;
    double enough = zone->axis < 0 ? 0 : LEAST_SHALLOW * nf_convex_area(shape);
    double shallow = enough > 0 ? shallow_area(zone, shape, enough) : 0;
    if (shallow >= enough) {
        take_nearer_fix(carver, zone, shape);
        return nf_carve(carver, shape);
    }
    if (shallow == 0)
        return false;
    nf_convex halves[2];
    halve(zone, shape, halves);
    bool stays[2];
    for (int side = 0; side < 2; side++)
        stays[side] = carve_in_zone(carver, zone + (side ? zone->to_upper : 1), &halves[side]);
    return nf_carver_join(carver, halves, stays);
}

/// Returns true if all of the triangle stays.
static bool carve_triangle(const burying *work, nf_carver *carver, size_t triangle)
{
    if (nf_surface_is_degenerate(work->surface, triangle))
        return false;
    nf_corners corners = nf_surface_corners(work->surface, triangle);
    nf_carver_turn_to(carver, &corners);
    carver->is_lid = work->labels[triangle] == LID_LABEL;
    nf_convex whole;
    nf_convex_start(&whole, &corners);
    return carve_in_zone(carver, work->zones, &whole);
}

static bool carve_packets(void *data, size_t index, nf_list *products, nf_arena *scratch)
{
    const burying *work = data;
    const nf_surface *surface = work->surface;
    nf_carver carver = nf_carver_make(surface, products, scratch);
    carver.convex_parts = work->convex_parts;
    size_t end = nf_min_size((index + 1) * PACKETS_PER_ITEM, surface->counts[1]);
    for (size_t packet = index * PACKETS_PER_ITEM; packet < end; packet++) {
        bool is_plain = !work->overlaps && work->labels[packet * NF_FANOUT] != LID_LABEL &&
                        nf_packet_is_alone(surface, work->labels, packet) &&
                        nf_packet_is_proper(surface, packet);
        size_t last = nf_min_size((packet + 1) * NF_FANOUT, surface->counts[0]);
        for (size_t i = packet * NF_FANOUT; i < last; i++)
            work->is_changed[i] = !is_plain && !carve_triangle(work, &carver, i);
    }
    return nf_carver_is_sound(&carver);
}

static void count_triangle(void *data, const nf_surface *surface, size_t triangle)
{
    (void)surface, (void)triangle;
    ++*(size_t *)data;
}

/// The most triangles that come near any one piece of a shape, outside the depths.
static size_t count_neighbours(const nf_surface *surface, const nf_zone *zone,
                               const nf_convex *shape)
{
    zone = descend(zone, shape);
    size_t count = 0;
    if (zone->is_deep || shape->count < 3)
        return 0;
    if (zone->axis < 0) {
        nf_visit_near(surface, (nf_swept_shape){shape->at, .count = shape->count}, count_triangle,
                      &count);
        return count;
    }
    nf_convex halves[2];
    halve(zone, shape, halves);
    return nf_max_size(count_neighbours(surface, zone + 1, &halves[0]),
                       count_neighbours(surface, zone + zone->to_upper, &halves[1]));
}

static bool check_crowding(const burying *work, nf_error *error)
{
    size_t count = work->surface->counts[0], crowded = 0;
    double most = nf_max(MOST_NEIGHBOURS, MOST_MEETINGS / (double)count);
    for (size_t i = 0; (double)count > most && i < CROWDING_SAMPLES; i++) {
        nf_corners corners = nf_surface_corners(work->surface, i * count / CROWDING_SAMPLES);
        nf_convex shape;
        nf_convex_start(&shape, &corners);
        crowded += (double)count_neighbours(work->surface, work->zones, &shape) > most;
    }
    return 2 * crowded <= CROWDING_SAMPLES ||
           NF_FAIL(error, NF_ERROR_LIMIT,
                   "most of the mesh's triangles each meet over %d others, which is past the limit "
                   "for joining solids; remove copies that nearly coincide, or make its sign shell "
                   "or none",
                   MOST_NEIGHBOURS);
}

static bool start_burying(const nf_mending *work, const nf_hull *hull, burying *state)
{
    const nf_surface *surface = &hull->surface;
    size_t count = surface->counts[0];
    nf_list zones = NF_LIST(nf_zone, work->arena);
    *state = (burying){.surface = surface};
    state->labels = nf_arena_take(work->arena, count, sizeof *state->labels);
    state->is_changed = nf_arena_take(work->arena, count, sizeof *state->is_changed);
    state->convex_parts = nf_find_convex_parts(work, hull);
    if (!state->labels || !state->is_changed || !state->convex_parts ||
        !nf_find_depths(surface, state->convex_parts, work->host, &zones))
        return false;
    state->zones = zones.items;
    for (size_t i = 0; i < count; i++)
        state->labels[i] = hull->faces[i].owner;
    state->overlaps = nf_parts_overlap_themselves(surface, state->labels);
    for (size_t i = 0; i < count; i++) {
        if (hull->faces[i].kind == NF_FACE_LID)
            state->labels[i] = LID_LABEL;
    }
    return check_crowding(state, work->arena->error);
}

bool nf_bury_faces(nf_mending *work, const nf_hull *hull, nf_list *skin, nf_list *mortar)
{
    const nf_surface *surface = &hull->surface;
    size_t count = surface->counts[0];
    burying state;
    nf_list products = NF_LIST(nf_offcut, work->arena);
    if (!start_burying(work, hull, &state) ||
        !nf_parallel_collect(work->host, nf_groups(surface->counts[1], PACKETS_PER_ITEM),
                             carve_packets, &state, &products))
        return false;
    if (!memchr(state.is_changed, true, count))
        return true;

    size_t mortar_count = 0;
    for (size_t i = 0; i < products.count; i++)
        mortar_count += ((const nf_offcut *)products.items)[i].is_mortar;
    nf_list_reserve(skin, count + products.count - mortar_count);
    nf_list_reserve(mortar, mortar_count ? count + mortar_count : 0); // The hull will join it.
    for (size_t i = 0; i < count; i++) {
        nf_corners corners = nf_surface_corners(surface, i);
        if (!state.is_changed[i])
            NF_PUSH(skin, &corners);
    }
    for (size_t i = 0; i < products.count; i++) {
        const nf_offcut *made = (const nf_offcut *)products.items + i;
        NF_PUSH(made->is_mortar ? mortar : skin, &made->corners);
    }
    return !skin->failed && !mortar->failed;
}
