// Triangles from quads, and fewer of them by collapsing edges.
//
// A vertex slides onto a neighbour if that keeps it in the planes of all its triangles. So it moves
// freely on a flat face, along a straight crease or down a cylinder, and never off a corner.
#include "surface/net.h"

#include "base/list.h"
#include "surface/colors.h"

enum {
    MOST_NEIGHBOURS = 24, // Larger fans make slivers, and slow everything that meets them.
    RUN = 1 << 16,        // Items in a share of work, or between two polls of the host.
};

/// In cells. An edge this short collapses whatever the planes say.
#define SPECK 0.002f

/// A collapse makes no triangle worse than this, unless it was so before: see `quality`.
#define LEAST_QUALITY 0.02f

/// A triangle of less quality faces inwards, or has no area to speak of.
#define FOLDED 1e-5f

/// In cells: how far the surface may move to be rid of a triangle that faces inwards.
#define MOST_UNFOLDING 0.4f

/// Twice the area seen along `normal`, over the squares of the two sides that meet at `tip`.
/// It is at most a half, and negative for a triangle that faces the other way.
static inline float quality(const float tip[3], const float next[3], const float last[3],
                            const float normal[3])
{
    float a[3], b[3];
    nf_subtract_floats(next, tip, a);
    nf_subtract_floats(last, tip, b);
    float cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                      a[0] * b[1] - a[1] * b[0]};
    return nf_dot_floats(cross, normal) / (nf_dot_floats(a, a) + nf_dot_floats(b, b) + 1e-20f);
}

/// That of the worse triangle, if the quad is cut from corner `from`.
static inline float cut_quality(const float *const at[4], int from, const float normal[3])
{
    float one = quality(at[from], at[from + 1], at[from + 2], normal);
    float other = quality(at[from], at[from + 2], at[(from + 3) % 4], normal);
    return one < other ? one : other;
}

static inline void add_triangle(nf_net *net, uint32_t a, uint32_t b, uint32_t c,
                                const float normal[3], uint32_t color)
{
    if (a == b || b == c || c == a)
        return;
    net->triangles[net->triangle_count] = (nf_net_triangle){
        .vertices = {a, b, c}, .normal = {normal[0], normal[1], normal[2]}, .color = color};
    nf_net_link(net, net->triangle_count++);
}

void nf_net_add_quad(nf_net *net, const uint32_t quad[4], const float normal[3], uint32_t color)
{
    if ((quad[0] == quad[1] && quad[2] == quad[3]) || (quad[1] == quad[2] && quad[3] == quad[0]))
        return;
    const float *at[4];
    for (int i = 0; i < 4; i++)
        at[i] = net->vertices[quad[i]].at;
    // The margin keeps rounding from choosing, so that the cuts of a regular patch all run one way.
    uint32_t from = cut_quality(at, 1, normal) > cut_quality(at, 0, normal) + 0.01f;
    add_triangle(net, quad[from], quad[from + 1], quad[from + 2], normal, color);
    add_triangle(net, quad[from], quad[from + 2], quad[(from + 3) % 4], normal, color);
}

/// The triangles around a vertex, in no order.
typedef struct fan {
    uint32_t centre;
    int count;
    uint32_t corners[MOST_NEIGHBOURS];
    nf_net_triangle *triangles[MOST_NEIGHBOURS];
    uint32_t next[MOST_NEIGHBOURS], last[MOST_NEIGHBOURS]; ///< Each triangle's other vertices.
} fan;

typedef struct thinning {
    nf_net net;
    float tolerance;
    uint32_t *queue; ///< A ring, with room for each vertex once.
    uint32_t front, length;
} thinning;

/// Drops the triangles that are gone from the vertex's list. False if too many are left.
static inline bool gather(const nf_net *net, uint32_t centre, fan *around)
{
    int count = 0;
    for (uint32_t *link = &net->vertices[centre].first_corner; *link != NF_NET_NONE;) {
        nf_net_triangle *triangle = &net->triangles[*link / 4];
        uint32_t corner = *link % 4;
        if (triangle->vertices[0] == NF_NET_NONE) {
            *link = triangle->next_corners[corner];
            continue;
        }
        if (count == MOST_NEIGHBOURS)
            return false;
        around->corners[count] = *link;
        around->triangles[count] = triangle;
        around->next[count] = triangle->vertices[9 >> 2 * corner & 3];    // 1, 2, 0
        around->last[count++] = triangle->vertices[18 >> 2 * corner & 3]; // 2, 0, 1
        link = &triangle->next_corners[corner];
    }
    around->centre = centre;
    around->count = count;
    return true;
}

/// Whether the colours would be smeared over longer triangles without this vertex.
static bool holds_colors(const nf_net *net, const fan *around)
{
    for (int i = 0; i < around->count; i++)
        if (net->vertices[around->next[i]].flags & NF_VERTEX_BLENDS ||
            !nf_colors_alike(around->triangles[i]->color, around->triangles[0]->color))
            return true;
    return false;
}

static inline bool stays_in_planes(const fan *around, const float move[3], float tolerance)
{
    for (int i = 0; i < around->count; i++)
        if (!(fabsf(nf_dot_floats(around->triangles[i]->normal, move)) < tolerance))
            return false;
    return true;
}

static bool keeps_shapes(const nf_net *net, const fan *around, uint32_t target)
{
    const nf_net_vertex *vertices = net->vertices;
    for (int i = 0; i < around->count; i++) {
        if (around->next[i] == target || around->last[i] == target)
            continue;
        const float *next = vertices[around->next[i]].at, *last = vertices[around->last[i]].at;
        const float *normal = around->triangles[i]->normal;
        float after = quality(vertices[target].at, next, last, normal);
        if (after < LEAST_QUALITY &&
            after < quality(vertices[around->centre].at, next, last, normal) - 1e-5f)
            return false;
    }
    return true;
}

/// By the link condition: the two share no neighbour but the two beside their edge.
static bool stays_manifold(const nf_net *net, const fan *around, uint32_t target)
{
    fan beyond;
    if (!gather(net, target, &beyond))
        return false;
    int shared = 0, neighbours = around->count + beyond.count - 4;
    for (int i = 0; i < around->count; i++)
        for (int k = 0; k < beyond.count; k++)
            shared += around->next[i] == beyond.next[k];
    return shared == 2 && neighbours >= 3 && neighbours <= MOST_NEIGHBOURS;
}

/// `forgets` is the flags that the neighbours lose.
static void collapse(const nf_net *net, const fan *around, uint32_t target, uint32_t forgets)
{
    for (int i = 0; i < around->count; i++) {
        nf_net_triangle *triangle = around->triangles[i];
        uint32_t corner = around->corners[i];
        net->vertices[around->next[i]].flags &= ~forgets;
        if (around->next[i] == target || around->last[i] == target) {
            triangle->vertices[0] = NF_NET_NONE;
        } else {
            triangle->vertices[corner % 4] = target;
            triangle->next_corners[corner % 4] = net->vertices[target].first_corner;
            net->vertices[target].first_corner = corner;
        }
    }
    net->vertices[around->centre].flags = NF_VERTEX_IS_GONE;
}

static void enqueue(thinning *work, uint32_t vertex)
{
    uint32_t place = work->front + work->length++, room = work->net.vertex_count;
    work->queue[place < room ? place : place - room] = vertex;
}

static void wake_neighbours(thinning *work, const fan *around)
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
static int measure_edges(const thinning *work, const fan *around, float *lengths)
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
        bool may =
            (length < SPECK * SPECK) | ((fabsf(nf_dot_floats(one, move)) < work->tolerance) &
                                        (fabsf(nf_dot_floats(other, move)) < work->tolerance));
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
    fan around;
    float lengths[MOST_NEIGHBOURS];
    if (!gather(net, index, &around) || around.count < 3)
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
                   stays_manifold(net, &around, target)) {
            // A short slide on a smooth part leaves the neighbours' normals as good as they were.
            bool is_slight = length < 1 && vertex->flags & NF_VERTEX_IS_SHADED;
            collapse(net, &around, target, is_slight ? 0 : NF_VERTEX_IS_SHADED);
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
        if (host && turn % RUN == 0 && !nf_host_continues(host, scratch->error))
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

/// How far the surface would move, or infinity if a triangle would newly face inwards or this one
/// would go on doing so.
static float unfolding_cost(const nf_net *net, const fan *around, uint32_t target,
                            const nf_net_triangle *folded)
{
    const float *from = net->vertices[around->centre].at, *to = net->vertices[target].at;
    float move[3], cost = 0;
    nf_subtract_floats(to, from, move);
    for (int i = 0; i < around->count; i++) {
        const float *next = net->vertices[around->next[i]].at;
        const float *last = net->vertices[around->last[i]].at;
        const float *normal = around->triangles[i]->normal;
        if (around->next[i] != target && around->last[i] != target &&
            quality(to, next, last, normal) < FOLDED &&
            (around->triangles[i] == folded || quality(from, next, last, normal) >= FOLDED))
            return INFINITY;
        float height = fabsf(nf_dot_floats(normal, move));
        cost = height > cost ? height : cost;
    }
    return cost;
}

static void unfold(const nf_net *net, const nf_net_triangle *folded)
{
    fan fans[3], *best = NULL;
    uint32_t target = 0;
    float least = MOST_UNFOLDING;
    for (fan *around = fans; around < fans + 3; around++) {
        if (!gather(net, folded->vertices[around - fans], around))
            continue;
        for (int i = 0; i < around->count; i++) {
            float cost = unfolding_cost(net, around, around->next[i], folded);
            if (cost < least && stays_manifold(net, around, around->next[i])) {
                least = cost;
                best = around;
                target = around->next[i];
            }
        }
    }
    if (best)
        collapse(net, best, target, NF_VERTEX_IS_SHADED);
}

static bool is_folded(const nf_net *net, const nf_net_triangle *triangle)
{
    const uint32_t *at = triangle->vertices;
    return at[0] != NF_NET_NONE && quality(net->vertices[at[0]].at, net->vertices[at[1]].at,
                                           net->vertices[at[2]].at, triangle->normal) < FOLDED;
}

static bool find_folds(void *data, size_t index, nf_list *found, nf_arena *scratch)
{
    (void)scratch;
    const nf_net *net = data;
    for (size_t i = index * RUN; i < nf_min_size((index + 1) * RUN, net->triangle_count); i++)
        if (is_folded(net, &net->triangles[i]))
            NF_PUSH(found, &(uint32_t){(uint32_t)i});
    return true;
}

bool nf_net_unfold(nf_net *net, const nf_host *host, nf_arena *scratch)
{
    nf_list folds = NF_LIST(uint32_t, scratch);
    if (!nf_parallel_collect(host, nf_groups(net->triangle_count, RUN), find_folds, net, &folds))
        return false;
    // Undoing one fold can make way for undoing the next.
    for (size_t turn = 0; turn < 2 * folds.count; turn++) {
        const nf_net_triangle *triangle =
            &net->triangles[((const uint32_t *)folds.items)[turn % folds.count]];
        if (turn % RUN == 0 && !nf_host_continues(host, scratch->error))
            return false;
        if (is_folded(net, triangle))
            unfold(net, triangle);
    }
    return true;
}
