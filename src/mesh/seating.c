// Sheets and lids that seal air in against their neighbours: a low prop with no bottom, a floor
// laid over a gap. Each is closed, by lids or by sweeping it backwards, and the result is a filler
// if all that was added to close it lies against or within other things. So no open air is filled.
#include "mesh/mend.h"
#include "mesh/sign.h"
#include "mesh/sweep.h"

/// The gap that still seals, as a share of the sheet's size, which is the root of its area.
#define WIDEST_GAP 1e-3

/// How far a flat sheet is swept, as a share of its size. Further behind it is another room.
#define DEEPEST_SWEEP 0.5

/// The least length of a flat sheet's area vector, as a share of its area.
#define FLAT 0.99

/// How far from the sides of a sweep the solids around it may be, as a share of the sheet's size.
#define LOOSE_FIT 0.02

/// How far a prop may be sunk through a sheet, as a share of its mean height.
#define DEEPEST_SINKING 0.75

enum { PARTS_PER_ITEM = 256, MOST_SWEPT_FACES = 256, MOST_LIDS_TESTED = 32 };

/// Weights of a triangle's second and third corners: its centre, corners and the middles of edges.
static const double SPOTS[][2] = {{0.33, 0.34}, {0.02, 0.03}, {0.95, 0.02}, {0.03, 0.95},
                                  {0.48, 0.02}, {0.02, 0.48}, {0.49, 0.49}};
enum { SPOT_COUNT = sizeof SPOTS / sizeof *SPOTS };

typedef struct seating {
    const nf_mending *work;
    const nf_surface *hull;
    uint32_t part;
    const nf_face *faces;
    size_t count;
    nf_measures own;
    double gap;
    double sinking; ///< How far within its lids another sheet may pass. 0 for a sweep.
} seating;

/// Looks for the first face, other than the sheet's own, whose front a segment meets.
typedef struct ray {
    const seating *sheet; ///< NULL if the surface does not hold it.
    nf_point from, motion;
    double share; ///< Of the motion, at the nearest face so far.
} ray;

static bool is_own(const seating *sheet, size_t triangle)
{
    const uint32_t *corners = sheet->work->given->corners[triangle];
    for (size_t i = 0; i < sheet->count; i++) {
        int shared = 0;
        for (int k = 0; k < 9; k++)
            shared += sheet->faces[i].vertices[k / 3] == sheet->work->welded[corners[k % 3]];
        if (shared == 3)
            return true;
    }
    return false;
}

static void meet_face(void *data, const nf_surface *surface, size_t triangle)
{
    ray *cast = data;
    nf_corners corners = nf_surface_corners(surface, triangle);
    nf_plane plane = nf_plane_of(&corners);
    double height = nf_height(&plane, cast->from), fall = -nf_dot(plane.normal, cast->motion);
    if (height < 0 || height >= cast->share * fall)
        return;
    nf_point point = nf_step(cast->from, cast->motion, height / fall);
    for (int i = 0; i < 3; i++) {
        nf_plane edge = nf_edge_plane(corners.at[i], corners.at[(i + 1) % 3], plane.normal);
        if (nf_height(&edge, point) > NF_CONTACT / surface->scale)
            return;
    }
    if (!cast->sheet || !is_own(cast->sheet, triangle))
        cast->share = height / fall;
}

/// The distance to that face, or infinity if there is none within `reach`.
static double cast_ray(const nf_surface *surface, const seating *sheet, nf_point from,
                       nf_point direction, double reach)
{
    ray cast = {sheet, from, nf_step((nf_point){{0}}, direction, reach), 1};
    nf_visit_near(surface, (nf_swept_shape){&from, 1, NF_CONTACT / surface->scale, cast.motion},
                  meet_face, &cast);
    return cast.share < 1 ? cast.share * reach : INFINITY;
}

static bool is_in_solid(const seating *sheet, nf_point point)
{
    const nf_surface *hull = sheet->hull;
    return hull->counts[0] > 0 && NF_PICK(hull->isa, nf_winding)(hull, point, NULL, NULL) > 0;
}

static bool is_covered(const seating *sheet, const nf_corners *closure)
{
    if (nf_area(closure) <= sheet->gap * sheet->gap)
        return true;
    nf_point out = nf_plane_of(closure).normal;
    if (nf_dot(out, sheet->own.area_vector) > sheet->own.area / 2) // A lid that is folded back.
        out = nf_minus((nf_point){{0}}, out);
    for (int i = 0; i < SPOT_COUNT; i++) {
        nf_point point = nf_within(closure, SPOTS[i][0], SPOTS[i][1]);
        if (is_in_solid(sheet, nf_step(point, out, sheet->gap)))
            continue;
        double cover;
        if (sheet->sinking > 0)
            cover = cast_ray(sheet->work->given, sheet, nf_step(point, out, -sheet->sinking), out,
                             sheet->sinking + sheet->gap);
        else
            cover = cast_ray(sheet->hull, NULL, point, out, LOOSE_FIT * sqrt(sheet->own.area));
        if (isinf(cover))
            return false;
    }
    return true;
}

static void add_filler(const seating *sheet, nf_corners corners, nf_list *fillers)
{
    NF_PUSH(fillers, &(nf_filler){corners, sheet->part});
}

static void add_own_faces(const seating *sheet, nf_list *fillers)
{
    for (size_t i = 0; i < sheet->count; i++)
        add_filler(sheet, nf_face_corners(sheet->work, &sheet->faces[i]), fillers);
}

static bool close_with_lids(seating *sheet, nf_list *fillers, nf_arena *scratch)
{
    const nf_mending *work = sheet->work;
    nf_arena own = {.allocator = scratch->allocator, .error = scratch->error};
    nf_list found = NF_LIST(nf_face, &own);
    nf_rim rim;
    bool done = nf_make_lids(work, &nf_parts(work)[sheet->part], &found, &rim, scratch);
    const nf_face *lids = found.items;
    nf_measures added =
        nf_measure(work, lids, found.count, work->points[sheet->faces->vertices[0]]);
    double height = (sheet->own.volume + added.volume) / added.area;
    sheet->sinking = DEEPEST_SINKING * height;
    bool is_sealed = done && found.count > 0 && height > sheet->gap && isfinite(height);
    for (size_t i = 0; is_sealed && i < found.count; i += found.count / MOST_LIDS_TESTED + 1) {
        nf_corners corners = nf_face_corners(work, &lids[i]);
        is_sealed = is_covered(sheet, &corners);
    }
    for (size_t i = 0; is_sealed && i < found.count; i++)
        add_filler(sheet, nf_face_corners(work, &lids[i]), fillers);
    if (is_sealed)
        add_own_faces(sheet, fillers);
    nf_arena_clear(&own);
    return done;
}

/// The thickest air between a flat sheet and the solids behind it, or infinity.
static double depth_behind(const seating *sheet, nf_point back)
{
    double depth = 0, reach = DEEPEST_SWEEP * sqrt(sheet->own.area);
    for (size_t i = 0; i < SPOT_COUNT * sheet->count && isfinite(depth); i++) {
        nf_corners corners = nf_face_corners(sheet->work, &sheet->faces[i / SPOT_COUNT]);
        const double *spot = SPOTS[i % SPOT_COUNT];
        nf_point point = nf_step(nf_within(&corners, spot[0], spot[1]), back, sheet->gap);
        if (!is_in_solid(sheet, point))
            depth = nf_max(depth, sheet->gap + cast_ray(sheet->hull, NULL, point, back, reach));
    }
    return depth;
}

static bool close_by_sweeping(const seating *sheet, nf_list *fillers, nf_arena *scratch)
{
    nf_point back = nf_minus((nf_point){{0}}, nf_unit(sheet->own.area_vector));
    double depth = depth_behind(sheet, back);
    if (depth <= 4 * sheet->gap || isinf(depth))
        return true;
    nf_list rim = NF_LIST(nf_link, scratch);
    if (!nf_find_rim(sheet->faces, sheet->count, &rim, scratch))
        return false;
    size_t first = fillers->count;
    for (size_t i = 0; i < rim.count; i++) {
        const nf_link *link = (const nf_link *)rim.items + i;
        nf_point from = sheet->work->points[link->from], to = sheet->work->points[link->to];
        nf_point far_from = nf_step(from, back, depth), far_to = nf_step(to, back, depth);
        add_filler(sheet, (nf_corners){{from, to, far_to}}, fillers);
        add_filler(sheet, (nf_corners){{from, far_to, far_from}}, fillers);
    }
    for (size_t i = 0; i < sheet->count; i++) {
        nf_corners near = nf_face_corners(sheet->work, &sheet->faces[i]), far;
        for (int corner = 0; corner < 3; corner++)
            far.at[corner] = nf_step(near.at[2 - corner], back, depth);
        add_filler(sheet, far, fillers);
    }
    for (size_t i = first; i < fillers->count; i++) {
        if (!is_covered(sheet, &((const nf_filler *)fillers->items)[i].corners)) {
            fillers->count = first;
            return true;
        }
    }
    add_own_faces(sheet, fillers);
    return true;
}

static seating start_seating(const seating *shared, const nf_face *faces, size_t count)
{
    const nf_mending *work = shared->work;
    seating sheet = {work, shared->hull, faces->owner, faces, .count = count};
    sheet.own = nf_measure(work, faces, count, work->points[faces->vertices[0]]);
    sheet.gap = nf_max(WIDEST_GAP * sqrt(sheet.own.area), NF_CONTACT / work->given->scale);
    return sheet;
}

static bool seat_some(void *data, size_t index, nf_list *fillers, nf_arena *scratch)
{
    const seating *shared = data;
    const nf_mending *work = shared->work;
    size_t end = nf_min_size((index + 1) * PARTS_PER_ITEM, work->parts.count);
    for (size_t i = index * PARTS_PER_ITEM; i < end; i++) {
        const nf_part *part = &nf_parts(work)[i];
        const nf_face *faces = nf_faces(work) + part->first;
        if (part->role != NF_ROLE_SHEET || faces->is_two_sided || part->count == 1)
            continue;
        seating sheet = start_seating(shared, faces, part->count);
        bool is_flat = nf_length(sheet.own.area_vector) >= FLAT * sheet.own.area;
        bool can_sweep = sheet.hull->counts[0] > 0 && part->count <= MOST_SWEPT_FACES;
        if (is_flat ? can_sweep && !close_by_sweeping(&sheet, fillers, scratch)
                    : !close_with_lids(&sheet, fillers, scratch))
            return false;
    }
    return true;
}

bool nf_seat_sheets(const nf_mending *work, const nf_hull *hull, nf_list *fillers)
{
    return nf_parallel_collect(work->host, nf_groups(work->parts.count, PARTS_PER_ITEM), seat_some,
                               &(seating){.work = work, .hull = &hull->surface}, fillers);
}

/// How many lids from the first on belong to its part and lie in its plane.
static size_t count_flat_lids(const nf_mending *work, const nf_face *lids, size_t most)
{
    nf_corners first = nf_face_corners(work, lids);
    nf_plane plane = nf_plane_of(&first);
    for (size_t i = 3; i < 3 * most; i++) {
        double height = nf_height(&plane, work->points[lids[i / 3].vertices[i % 3]]);
        if (lids[i / 3].owner != lids->owner || fabs(height) > NF_CONTACT / work->given->scale)
            return i / 3;
    }
    return most;
}

/// Sweeps a flat run of lids forwards, as if it were a sheet that faces into its solid.
static bool seat_lids(const seating *shared, const nf_face *lids, size_t count, nf_list *fillers,
                      nf_arena *scratch)
{
    const nf_part *part = &nf_parts(shared->work)[lids->owner];
    if (part->role != NF_ROLE_SOLID || part->volume < 0 || count > MOST_SWEPT_FACES)
        return true;
    nf_face *reversed = nf_arena_take(scratch, count, sizeof *reversed);
    if (!reversed)
        return false;
    for (size_t i = 0; i < count; i++) {
        reversed[i] = lids[i];
        nf_face_flip(&reversed[i]);
    }
    seating sheet = start_seating(shared, reversed, count);
    if (nf_length(sheet.own.area_vector) <= sheet.gap * sheet.gap)
        return true;
    // Most lids are buried, which one probe for each tells.
    for (size_t i = 0; i < count; i++) {
        nf_corners lid = nf_face_corners(shared->work, &lids[i]);
        nf_point middle = nf_within(&lid, SPOTS[0][0], SPOTS[0][1]);
        if (!is_in_solid(&sheet, nf_step(middle, nf_plane_of(&lid).normal, sheet.gap)))
            return close_by_sweeping(&sheet, fillers, scratch);
    }
    return true;
}

/// Takes the parts whose first lid is among its share.
static bool seat_some_lids(void *data, size_t index, nf_list *fillers, nf_arena *scratch)
{
    const seating *shared = data;
    const nf_face *lids = shared->work->lids.items;
    size_t all = shared->work->lids.count, i = index * NF_CHUNK, end = i + NF_CHUNK;
    while (i > 0 && i < nf_min_size(end, all) && lids[i].owner == lids[i - 1].owner)
        i++;
    for (size_t first = i, count; i < all; i += count) {
        if (i >= end && (i == first || lids[i].owner != lids[i - 1].owner))
            break;
        count = count_flat_lids(shared->work, lids + i, all - i);
        nf_arena_mark mark = scratch->top;
        if (!seat_lids(shared, lids + i, count, fillers, scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

bool nf_seat_lids(const nf_mending *work, const nf_hull *hull, nf_list *fillers)
{
    return nf_parallel_collect(work->host, nf_groups(work->lids.count, NF_CHUNK), seat_some_lids,
                               &(seating){.work = work, .hull = &hull->surface}, fillers);
}
