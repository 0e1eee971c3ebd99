// The triangles around a vertex, and collapsing it onto a neighbour.
#ifndef NF_SURFACE_FAN_H
#define NF_SURFACE_FAN_H

#include "surface/net.h"

/// Larger fans make slivers, and slow everything that meets them. No vertex starts with more:
/// a loop has at most 12 edges, of two triangles each.
enum { NF_MOST_NEIGHBOURS = 24 };

/// In no order.
typedef struct nf_fan {
    uint32_t centre;
    int count;
    uint32_t corners[NF_MOST_NEIGHBOURS];
    nf_net_triangle *triangles[NF_MOST_NEIGHBOURS];
    uint32_t next[NF_MOST_NEIGHBOURS],
        last[NF_MOST_NEIGHBOURS]; ///< Each triangle's other vertices.
} nf_fan;

/// Drops the triangles that are gone from the vertex's list. False if too many are left.
static inline bool nf_fan_gather(const nf_net *net, uint32_t centre, nf_fan *around)
{
    int count = 0;
    for (uint32_t *link = &net->vertices[centre].first_corner; *link != NF_NET_NONE;) {
        nf_net_triangle *triangle = &net->triangles[*link / 4];
        uint32_t corner = *link % 4;
        if (triangle->vertices[0] == NF_NET_NONE) {
            *link = triangle->next_corners[corner];
            continue;
        }
        if (count == NF_MOST_NEIGHBOURS)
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

/// By the link condition: the two share no neighbour but the two beside their edge.
static inline bool nf_fan_may_collapse(const nf_net *net, const nf_fan *around, uint32_t target)
{
    nf_fan beyond;
    if (!nf_fan_gather(net, target, &beyond))
        return false;
    int shared = 0, neighbours = around->count + beyond.count - 4;
    for (int i = 0; i < around->count; i++)
        for (int k = 0; k < beyond.count; k++)
            shared += around->next[i] == beyond.next[k];
    return shared == 2 && neighbours >= 3 && neighbours <= NF_MOST_NEIGHBOURS;
}

/// `forgets` is the flags that the neighbours lose.
static inline void nf_fan_collapse(const nf_net *net, const nf_fan *around, uint32_t target,
                                   uint32_t forgets)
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

#endif
