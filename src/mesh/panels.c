// Panels that enclose a volume by crossing each other, or by ending against each other's middles.
// They are trimmed to the pieces that lie behind the others, which then meet edge to edge and are
// mended like any mesh. The solids that come of that are fillers.
#include "mesh/carve.h"
#include "mesh/equal.h"
#include "mesh/mend.h"

/// The work is quadratic in each of these. More than them is foliage or terrain, and not a
/// building.
enum { MOST_SHEETS = 1024, MOST_PANEL_FACES = 128, MOST_GROUP_PANELS = 48, MOST_GROUP_FACES = 384 };

/// The other panels' winding number at a piece of wall: a half if they close the volume, and less
/// if it has openings. At an overshoot it is below 0, or near 1 in an inner corner.
#define LEAST_WINDING 0.1
#define MOST_WINDING 0.7

/// A panel that is this much larger than another, and faces it, is the ground that it stands on.
#define GROUND 3

/// Panels that come this near each other meet. In local units.
#define MEETING 1e-3

typedef struct panel {
    uint32_t part;
    double area;
    nf_box box;
} panel;

/// Panels that touch each other.
typedef struct group {
    nf_list corners;  ///< nf_corners
    nf_list owners;   ///< panel: the one that each of those belongs to.
    const panel *own; ///< The one being trimmed.
} group;

/// Van Oosterom and Strackee 1983. Positive from behind.
static double solid_angle(const nf_corners *triangle, nf_point point)
{
    nf_point a = nf_unit(nf_minus(triangle->at[0], point));
    nf_point b = nf_unit(nf_minus(triangle->at[1], point));
    nf_point c = nf_unit(nf_minus(triangle->at[2], point));
    return 2 * atan2(nf_dot(a, nf_cross(b, c)), 1 + nf_dot(a, b) + nf_dot(b, c) + nf_dot(c, a));
}

static bool is_wall(const void *data, nf_point point)
{
    const group *panels = data;
    double angle = 0;
    for (size_t i = 0; i < panels->corners.count; i++) {
        const panel *other = (const panel *)panels->owners.items + i;
        if (other->part == panels->own->part)
            continue;
        double seen = solid_angle((const nf_corners *)panels->corners.items + i, point);
        angle += other->area > GROUND * panels->own->area ? nf_max(seen, 0) : seen;
    }
    double winding = angle / (16 * atan(1));
    return winding > LEAST_WINDING && winding < MOST_WINDING;
}

static double area_from(const nf_list *corners, size_t first)
{
    double area = 0;
    for (size_t i = first; i < corners->count; i++)
        area += nf_area((const nf_corners *)corners->items + i);
    return area;
}

/// Lists the walls of each panel that is mostly wall. That leaves out the ground, and crossed
/// cards.
static bool trim_panels(group *panels, const nf_host *host, nf_list *walls)
{
    nf_surface surface;
    if (!nf_surface_from_corners(&surface, &panels->corners, host, walls->arena))
        return false;
    const panel *owners = panels->owners.items;
    for (size_t i = 0, count = panels->owners.count; i < count;) {
        size_t first = walls->count;
        for (panels->own = &owners[i]; i < count && owners[i].part == panels->own->part; i++) {
            const nf_corners *corners = (const nf_corners *)panels->corners.items + i;
            if (!nf_trim(&surface, corners, MEETING / surface.scale, is_wall, panels, walls))
                return false;
        }
        if (area_from(walls, first) < panels->own->area / 2)
            walls->count = first;
    }
    return true;
}

static bool fill_group(group *panels, nf_list *fillers, nf_arena *scratch)
{
    nf_host serial = {.threads = 1, .allocator = scratch->allocator};
    nf_list walls = NF_LIST(nf_corners, scratch), solids = NF_LIST(nf_corners, scratch);
    if (panels->owners.failed || !trim_panels(panels, &serial, &walls))
        return false;
    if (walls.count == 0)
        return true;
    nf_surface surface;
    if (!nf_surface_from_corners(&surface, &walls, &serial, scratch) ||
        !nf_find_solids(&surface, &serial, &solids))
        return false;
    // Cards that are strewn about close a small corner here and there, by chance.
    if (area_from(&solids, 0) < area_from(&walls, 0) / 2)
        return true;
    for (size_t i = 0; i < solids.count; i++)
        NF_PUSH(fillers, &(nf_filler){((const nf_corners *)solids.items)[i], panels->own->part});
    return true;
}

typedef struct grouping {
    const nf_mending *work;
    const panel *panels;
    size_t count;
    uint32_t *groups; ///< For each panel, the first of its group.
} grouping;

static bool join_group(void *data, size_t first, nf_list *fillers, nf_arena *scratch)
{
    const grouping *all = data;
    const nf_mending *work = all->work;
    group panels = {NF_LIST(nf_corners, scratch), NF_LIST(panel, scratch), NULL};
    size_t members = 0;
    for (size_t i = first; all->groups[first] == first && i < all->count; i++) {
        if (all->groups[i] != first)
            continue;
        const nf_part *part = &nf_parts(work)[all->panels[i].part];
        if (++members > MOST_GROUP_PANELS || panels.owners.count + part->count > MOST_GROUP_FACES)
            return true;
        for (const nf_face *face = nf_faces(work) + part->first;
             face < nf_faces(work) + part->first + part->count; face++) {
            nf_corners corners = nf_face_corners(work, face);
            NF_PUSH(&panels.corners, &corners);
            NF_PUSH(&panels.owners, &all->panels[i]);
        }
    }
    return members < 2 || fill_group(&panels, fillers, scratch);
}

static bool boxes_touch(const nf_box *a, const nf_box *b)
{
    double margin = MEETING * nf_min(nf_box_longest_side(a), nf_box_longest_side(b));
    for (int axis = 0; axis < 3; axis++) {
        if (a->min[axis] > b->max[axis] + margin || b->min[axis] > a->max[axis] + margin)
            return false;
    }
    return true;
}

bool nf_join_panels(const nf_mending *work, nf_list *fillers)
{
    nf_list found = NF_LIST(panel, work->arena);
    for (uint32_t i = 0; i < work->parts.count && found.count <= MOST_SHEETS; i++) {
        const nf_part *part = &nf_parts(work)[i];
        const nf_face *faces = nf_faces(work) + part->first;
        if (part->role != NF_ROLE_SHEET || part->count > MOST_PANEL_FACES || faces->is_two_sided)
            continue;
        nf_measures own = nf_measure(work, faces, part->count, (nf_point){{0}});
        NF_PUSH(&found, &(panel){i, own.area, own.box});
    }
    if (found.failed || found.count < 2 || found.count > MOST_SHEETS)
        return !found.failed;
    grouping all = {work, found.items, found.count, nf_sets_make(found.count, work->arena)};
    if (!all.groups)
        return false;
    for (uint32_t i = 0; i < all.count; i++) {
        for (uint32_t other = 0; other < i; other++) {
            if (boxes_touch(&all.panels[i].box, &all.panels[other].box))
                nf_sets_join(all.groups, i, other);
        }
    }
    for (uint32_t i = 0; i < all.count; i++)
        all.groups[i] = nf_sets_find(all.groups, i);
    return nf_parallel_collect(work->host, all.count, join_group, &all, fillers);
}
