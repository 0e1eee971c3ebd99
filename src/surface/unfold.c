// Getting rid of triangles that face inwards.
#include "base/list.h"
#include "base/vector.h"
#include "surface/crossings.h"
#include "surface/fan.h"

enum { RUN = 1 << 16 }; // Triangles in a share of work, or between two polls of the host.

/// A triangle of less quality faces inwards, or has no area to speak of.
#define FOLDED 1e-5f

/// In cells: how far the surface may move to be rid of a triangle that faces inwards.
#define MOST_UNFOLDING 0.4f

/// In cubic cells.
#define LARGEST_CRUMB 0.01

/// How far the surface would move, or infinity if a triangle would newly face inwards or this one
/// would go on doing so.
static float unfolding_cost(const nf_net *net, const nf_fan *around, uint32_t target,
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
            nf_quality(to, next, last, normal) < FOLDED &&
            (around->triangles[i] == folded || nf_quality(from, next, last, normal) >= FOLDED))
            return INFINITY;
        float height = fabsf(nf_dot_floats(normal, move));
        cost = height > cost ? height : cost;
    }
    return cost;
}

/// A sharp tip may hold a sample that no other inside is next to. The island around that has by now
/// shrunk to a flat tetrahedron, which this removes. Returns whether the triangle was part of one.
static bool remove_crumb(const nf_net *net, const nf_net_triangle *triangle)
{
    nf_fan tip, other;
    if (!nf_fan_gather(net, triangle->vertices[0], &tip) || tip.count != 3 ||
        !nf_fan_gather(net, tip.next[0], &other) || other.count != 3)
        return false;
    nf_point sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = nf_minus(NF_POINT(net->vertices[tip.next[i]].at),
                            NF_POINT(net->vertices[tip.centre].at));
    if (fabs(nf_dot(sides[0], nf_cross(sides[1], sides[2]))) / 6 > LARGEST_CRUMB)
        return false;
    for (int i = 0; i < 3; i++) {
        tip.triangles[i]->vertices[0] = other.triangles[i]->vertices[0] = NF_NET_NONE;
        net->vertices[tip.next[i]].flags = NF_VERTEX_IS_GONE;
    }
    net->vertices[tip.centre].flags = NF_VERTEX_IS_GONE;
    return true;
}

static void unfold(const nf_net *net, const nf_net_triangle *folded)
{
    nf_fan fans[3], *best = NULL;
    uint32_t target = 0;
    float least = MOST_UNFOLDING;
    for (nf_fan *around = fans; around < fans + 3; around++) {
        if (!nf_fan_gather(net, folded->vertices[around - fans], around))
            continue;
        for (int i = 0; i < around->count; i++) {
            float cost = unfolding_cost(net, around, around->next[i], folded);
            if (cost < least && nf_fan_may_collapse(net, around, around->next[i])) {
                least = cost;
                best = around;
                target = around->next[i];
            }
        }
    }
    if (best)
        nf_fan_collapse(net, best, target, NF_VERTEX_IS_SHADED);
}

static bool is_folded(const nf_net *net, const nf_net_triangle *triangle)
{
    const uint32_t *at = triangle->vertices;
    return at[0] != NF_NET_NONE && nf_quality(net->vertices[at[0]].at, net->vertices[at[1]].at,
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
        if (is_folded(net, triangle) && !remove_crumb(net, triangle))
            unfold(net, triangle);
    }
    return true;
}
