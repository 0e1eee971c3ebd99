// Runs the steps of a repair, and builds surfaces from what they leave.
#include "mesh/equal.h"
#include "mesh/mend.h"

/// Builds a surface from faces; none give an empty one.
static bool build_from_faces(const nf_mending *work, const nf_list *faces, nf_arena *store,
                             nf_surface *surface)
{
    *surface = (nf_surface){0};
    uint32_t(*indices)[3] = nf_arena_take(work->arena, faces->count, sizeof *indices);
    if (faces->failed || !indices)
        return false;
    for (size_t i = 0; i < faces->count; i++)
        memcpy(indices[i], ((const nf_face *)faces->items)[i].vertices, sizeof *indices);
    nf_points vertices = {work->points, work->point_count, NF_DOUBLE};
    nf_triangles triangles = {vertices, indices[0], faces->count, NULL};
    return faces->count == 0 || nf_surface_build(surface, triangles, work->host, store);
}

static void gather_solids(const nf_mending *work, const nf_list *from, nf_list *solids)
{
    for (size_t i = 0; i < from->count; i++) {
        nf_face face = ((const nf_face *)from->items)[i];
        const nf_part *part = &nf_parts(work)[face.owner];
        if (part->is_reversed)
            nf_face_flip(&face);
        if (part->role == NF_ROLE_SOLID)
            NF_PUSH(solids, &face);
    }
}

static nf_list list_solids(const nf_mending *work)
{
    nf_list solids = NF_LIST(nf_face, work->arena);
    nf_list_reserve(&solids, work->faces.count + work->lids.count + work->fillers.count);
    gather_solids(work, &work->faces, &solids);
    gather_solids(work, &work->lids, &solids);
    for (size_t i = 0; i < work->fillers.count; i++)
        NF_PUSH(&solids, (const nf_face *)work->fillers.items + i);
    return solids;
}

static bool build_hull(const nf_mending *work, nf_list solids, nf_arena *store, nf_hull *hull)
{
    hull->faces = nf_arena_take(work->arena, solids.count, sizeof *hull->faces);
    if (!hull->faces || !build_from_faces(work, &solids, store, &hull->surface))
        return false;
    for (size_t i = 0; i < solids.count; i++)
        hull->faces[i] = ((const nf_face *)solids.items)[hull->surface.origins[i]];
    return true;
}

static nf_list keep_inward(const nf_mending *work, nf_list solids)
{
    nf_face *faces = solids.items;
    size_t count = solids.count;
    solids.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (nf_faces_inwards(&nf_parts(work)[faces[i].owner]))
            faces[solids.count++] = faces[i];
    }
    return solids;
}

static bool settle_inward_parts(nf_mending *work)
{
    bool has_inward = false;
    for (size_t i = 0; i < work->parts.count; i++)
        has_inward |= nf_faces_inwards(&nf_parts(work)[i]);
    if (!has_inward)
        return true;
    nf_arena_mark mark = work->arena->top;
    nf_list solids = list_solids(work);
    nf_hull hull, inward;
    bool done = build_hull(work, solids, work->arena, &hull) &&
                build_hull(work, keep_inward(work, solids), work->arena, &inward) &&
                nf_nest_parts(work, &hull, &inward);
    work->arena->top = mark;
    return done;
}

/// Empties `found` into `fillers`.
static bool adopt_fillers(nf_mending *work, nf_list *found)
{
    const nf_filler *fillers = found->items;
    size_t count = found->count;
    found->count = 0;
    nf_point *points = nf_arena_take(work->arena, work->point_count + 3 * count, sizeof *points);
    if (!points)
        return false;
    work->points = memcpy(points, work->points, work->point_count * sizeof *points);
    for (size_t i = 0; i < count; i++, work->point_count += 3) {
        uint32_t first = (uint32_t)work->point_count;
        memcpy(points + first, fillers[i].corners.at, sizeof fillers[i].corners.at);
        NF_PUSH(&work->fillers, &(nf_face){.vertices = {first, first + 1, first + 2},
                                           .owner = fillers[i].part,
                                           .kind = NF_FACE_LID});
    }
    return !work->fillers.failed;
}

/// Builds the hull anew, from `mark` in the store, if any fillers were found.
static bool refill_hull(nf_mending *work, nf_list *found, nf_arena *store, nf_arena_mark mark,
                        nf_hull *hull)
{
    if (found->count == 0)
        return true;
    store->top = mark;
    return adopt_fillers(work, found) && build_hull(work, list_solids(work), store, hull);
}

/// Fillers are found with the hull, and then become part of it.
static bool build_filled_hull(nf_mending *work, nf_arena *store, nf_hull *hull)
{
    nf_arena_mark mark = store->top;
    nf_list found = NF_LIST(nf_filler, work->arena);
    if (!build_hull(work, list_solids(work), store, hull) || !nf_seat_sheets(work, hull, &found) ||
        !nf_join_panels(work, &found))
        return false;
    return refill_hull(work, &found, store, mark, hull) && nf_seat_lids(work, hull, &found) &&
           refill_hull(work, &found, store, mark, hull);
}

static bool build_solids(nf_mending *work, nf_arena *store, nf_repaired *result)
{
    nf_hull hull;
    if (!build_filled_hull(work, store, &hull))
        return false;
    result->hull = result->skin = hull.surface;
    if (hull.surface.counts[0] == 0)
        return true;

    nf_list skin = NF_LIST(nf_corners, work->arena), mortar = NF_LIST(nf_corners, work->arena);
    if (!nf_bury_sheets(work, &hull) || !nf_bury_faces(work, &hull, &skin, &mortar) ||
        (skin.count > 0 && !nf_surface_from_corners(&result->skin, &skin, work->host, store)))
        return false;
    double area = nf_surface_area(&hull.surface);
    work->repairs->buried_share = nf_max(1 - nf_surface_area(&result->skin) / area, 0);
    if (mortar.count == 0)
        return true;
    for (size_t i = 0; i < hull.surface.counts[0]; i++) {
        nf_corners corners = nf_face_corners(work, &hull.faces[i]);
        NF_PUSH(&mortar, &corners);
    }
    return nf_surface_from_corners(&result->hull, &mortar, work->host, store);
}

static bool build_sheets(nf_mending *work, nf_arena *store, nf_repaired *result)
{
    nf_list *sheets = &work->cards;
    for (size_t i = 0; i < work->faces.count; i++) {
        const nf_face *face = &nf_faces(work)[i];
        if (nf_parts(work)[face->owner].role == NF_ROLE_SHEET && face->kind == NF_FACE_GIVEN)
            NF_PUSH(sheets, face);
    }
    // A mesh of nothing but lines and points is still something to measure to.
    bool is_all = sheets->count == work->given->counts[0] ||
                  (sheets->count == 0 && result->hull.counts[0] == 0);
    if (is_all)
        result->sheets = *work->given;
    return !sheets->failed && (is_all || build_from_faces(work, sheets, store, &result->sheets));
}

static void count_repairs(const nf_mending *work)
{
    nf_repairs *repairs = work->repairs;
    repairs->parts = work->parts.count;
    for (size_t i = 0; i < work->parts.count; i++) {
        const nf_part *part = &nf_parts(work)[i];
        repairs->sheets += part->role == NF_ROLE_SHEET;
        if (part->role != NF_ROLE_SOLID)
            continue;
        repairs->openings += part->openings;
        const nf_face *faces = nf_faces(work) + part->first;
        for (size_t k = 0; k < part->count; k++) {
            repairs->flipped_triangles += faces[k].kind == NF_FACE_GIVEN &&
                                          !faces[k].is_two_sided &&
                                          faces[k].is_flipped != part->is_reversed;
        }
    }
}

static bool sort_into_parts(nf_mending *work)
{
    nf_arena brief = {.allocator = work->arena->allocator, .error = work->arena->error};
    work->edges = NF_LIST(nf_edge, &brief);
    bool done = nf_find_edges(work) && nf_find_parts(work);
    nf_arena_clear(&brief);
    work->edges = (nf_list){0};
    return done;
}

static bool any_flag(const bool *flags, size_t count)
{
    return flags && memchr(flags, true, count);
}

static bool mend(nf_mending *work, const bool *sheet_flags, nf_arena *store, nf_repaired *result)
{
    bool is_clean;
    if (!nf_check_clean(work, &is_clean))
        return false;
    if (is_clean && !any_flag(sheet_flags, work->given->counts[0])) {
        result->hull = result->skin = *work->given;
        return true;
    }
    if (!nf_gather_faces(work, sheet_flags) || !sort_into_parts(work) || !nf_close_parts(work) ||
        !settle_inward_parts(work) || !build_solids(work, store, result) ||
        !build_sheets(work, store, result))
        return false;
    count_repairs(work);
    return true;
}

static nf_mending start_mending(const nf_surface *given, nf_sign sign, const nf_host *host,
                                nf_arena *arena, nf_repairs *repairs)
{
    return (nf_mending){.given = given,
                        .sign = sign,
                        .host = host,
                        .arena = arena,
                        .repairs = repairs,
                        .faces = NF_LIST(nf_face, arena),
                        .cards = NF_LIST(nf_face, arena),
                        .seams = NF_LIST(nf_face, arena),
                        .parts = NF_LIST(nf_part, arena),
                        .lids = NF_LIST(nf_face, arena),
                        .fillers = NF_LIST(nf_face, arena)};
}

bool nf_find_solids(const nf_surface *surface, const nf_host *host, nf_list *solids)
{
    nf_repairs repairs = {0};
    nf_mending work = start_mending(surface, NF_SIGN_AUTO, host, solids->arena, &repairs);
    work.welded =
        nf_first_equal(surface->vertices, sizeof(nf_vertex), surface->vertex_count, work.arena);
    if (!work.welded || !nf_gather_faces(&work, NULL) || !sort_into_parts(&work) ||
        !nf_close_parts(&work))
        return false;
    nf_list faces = list_solids(&work);
    for (size_t i = 0; i < faces.count; i++) {
        const nf_face *face = (const nf_face *)faces.items + i;
        nf_corners corners = nf_face_corners(&work, face);
        if (nf_parts(&work)[face->owner].volume > 0)
            NF_PUSH(solids, &corners);
    }
    return !faces.failed && !solids->failed;
}

bool nf_repair(const nf_surface *given, const bool *sheet_flags, nf_sign sign, const nf_host *host,
               nf_arena *store, nf_repaired *result)
{
    *result = (nf_repaired){0};
    if (sign == NF_SIGN_SHELL || sign == NF_SIGN_NONE) {
        result->sheets = *given;
        return true;
    }
    nf_arena arena = {.allocator = store->allocator, .error = store->error};
    nf_mending work = start_mending(given, sign, host, &arena, &result->repairs);
    bool done = mend(&work, sign == NF_SIGN_SOLID ? NULL : sheet_flags, store, result);
    nf_arena_clear(&arena);
    return done;
}
