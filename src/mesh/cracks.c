// Closing cracks and T-junctions. No vertex moves, so distances stay exact: rim vertices that are
// next to each other share one stand-in, a lone edge is rerouted through the stand-ins beside it,
// and thin seams fill the space between its old route and its new one.
#include "mesh/beads.h"
#include "mesh/equal.h"
#include "mesh/mend.h"

#include <stdlib.h>

/// The widest crack, as a share of the mesh's longest side and of the edges that meet there.
#define WIDEST_OF_MESH 0.01
#define WIDEST_OF_EDGE 0.1

/// And as a share of the width of each run of this many rim vertices. In a soup, some vertex is
/// near every edge by chance, and that is no crack.
#define WIDEST_OF_CROWD 0.01
#define CROWD 256

/// How much wider than that a crack may grow along one edge.
#define WIDENING 2

/// A rim vertex beside a lone edge.
typedef struct contact {
    uint32_t edge, vertex;
    float share; ///< Along the edge: 0 or 1 if it is next to an end.
} contact;

/// The other ends of a vertex's lone edges.
typedef struct rim_neighbours {
    uint32_t count;
    uint32_t vertices[2]; ///< The first two.
} rim_neighbours;

typedef struct zipping {
    nf_mending *work;
    float *reach; ///< For each vertex, how far it looks for a rim, in local units. 0 off the rims.
    rim_neighbours *neighbours; ///< For each vertex.
    nf_beads beads;
} zipping;

static double edge_length(const nf_mending *work, uint32_t from, uint32_t to)
{
    return nf_point_distance(work->points[from], work->points[to]);
}

static void limit_reach(float *reach, double limit)
{
    *reach = (float)nf_min(*reach, limit);
}

static void measure_reach(const zipping *zip)
{
    const nf_mending *work = zip->work;
    const nf_edge *edges = work->edges.items;
    double scale = work->given->scale;
    memset(zip->reach, 0, work->given->vertex_count * sizeof(float));
    float widest = (float)(WIDEST_OF_MESH * nf_box_longest_side(&work->given->bounds) * scale);
    for (size_t i = 0; i < work->edges.count; i++) {
        if (edges[i].next == i)
            zip->reach[edges[i].from] = zip->reach[edges[i].to] = widest;
    }
    for (size_t i = 0; i < work->edges.count; i++) {
        float *from = &zip->reach[edges[i].from], *to = &zip->reach[edges[i].to];
        if (*from > 0 || *to > 0) {
            double limit = WIDEST_OF_EDGE * edge_length(work, edges[i].from, edges[i].to) * scale;
            limit_reach(from, limit);
            limit_reach(to, limit);
        }
    }
}

static void add_neighbour(rim_neighbours *neighbours, uint32_t vertex)
{
    if (neighbours->count < 2)
        neighbours->vertices[neighbours->count] = vertex;
    neighbours->count++;
}

static void find_neighbours(const zipping *zip)
{
    const nf_edge *edges = zip->work->edges.items;
    memset(zip->neighbours, 0, zip->work->given->vertex_count * sizeof *zip->neighbours);
    for (size_t i = 0; i < zip->work->edges.count; i++) {
        if (edges[i].next != i)
            continue;
        add_neighbour(&zip->neighbours[edges[i].from], edges[i].to);
        add_neighbour(&zip->neighbours[edges[i].to], edges[i].from);
    }
}

static void local_point(const nf_surface *surface, uint32_t vertex, float at[3])
{
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (float)surface->vertices[vertex].at[axis] * (float)(1 / NF_LATTICE);
}

static bool sort_rim_vertices(const zipping *zip, nf_spots *spots)
{
    const nf_mending *work = zip->work;
    const nf_surface *surface = work->given;
    size_t count = 0;
    for (size_t i = 0; i < surface->vertex_count; i++)
        count += zip->reach[i] > 0;
    if (!nf_spots_take(spots, count, work->edges.arena))
        return false;
    count = 0;
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        if (zip->reach[vertex] == 0)
            continue;
        float at[3];
        local_point(surface, vertex, at);
        for (int axis = 0; axis < 3; axis++)
            spots->at[axis][count] = at[axis];
        spots->index[count++] = vertex;
    }
    return nf_cluster(*spots, NF_FANOUT, surface->isa, work->host, work->edges.arena->error);
}

static void limit_reach_in_crowds(const zipping *zip, const nf_spots *spots)
{
    for (size_t first = 0; first + CROWD <= spots->count; first += CROWD) {
        nf_box box = NF_EMPTY_BOX;
        for (size_t i = first; i < first + CROWD; i++)
            nf_box_include(&box, (nf_point){{spots->at[0][i], spots->at[1][i], spots->at[2][i]}});
        for (size_t i = first; i < first + CROWD; i++)
            limit_reach(&zip->reach[spots->index[i]], WIDEST_OF_CROWD * nf_box_longest_side(&box));
    }
}

/// Unused lanes stand on the group's first sphere, so that they do not widen its parent.
static void clear_unused_beads(nf_bead_group *groups, size_t count)
{
    nf_bead_group *last = &groups[count / NF_FANOUT];
    for (size_t lane = count % NF_FANOUT; lane % NF_FANOUT != 0; lane++) {
        for (int axis = 0; axis < 3; axis++)
            last->centre[axis][lane] = last->centre[axis][0];
        last->radius[lane] = -1;
    }
}

static bool build_beads(zipping *zip)
{
    nf_spots spots;
    if (!sort_rim_vertices(zip, &spots))
        return false;
    limit_reach_in_crowds(zip, &spots);
    nf_beads *beads = &zip->beads;
    beads->vertices = spots.index;
    for (size_t count = spots.count;; count = nf_groups(count, NF_FANOUT), beads->top++) {
        nf_bead_group *groups = beads->levels[beads->top] =
            nf_arena_take(zip->work->edges.arena, nf_groups(count, NF_FANOUT), sizeof *groups);
        if (!groups)
            return false;
        for (size_t i = 0; beads->top == 0 && i < count; i++) {
            for (int axis = 0; axis < 3; axis++)
                groups[i / NF_FANOUT].centre[axis][i % NF_FANOUT] = spots.at[axis][i];
            groups[i / NF_FANOUT].radius[i % NF_FANOUT] = zip->reach[spots.index[i]];
        }
        if (beads->top > 0)
            NF_PICK(zip->work->given->isa, nf_beads_fit)(beads, beads->top, count);
        clear_unused_beads(groups, count);
        if (count <= NF_FANOUT)
            return true;
    }
}

/// Whether a vertex beside an edge is next to one end, from which it lies `along` the edge. Its
/// distance from the line is not added to that, lest a corner be joined to an edge but not to its
/// end.
static bool is_next_to(const zipping *zip, uint32_t vertex, uint32_t end, double along,
                       double aside)
{
    return nf_max(fabs(along), aside) * zip->work->given->scale <
           nf_min(zip->reach[vertex], zip->reach[end]);
}

/// Whether the lone edge from a vertex beside an edge stays beside it, until either of them ends.
static bool runs_along(const zipping *zip, const nf_edge *edge, uint32_t vertex, uint32_t next)
{
    const nf_point *points = zip->work->points;
    nf_point start = points[edge->from], along = nf_minus(points[edge->to], start);
    double squared = nf_dot(along, along), scale = zip->work->given->scale;
    double first = nf_dot(nf_minus(points[vertex], start), along) / squared;
    double last = nf_dot(nf_minus(points[next], start), along) / squared;
    double end = nf_clamp(last, 0, 1), stretch = fabs(end - nf_clamp(first, 0, 1));
    if (stretch <= nf_min(zip->reach[vertex] / scale / sqrt(squared), WIDEST_OF_EDGE))
        return false;
    nf_point parting = nf_between(points[vertex], points[next], (end - first) / (last - first));
    uint32_t ending = last < 0 ? edge->from : last > 1 ? edge->to : next;
    return nf_point_distance(parting, nf_step(start, along, end)) * scale <
           WIDENING * nf_max(zip->reach[vertex], zip->reach[ending]);
}

/// A crack has two rims that run together. Cards that are strewn about only touch, by chance.
static bool rim_runs_along(const zipping *zip, const nf_edge *edge, uint32_t vertex)
{
    const rim_neighbours *next = &zip->neighbours[vertex];
    return next->count > 2 || runs_along(zip, edge, vertex, next->vertices[0]) ||
           (next->count == 2 && runs_along(zip, edge, vertex, next->vertices[1]));
}

/// Notes how a vertex that is within its own reach of an edge meets it, if it does.
static void note_contact(const zipping *zip, uint32_t index, uint32_t vertex, nf_list *contacts)
{
    const nf_mending *work = zip->work;
    const nf_edge *edge = (const nf_edge *)work->edges.items + index;
    const uint32_t *own = nf_faces(work)[edge->face].vertices;
    if (vertex == own[0] || vertex == own[1] || vertex == own[2] ||
        !rim_runs_along(zip, edge, vertex))
        return;
    nf_point along = nf_minus(work->points[edge->to], work->points[edge->from]);
    nf_point offset = nf_minus(work->points[vertex], work->points[edge->from]);
    double length = nf_length(along), foot = nf_dot(offset, along) / length;
    double aside = nf_length(nf_cross(along, offset)) / length;
    float share = (float)(foot / length);
    if (is_next_to(zip, vertex, edge->from, foot, aside))
        NF_PUSH(contacts, &(contact){index, vertex, 0});
    else if (is_next_to(zip, vertex, edge->to, length - foot, aside))
        NF_PUSH(contacts, &(contact){index, vertex, 1});
    else if (share > 0 && share < 1 && aside < WIDEST_OF_EDGE * length)
        NF_PUSH(contacts, &(contact){index, vertex, share});
}

static int by_share(const void *a, const void *b)
{
    const contact *first = a, *second = b;
    if (first->share != second->share)
        return first->share < second->share ? -1 : 1;
    return first->vertex < second->vertex ? -1 : 1;
}

static bool find_contacts(void *data, size_t chunk, nf_list *contacts, nf_arena *scratch)
{
    const zipping *zip = data;
    const nf_surface *surface = zip->work->given;
    const nf_edge *edges = zip->work->edges.items;
    nf_list near = NF_LIST(uint32_t, scratch);
    for (size_t i = chunk * NF_CHUNK;
         i < nf_min_size((chunk + 1) * NF_CHUNK, zip->work->edges.count); i++) {
        if (edges[i].next != i)
            continue;
        float from[3], to[3];
        local_point(surface, edges[i].from, from);
        local_point(surface, edges[i].to, to);
        near.count = 0;
        NF_PICK(surface->isa, nf_beads_near)(&zip->beads, from, to, &near);
        size_t first = contacts->count;
        for (size_t k = 0; k < near.count; k++)
            note_contact(zip, (uint32_t)i, ((const uint32_t *)near.items)[k], contacts);
        if (contacts->count > first + 1)
            qsort((contact *)contacts->items + first, contacts->count - first, sizeof(contact),
                  by_share);
    }
    return !near.failed;
}

static void add_seam(nf_mending *work, uint32_t face, uint32_t a, uint32_t b, uint32_t c)
{
    if (a != b && b != c && c != a)
        NF_PUSH(&work->seams,
                &(nf_face){.vertices = {a, b, c}, .owner = face, .kind = NF_FACE_SEAM});
}

/// Runs a lone edge through the stand-ins of its ends and of the contacts between them.
static void reroute(nf_mending *work, size_t index, uint32_t *stand_ins, const contact *contacts,
                    size_t count)
{
    nf_edge edge = ((const nf_edge *)work->edges.items)[index];
    uint32_t at = nf_sets_find(stand_ins, edge.from), end = nf_sets_find(stand_ins, edge.to);
    if (at == end)
        return;
    for (size_t i = 0; i < count; i++) {
        uint32_t next = nf_sets_find(stand_ins, contacts[i].vertex);
        if (next == at || next == end)
            continue;
        NF_PUSH(&work->edges, &(nf_edge){at, next, edge.face, 0});
        add_seam(work, edge.face, edge.from, at, next);
        at = next;
    }
    ((nf_edge *)work->edges.items)[index] = (nf_edge){at, end, edge.face, 0};
    add_seam(work, edge.face, edge.from, at, end);
    add_seam(work, edge.face, edge.from, end, edge.to);
}

static bool zip_up(nf_mending *work, const contact *contacts, size_t count)
{
    uint32_t *stand_ins = nf_sets_make(work->given->vertex_count, work->edges.arena);
    if (!stand_ins)
        return false;
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = (const nf_edge *)work->edges.items + contacts[i].edge;
        if (contacts[i].share == 0 || contacts[i].share == 1)
            nf_sets_join(stand_ins, contacts[i].vertex,
                         contacts[i].share == 0 ? edge->from : edge->to);
    }
    size_t edge_count = work->edges.count, first = 0;
    for (size_t i = 0; i < edge_count; i++) {
        size_t end = first;
        while (end < count && contacts[end].edge == i)
            end++;
        const nf_edge *edge = (const nf_edge *)work->edges.items + i;
        if (edge->next == i &&
            (end > first || stand_ins[edge->from] != edge->from || stand_ins[edge->to] != edge->to))
            reroute(work, i, stand_ins, contacts + first, end - first);
        first = end;
    }
    return !work->edges.failed && !work->seams.failed;
}

bool nf_close_cracks(nf_mending *work)
{
    zipping zip = {.work = work};
    zip.reach = nf_arena_take(work->edges.arena, work->given->vertex_count, sizeof *zip.reach);
    zip.neighbours =
        nf_arena_take(work->edges.arena, work->given->vertex_count, sizeof *zip.neighbours);
    if (!zip.reach || !zip.neighbours)
        return false;
    measure_reach(&zip);
    find_neighbours(&zip);
    nf_list contacts = NF_LIST(contact, work->edges.arena);
    if (!build_beads(&zip) ||
        !nf_parallel_collect(work->host, nf_groups(work->edges.count, NF_CHUNK), find_contacts,
                             &zip, &contacts))
        return false;
    return contacts.count == 0 || zip_up(work, contacts.items, contacts.count);
}
