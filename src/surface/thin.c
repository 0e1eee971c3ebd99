// Fewer triangles, by collapsing edges.
//
// A vertex slides onto a neighbour if that keeps it in the planes of all its triangles. So it moves
// freely on a flat face, along a straight crease or down a cylinder, and never off a corner.
#include "surface/colors.h"
#include "surface/fan.h"

enum { POLL_INTERVAL = 1 << 16 };

/// In cells. An edge this short collapses whatever the planes say.
#define SPECK 0.002f

/// A collapse makes no triangle worse than this, unless it was so before: see nf_quality.
#define LEAST_QUALITY 0.02f

typedef struct thinning {
    nf_net net;
    float tolerance;
    uint32_t *queue; ///< A ring, with room for each vertex once.
    uint32_t front, length;
} thinning;

/// Whether the colours would be smeared over longer triangles without this vertex.
static bool holds_colors(const nf_net *net, const nf_fan *around)
{
    for (int i = 0; i < around->count; i++)
        if (net->vertices[around->next[i]].flags & NF_VERTEX_BLENDS ||
            !nf_colors_alike(around->triangles[i]->color, around->triangles[0]->color))
            return true;
    return false;
}

static inline bool stays_in_planes(const nf_fan *around, const float move[3], float tolerance)
{
    for (int i = 0; i < around->count; i++)
        if (!(fabsf(nf_dot_floats(around->triangles[i]->normal, move)) < tolerance))
            return false;
    return true;
}

static bool keeps_shapes(const nf_net *net, const nf_fan *around, uint32_t target)
{
    const nf_net_vertex *vertices = net->vertices;
    for (int i = 0; i < around->count; i++) {
        if (around->next[i] == target || around->last[i] == target)
            continue;
        const float *next = vertices[around->next[i]].at, *last = vertices[around->last[i]].at;
        const float *normal = around->triangles[i]->normal;
        float after = nf_quality(vertices[target].at, next, last, normal);
        if (after < LEAST_QUALITY &&
            after < nf_quality(vertices[around->centre].at, next, last, normal) - 1e-5f)
            return false;
    }
    return true;
}

static void enqueue(thinning *work, uint32_t vertex)
{
    uint32_t place = work->front + work->length++, room = work->net.vertex_count;
    work->queue[place < room ? place : place - room] = vertex;
}

static void wake_neighbours(thinning *work, const nf_fan *around)
{
    for (int i = 0; i < around->count; i++) {
        uint32_t *flags = &work->net.vertices[around->next[i]].flags;
        if (*flags & NF_VERTEX_IS_DOMED)
            continue;
        if (!(*flags & (NF_VERTEX_IS_DUE | NF_VERTEX_IS_SHARED)))
            enqueue(work, around->next[i]);
        *flags |= NF_VERTEX_IS_DUE;
    }
}

/// Sets the squared length of each edge that may collapse, and else infinity. Returns how many.
static int measure_edges(const thinning *work, const nf_fan *around, float *lengths)
{
    const nf_net_vertex *vertices = work->net.vertices, *centre = &vertices[around->centre];
    const float *one = around->triangles[0]->normal;
    const float *other = around->triangles[around->count / 2]->normal;
    int count = 0;
    for (int i = 0; i < around->count; i++) {
        float move[3];
        nf_subtract_floats(vertices[around->next[i]].at, centre->at, move);
        float length = nf_dot_floats(move, move);
        // Two of the planes turn down nearly all edges of a curved surface.
        float first = fabsf(nf_dot_floats(one, move)), second = fabsf(nf_dot_floats(other, move));
        bool may = (length < SPECK * SPECK) | ((first > second ? first : second) < work->tolerance);
        lengths[i] = may ? length : INFINITY;
        count += may;
    }
    return count;
}

static int take_shortest(float *lengths, int count, float *length)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = lengths[i] < lengths[best] ? i : best;
    *length = lengths[best];
    lengths[best] = INFINITY;
    return best;
}

static void try_to_remove(thinning *work, uint32_t index)
{
    const nf_net *net = &work->net;
    nf_net_vertex *vertex = &net->vertices[index];
    nf_fan around;
    float lengths[NF_MOST_NEIGHBOURS];
    if (!nf_fan_gather(net, index, &around) || around.count < 3)
        return;
    int candidates = measure_edges(work, &around, lengths);
    bool is_held = candidates > 0 && around.triangles[0]->color &&
                   (vertex->flags & NF_VERTEX_BLENDS || holds_colors(net, &around));
    for (; candidates > 0; candidates--) {
        float length, move[3];
        uint32_t target = around.next[take_shortest(lengths, around.count, &length)];
        nf_subtract_floats(net->vertices[target].at, vertex->at, move);
        bool is_speck = length < SPECK * SPECK;
        if (!is_speck && (is_held || !stays_in_planes(&around, move, work->tolerance)))
            continue;
        if (net->vertices[target].flags & NF_VERTEX_IS_SHARED) {
            vertex->flags |= NF_VERTEX_WAITS;
        } else if ((is_speck || keeps_shapes(net, &around, target)) &&
                   nf_fan_may_collapse(net, &around, target)) {
            // A short slide on a smooth part leaves the neighbours' normals as good as they were.
            bool is_slight = length < 1 && vertex->flags & NF_VERTEX_IS_SHADED;
            nf_fan_collapse(net, &around, target, is_slight ? 0 : NF_VERTEX_IS_SHADED);
            wake_neighbours(work, &around);
            net->vertices[target].flags |= NF_VERTEX_RESTS;
            return;
        }
    }
}

bool nf_net_thin(const nf_net *net, float tolerance, const nf_host *host, nf_arena *scratch)
{
    thinning work = {.net = *net, .tolerance = tolerance};
    work.queue = nf_arena_take(scratch, net->vertex_count, sizeof *work.queue);
    if (!work.queue)
        return false;
    for (uint32_t i = 0; i < net->vertex_count; i++)
        if ((net->vertices[i].flags & (NF_VERTEX_IS_DUE | NF_VERTEX_IS_SHARED)) == NF_VERTEX_IS_DUE)
            enqueue(&work, i);
    for (size_t turn = 1; work.length > 0; turn++) {
        if (host && turn % POLL_INTERVAL == 0 && !nf_host_continues(host, scratch->error))
            return false;
        uint32_t index = work.queue[work.front], *flags = &net->vertices[index].flags;
        work.front = work.front + 1 < net->vertex_count ? work.front + 1 : 0;
        work.length--;
        if (*flags &
            NF_VERTEX_RESTS) { // Until the others have had a turn, so that all grow evenly.
            *flags &= ~(uint32_t)NF_VERTEX_RESTS;
            enqueue(&work, index);
        } else {
            *flags &= ~(uint32_t)NF_VERTEX_IS_DUE;
            try_to_remove(&work, index);
        }
    }
    return true;
}
