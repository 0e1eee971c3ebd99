// A 2D field's contour: the cells' vertices are followed round each loop, and thinned as Douglas
// and Peucker do.
#include "base/list.h"
#include "base/vector.h"
#include "surface/options.h"
#include "surface/pieces.h"

/// Below this depth a stretch is cut in the middle, so that no shape makes the thinning quadratic.
enum { DEEPEST_SPLIT = 48 };

typedef struct owned_lines {
    nf_isolines lines;
    nf_arena store; ///< Holds this struct too.
} owned_lines;

typedef struct tracing {
    const nf_signs *signs;
    double tolerance;
    nf_point *vertices; ///< In lattice coordinates.
    uint32_t *next;     ///< The vertex after each, or NF_NET_NONE once it has been followed.
    nf_point *loop;     ///< The current one, with its first point repeated.
    nf_list points, ends;
} tracing;

static void link_vertices(const tracing *work, const nf_surface_pieces *pieces)
{
    for (const nf_surface_piece *piece = pieces->items; piece < pieces->items + pieces->count;
         piece++) {
        for (uint32_t i = 0; i < piece->net.vertex_count; i++)
            work->vertices[piece->first_vertex + i] = NF_POINT(piece->net.vertices[i].at);
        for (uint32_t i = 0; i < piece->seam_count; i++) {
            const nf_crossing *seam = &piece->seams[i];
            uint32_t upper = nf_seam_vertex(pieces, piece, seam, 0);
            uint32_t lower = nf_seam_vertex(pieces, piece, seam, seam->axis == 0 ? 1 : 2);
            bool goes_up = seam->rises == (seam->axis == 0);
            work->next[goes_up ? lower : upper] = goes_up ? upper : lower;
        }
    }
}

static double distance_to_segment(nf_point point, nf_point from, nf_point to)
{
    nf_point along = nf_minus(to, from);
    double share = nf_dot(nf_minus(point, from), along) / nf_max(nf_dot(along, along), 1e-30);
    return nf_point_distance(point, nf_step(from, along, nf_clamp(share, 0, 1)));
}

static void add_point(tracing *work, nf_point point)
{
    point = nf_signs_place(work->signs, point);
    const nf_box *bounds = &work->signs->layout.bounds;
    for (int axis = 0; axis < 2; axis++)
        NF_PUSH(&work->points,
                &(double){nf_clamp(point.at[axis], bounds->min[axis], bounds->max[axis])});
}

/// Adds what is needed of the loop's points between `first` and `last`.
static void add_between(tracing *work, size_t first, size_t last, int depth)
{
    size_t worst = first;
    double furthest = -1;
    for (size_t i = first + 1; i < last; i++) {
        // Of a run that is parallel to the chord, an end wins over the rounding in its middle.
        double distance = distance_to_segment(work->loop[i], work->loop[first], work->loop[last]);
        if (distance > furthest + (furthest > work->tolerance ? 1e-3 : 0)) {
            furthest = distance;
            worst = i;
        }
    }
    if (worst == first || (furthest < work->tolerance && depth > 1))
        return;
    worst = depth < DEEPEST_SPLIT ? worst : (first + last) / 2;
    add_between(work, first, worst, depth + 1);
    add_point(work, work->loop[worst]);
    add_between(work, worst, last, depth + 1);
}

/// The loop starts from its vertex that is furthest from `any`, which is a corner if it has them.
static void add_loop(tracing *work, uint32_t any)
{
    uint32_t at = any;
    double furthest = 0;
    for (uint32_t i = work->next[any]; i != any; i = work->next[i]) {
        double distance = nf_point_distance(work->vertices[i], work->vertices[any]);
        at = distance > furthest ? i : at;
        furthest = nf_max(furthest, distance);
    }
    size_t count = 0;
    for (uint32_t next; (next = work->next[at]) != NF_NET_NONE; at = next) {
        work->loop[count++] = work->vertices[at];
        work->next[at] = NF_NET_NONE;
    }
    work->loop[count] = work->loop[0];
    size_t before = work->points.count;
    add_point(work, work->loop[0]);
    add_between(work, 0, count, 0);
    if (work->points.count - before >= 6)
        NF_PUSH(&work->ends, &(size_t){work->points.count / 2});
    else
        work->points.count = before;
}

static bool trace(const nf_surface_pieces *pieces, nf_isolines *lines, nf_arena *store)
{
    nf_arena scratch = {.allocator = store->allocator, .error = store->error};
    size_t count = pieces->vertex_count;
    tracing work = {pieces->signs,
                    pieces->tolerance,
                    nf_arena_take(&scratch, count, sizeof *work.vertices),
                    nf_arena_take(&scratch, count, sizeof *work.next),
                    nf_arena_take(&scratch, count + 1, sizeof *work.loop),
                    NF_LIST(double, store),
                    NF_LIST(size_t, store)};
    bool has_room = work.vertices && work.next && work.loop;
    if (has_room)
        link_vertices(&work, pieces);
    for (uint32_t i = 0; has_room && i < count; i++)
        if (work.next[i] != NF_NET_NONE)
            add_loop(&work, i);
    nf_arena_clear(&scratch);
    *lines = (nf_isolines){.layout = pieces->signs->layout,
                           .is_capped = pieces->signs->is_capped,
                           .loop_count = work.ends.count,
                           .point_count = work.points.count / 2,
                           .ends = work.ends.items,
                           .points = work.points.items};
    return has_room && !work.points.failed && !work.ends.failed;
}

nf_isolines *nf_extract_contour(const nf_field *field, const nf_extract_options *options,
                                nf_error *error)
{
    nf_extract_options settled;
    if (!nf_extract_settle(field, 2, options, &settled, error))
        return NULL;
    nf_arena store = {.allocator = settled.grid.host.allocator, .error = error};
    nf_signs signs;
    nf_surface_pieces pieces = {0};
    owned_lines *made = NULL;
    bool done = nf_signs_find(&signs, field, &settled, true, (nf_stage){0, 0.5}, error) &&
                nf_pieces_find(&pieces, &signs, &settled, (nf_stage){0.5, 1}, error) &&
                (made = nf_arena_take(&store, 1, sizeof *made)) &&
                trace(&pieces, &made->lines, &store);
    nf_pieces_clear(&pieces);
    nf_signs_clear(&signs);
    if (!done) {
        nf_arena_clear(&store);
        return NULL;
    }
    made->store = store;
    return &made->lines;
}

void nf_isolines_free(nf_isolines *lines)
{
    if (!lines)
        return;
    nf_arena store = ((owned_lines *)lines)->store;
    nf_arena_clear(&store);
}
