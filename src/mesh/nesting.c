// Deciding the roles that depend on which parts lie within which.
#include "mesh/mend.h"
#include "mesh/probe.h"
#include "mesh/sign.h"

enum { MOST_SAMPLES = 48, MOST_CARDS = 64, PARTS_PER_ITEM = 256 };

/// The least share of a cavity's surface that has solid behind it.
#define LEAST_WALL 0.5

/// Of three points for each face, one near each corner.
static nf_point sample_point(const nf_mending *work, const nf_face *faces, size_t index)
{
    nf_corners corners = nf_face_corners(work, &faces[index / 3]);
    return nf_within(&corners, index % 3 == 1 ? 0.9 : 0.04, index % 3 == 2 ? 0.9 : 0.06);
}

typedef struct nesting {
    const nf_mending *work;
    const nf_hull *hull;
    int *windings;    ///< For each part, summed over some samples; else 0.
    nf_list touched;  ///< The parts whose windings may not be 0.
    bool *has_things; ///< For each part.
    bool *is_cavity;
    uint32_t own;      ///< The part being sampled, or UINT32_MAX for a card.
    int within_solids; ///< The winding number of the outward-facing parts at one sample.
} nesting;

static void note_crossing(void *data, size_t triangle, int side)
{
    nesting *state = data;
    uint32_t part = state->hull->faces[triangle].owner;
    if (part == state->own)
        return;
    if (nf_parts(state->work)[part].volume >= 0) {
        state->within_solids += side;
    } else {
        state->windings[part] += side;
        NF_PUSH(&state->touched, &part);
    }
}

/// Returns the share of some faces' samples that are within outward-facing solids.
/// Faces may lie against walls, so the samples are moved off to one `side`: 1 for the front, or -1.
/// If the faces are a `thing`, marks the inward-facing parts that they lie mostly within.
static double place_faces(nesting *state, const nf_face *faces, size_t count, int side,
                          bool is_thing)
{
    const nf_surface *surface = &state->hull->surface;
    int samples = (int)nf_min_size(3 * count, MOST_SAMPLES), buried = 0;
    for (int i = 0; i < samples; i++) {
        size_t index = 3 * count * (size_t)i / (size_t)samples;
        nf_corners corners = nf_face_corners(state->work, &faces[index / 3]);
        nf_point point = nf_step(sample_point(state->work, faces, index),
                                 nf_plane_of(&corners).normal, side * NF_CONTACT / surface->scale);
        state->within_solids = 0;
        NF_PICK(surface->isa, nf_winding)(surface, point, note_crossing, state);
        buried += state->within_solids > 0;
    }
    for (; state->touched.count > 0; state->touched.count--) {
        uint32_t part = ((const uint32_t *)state->touched.items)[state->touched.count - 1];
        state->has_things[part] |= is_thing && -2 * state->windings[part] > samples;
        state->windings[part] = 0;
    }
    return (double)buried / samples;
}

static bool faces_inwards(const nf_part *part)
{
    return part->role == NF_ROLE_SOLID && part->volume < 0;
}

static bool place_all(nesting *state)
{
    const nf_mending *work = state->work;
    for (uint32_t i = 0; i < work->parts.count; i++) {
        const nf_part *part = &nf_parts(work)[i];
        state->own = i;
        const nf_face *faces = nf_faces(work) + part->first;
        // With no wall behind it, an inward-facing part is only the reverse of a solid's faces.
        state->is_cavity[i] = faces_inwards(part) &&
                              place_faces(state, faces, part->count, 1, false) == 1 &&
                              place_faces(state, faces, part->count, -1, false) > LEAST_WALL;
        if (!faces_inwards(part) && part->role != NF_ROLE_NONE)
            place_faces(state, faces, part->count, part->role == NF_ROLE_SOLID ? -1 : 1, true);
    }
    state->own = UINT32_MAX;
    for (size_t i = 0; i < work->cards.count; i += work->cards.count / MOST_CARDS + 1)
        place_faces(state, (const nf_face *)work->cards.items + i, 1, 1, true);
    return !state->touched.failed;
}

bool nf_nest_parts(nf_mending *work, const nf_hull *hull)
{
    size_t count = work->parts.count;
    nesting state = {.work = work, .hull = hull, .touched = NF_LIST(uint32_t, work->arena)};
    state.windings = nf_arena_zeros(work->arena, count, sizeof(int));
    state.has_things = nf_arena_zeros(work->arena, count, sizeof(bool));
    state.is_cavity = nf_arena_take(work->arena, count, sizeof(bool));
    if (!state.windings || !state.has_things || !state.is_cavity)
        return false;
    if (!place_all(&state))
        return false;
    for (size_t i = 0; i < count; i++) {
        nf_part *part = &nf_parts(work)[i];
        if (!faces_inwards(part) || state.is_cavity[i])
            continue;
        if (state.has_things[i] && work->sign != NF_SIGN_SOLID)
            part->role = NF_ROLE_SHEET;
        else
            part->is_reversed = true;
    }
    return true;
}

typedef struct burying {
    const nf_mending *work;
    const nf_surface *hull;
} burying;

typedef struct exposing {
    const nf_surface *hull;
    nf_point normal;
} exposing;

static bool is_exposed(const void *data, nf_point point)
{
    const exposing *face = data;
    nf_sides sides = nf_probe(face->hull, point, face->normal);
    return sides.front <= 0 && sides.back <= 0;
}

/// Samples settle most sheets quickly, but miss the middle of a banner between two posts.
static bool bury_sheet(const burying *state, nf_part *part, nf_arena *scratch)
{
    const nf_face *faces = nf_faces(state->work) + part->first;
    nf_list exposed = NF_LIST(nf_corners, scratch);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < part->count && faces[i].kind == NF_FACE_GIVEN; i++) {
            nf_corners corners = nf_face_corners(state->work, &faces[i]);
            exposing face = {state->hull, nf_plane_of(&corners).normal};
            if (pass == 1 && !nf_trim(state->hull, &corners, NF_CONTACT / state->hull->scale,
                                      is_exposed, &face, &exposed))
                return false;
            if (pass == 0 ? is_exposed(&face, sample_point(state->work, faces, 3 * i))
                          : exposed.count > 0)
                return true;
        }
    }
    part->role = NF_ROLE_NONE;
    return true;
}

static bool bury_some(void *data, size_t index, nf_arena *scratch)
{
    const burying *state = data;
    size_t end = nf_min_size((index + 1) * PARTS_PER_ITEM, state->work->parts.count);
    for (size_t i = index * PARTS_PER_ITEM; i < end; i++) {
        nf_part *part = &nf_parts(state->work)[i];
        nf_arena_mark mark = scratch->top;
        if (part->role == NF_ROLE_SHEET && !bury_sheet(state, part, scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

bool nf_bury_sheets(nf_mending *work, const nf_hull *hull)
{
    return nf_parallel_for(work->host, NF_UNREPORTED, nf_groups(work->parts.count, PARTS_PER_ITEM),
                           bury_some, &(burying){work, &hull->surface}, work->arena->error);
}
