#include "surface/sectors.h"

#include "base/vector.h"
#include "surface/crossings.h"

#include <string.h>

/// Normals with a lesser cosine between them, about 35 degrees, are on two sides of a sharp edge.
#define SAME_SIDE 0.82f

/// Numbers the corners so that those with like normals match. Returns how many numbers it used.
static int find_sides(const nf_net *net, const uint32_t *corners, int count, int *sides)
{
    const float *leaders[NF_MOST_NEIGHBOURS];
    int used = 0;
    for (int i = 0; i < count; i++) {
        const float *normal = net->triangles[corners[i] / 4].normal;
        sides[i] = 0;
        while (sides[i] < used && !(nf_dot_floats(leaders[sides[i]], normal) > SAME_SIDE))
            sides[i]++;
        if (sides[i] == used)
            leaders[used++] = normal;
    }
    return used;
}

/// The index of the corner that is next anticlockwise.
static int follower(const nf_net *net, const uint32_t *corners, int count, int index)
{
    uint32_t shared = nf_corner_vertex(net, nf_corner_after(corners[index], 2));
    int found = 0;
    while (found + 1 < count && nf_corner_vertex(net, nf_corner_after(corners[found], 1)) != shared)
        found++;
    return found;
}

static void split(const nf_net *net, int count, const int *sides, nf_sectors *found)
{
    uint32_t corners[NF_MOST_NEIGHBOURS];
    memcpy(corners, found->corners, sizeof corners);
    int at = 0;
    for (int i = 0; i < count && sides[at] == sides[0]; i++)
        at = follower(net, corners, count, at);
    found->count = 0;
    for (int i = 0, side = -1; i < count; i++, at = follower(net, corners, count, at)) {
        if (sides[at] != side)
            found->starts[found->count++] = i;
        side = sides[at];
        found->corners[i] = corners[at];
    }
}

void nf_find_sectors(const nf_net *net, uint32_t vertex, bool splits, nf_sectors *found)
{
    int count = 0, sides[NF_MOST_NEIGHBOURS];
    for (uint32_t at = net->vertices[vertex].first_corner;
         at != NF_NET_NONE && count < NF_MOST_NEIGHBOURS; at = *nf_net_next(net, at))
        if (net->triangles[at / 4].vertices[0] != NF_NET_NONE)
            found->corners[count++] = at;
    found->count = 1;
    found->starts[0] = 0;
    if (splits && find_sides(net, found->corners, count, sides) > 1)
        split(net, count, sides, found);
    found->starts[found->count] = count;
}

/// From the corner's vertex to the one `turns` further on.
static nf_point edge_direction(const nf_net *net, uint32_t corner, uint32_t turns)
{
    const float *from = net->vertices[nf_corner_vertex(net, corner)].at;
    const float *to = net->vertices[nf_corner_vertex(net, nf_corner_after(corner, turns))].at;
    return nf_unit(nf_minus(NF_POINT(to), NF_POINT(from)));
}

nf_point nf_into_sector(const nf_net *net, const nf_sectors *all, int sector, nf_point normal)
{
    // The chord between the sector's two edges, turned a quarter. That holds past 180 degrees too.
    nf_point first = edge_direction(net, all->corners[all->starts[sector]], 1);
    nf_point last = edge_direction(net, all->corners[all->starts[sector + 1] - 1], 2);
    return nf_unit(nf_cross(normal, nf_minus(first, last)));
}
