// Deciding the roles that depend on which parts lie within which.
#include "mesh/carve.h"
#include "mesh/mend.h"
#include "mesh/probe.h"
#include "mesh/sign.h"

enum { MOST_SAMPLES = 48, MOST_CARDS = 64, PARTS_PER_ITEM = 256 };

/// Of three points for each face, one near each corner.
static nf_point sample_point(const nf_mending *work, const nf_face *faces, size_t index)
{
    nf_corners corners = nf_face_corners(work, &faces[index / 3]);
    return nf_within(&corners, index % 3 == 1 ? 0.9 : 0.04, index % 3 == 2 ? 0.9 : 0.06);
}

typedef struct nesting {
    const nf_mending *work;
    const nf_hull *hull, *inward;
    int *windings;     ///< For each inward-facing part, summed over some samples; else 0.
    nf_list touched;   ///< The parts whose windings may not be 0.
    bool *has_things;  ///< For each part.
    int within_solids; ///< The winding number of the outward-facing parts at one sample.
} nesting;

/// Samples of some faces. Those may lie against walls, so the samples are moved off to one side.
typedef struct sampling {
    const nf_face *faces;
    size_t face_count;
    int side; ///< 1 for the front, or -1.
} sampling;

static int sample_count(sampling samples)
{
    return (int)nf_min_size(3 * samples.face_count, MOST_SAMPLES);
}

static void cast_sample(nesting *state, sampling samples, int number, const nf_hull *target,
                        nf_crossing_fn *crossed)
{
    size_t index = 3 * samples.face_count * (size_t)number / (size_t)sample_count(samples);
    nf_corners corners = nf_face_corners(state->work, &samples.faces[index / 3]);
    nf_point point =
        nf_step(sample_point(state->work, samples.faces, index), nf_plane_of(&corners).normal,
                samples.side * NF_CONTACT / state->hull->surface.scale);
    NF_PICK(target->surface.isa, nf_winding)(&target->surface, point, crossed, state);
}

static void note_solid(void *data, size_t triangle, int side)
{
    nesting *state = data;
    if (nf_parts(state->work)[state->hull->faces[triangle].owner].volume >= 0)
        state->within_solids += side;
}

/// Whether no more than `most_exposed` of the samples are outside the outward-facing solids.
static bool is_within_solids(nesting *state, sampling samples, int most_exposed)
{
    for (int i = 0; i < sample_count(samples) && most_exposed >= 0; i++) {
        state->within_solids = 0;
        cast_sample(state, samples, i, state->hull, note_solid);
        most_exposed -= state->within_solids <= 0;
    }
    return most_exposed >= 0;
}

/// With no wall behind most of it, an inward-facing part is only the reverse of a solid's faces.
static bool is_cavity(nesting *state, const nf_part *part)
{
    sampling front = {nf_faces(state->work) + part->first, part->count, 1}, back = front;
    back.side = -1;
    return is_within_solids(state, front, 0) &&
           is_within_solids(state, back, (sample_count(back) - 1) / 2);
}

static void note_inward(void *data, size_t triangle, int side)
{
    nesting *state = data;
    uint32_t part = state->inward->faces[triangle].owner;
    state->windings[part] += side;
    NF_PUSH(&state->touched, &part);
}

/// Marks the inward-facing parts that the samples lie mostly within.
static void place_thing(nesting *state, sampling samples)
{
    for (int i = 0; i < sample_count(samples); i++)
        cast_sample(state, samples, i, state->inward, note_inward);
    for (; state->touched.count > 0; state->touched.count--) {
        uint32_t part = ((const uint32_t *)state->touched.items)[state->touched.count - 1];
        state->has_things[part] |= -2 * state->windings[part] > sample_count(samples);
        state->windings[part] = 0;
    }
}

static bool place_things(nesting *state)
{
    const nf_mending *work = state->work;
    for (size_t i = 0; i < work->parts.count; i++) {
        const nf_part *part = &nf_parts(work)[i];
        if (!nf_faces_inwards(part) && part->role != NF_ROLE_NONE)
            place_thing(state, (sampling){nf_faces(work) + part->first, part->count,
                                          part->role == NF_ROLE_SOLID ? -1 : 1});
    }
    for (size_t i = 0; i < work->cards.count; i += work->cards.count / MOST_CARDS + 1)
        place_thing(state, (sampling){(const nf_face *)work->cards.items + i, 1, 1});
    return !state->touched.failed;
}

bool nf_nest_parts(nf_mending *work, const nf_hull *hull, const nf_hull *inward)
{
    size_t count = work->parts.count;
    nesting state = {work, hull, inward, .touched = NF_LIST(uint32_t, work->arena)};
    state.windings = nf_arena_take(work->arena, count, sizeof(int));
    state.has_things = nf_arena_take(work->arena, count, sizeof(bool));
    if (!state.windings || !state.has_things)
        return false;
    memset(state.windings, 0, count * sizeof(int));
    memset(state.has_things, 0, count * sizeof(bool));
    if (!place_things(&state))
        return false;
    for (size_t i = 0; i < count; i++) {
        nf_part *part = &nf_parts(work)[i];
        if (!nf_faces_inwards(part) || is_cavity(&state, part))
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
