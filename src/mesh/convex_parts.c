// Recognising the solids that are convex.
#include "mesh/losses.h"
#include "mesh/mend.h"

/// The test takes quadratic time. A part with more faces has small ones, which few others cross.
enum { MOST_FACES = 128, PARTS_PER_ITEM = 256 };

typedef struct sorting {
    const nf_surface *surface;
    size_t part_count;
    uint32_t *ends;      ///< For each part, of its run in `triangles`.
    uint32_t *triangles; ///< Sorted by part.
    uint32_t *convex_parts;
} sorting;

static bool holds(const nf_corners *face, const nf_plane *plane, nf_point point, double slack)
{
    bool is_within = fabs(nf_height(plane, point)) <= slack;
    for (int i = 0; is_within && i < 3; i++) {
        nf_plane edge = nf_edge_plane(face->at[i], face->at[(i + 1) % 3], plane->normal);
        is_within = nf_height(&edge, point) <= slack;
    }
    return is_within;
}

/// Every corner must lie behind every face, and the faces must go round only once.
static bool is_convex(const nf_corners *faces, size_t count, double slack)
{
    nf_point spot = nf_within(&faces[0], 0.3, 0.35);
    for (size_t i = 0; i < count; i++) {
        nf_plane plane = nf_plane_of(&faces[i]);
        double highest = 0;
        for (size_t other = 0; other < count; other++) {
            for (int corner = 0; corner < 3; corner++)
                highest = nf_max(highest, nf_height(&plane, faces[other].at[corner]));
        }
        if (highest > slack || (i > 0 && holds(&faces[i], &plane, spot, slack)))
            return false;
    }
    return true;
}

static bool test_parts(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const sorting *work = data;
    size_t end = nf_min_size((index + 1) * PARTS_PER_ITEM, work->part_count);
    for (size_t part = index * PARTS_PER_ITEM; part < end; part++) {
        size_t first = part ? work->ends[part - 1] : 0, count = work->ends[part] - first;
        nf_corners faces[MOST_FACES];
        bool is_small = count > 0 && count <= MOST_FACES;
        for (size_t i = 0; is_small && i < count; i++)
            faces[i] = nf_surface_corners(work->surface, work->triangles[first + i]);
        bool passes = is_small && is_convex(faces, count, NF_CONTACT / 8 / work->surface->scale);
        for (size_t i = first; i < first + count; i++)
            work->convex_parts[work->triangles[i]] = passes ? (uint32_t)part : NF_NOT_CONVEX;
    }
    return true;
}

const uint32_t *nf_find_convex_parts(const nf_mending *work, const nf_hull *hull)
{
    size_t count = hull->surface.counts[0], parts = work->parts.count;
    sorting state = {&hull->surface, .part_count = parts};
    state.ends = nf_arena_take(work->arena, parts + 1, sizeof *state.ends);
    state.triangles = nf_arena_take(work->arena, count, sizeof *state.triangles);
    state.convex_parts = nf_arena_take(work->arena, count, sizeof *state.convex_parts);
    if (!state.ends || !state.triangles || !state.convex_parts)
        return NULL;
    memset(state.ends, 0, (parts + 1) * sizeof *state.ends);
    for (size_t i = 0; i < count; i++)
        state.ends[hull->faces[i].owner + 1]++;
    for (size_t part = 1; part < parts; part++)
        state.ends[part] += state.ends[part - 1];
    for (uint32_t i = 0; i < count; i++)
        state.triangles[state.ends[hull->faces[i].owner]++] = i;
    bool done = nf_parallel_for(work->host, NF_UNREPORTED, nf_groups(parts, PARTS_PER_ITEM),
                                test_parts, &state, work->arena->error);
    return done ? state.convex_parts : NULL;
}
