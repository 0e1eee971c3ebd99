// The triangles around a vertex, in runs from one sharp edge to the next.
#ifndef NF_SURFACE_SECTORS_H
#define NF_SURFACE_SECTORS_H

#include "base/geometry.h"
#include "surface/fan.h"

typedef struct nf_sectors {
    int count;
    uint32_t corners[NF_MOST_NEIGHBOURS]; ///< Anticlockwise, if there are several sectors.
    int starts[NF_MOST_NEIGHBOURS + 1];   ///< Each sector's first corner, and then the end.
} nf_sectors;

/// Unless it `splits`, there is one sector.
void nf_find_sectors(const nf_net *net, uint32_t vertex, bool splits, nf_sectors *found);

/// The corner of the same triangle that is `turns` further anticlockwise.
static inline uint32_t nf_corner_after(uint32_t corner, uint32_t turns)
{
    return corner / 4 * 4 + (corner % 4 + turns) % 3;
}

static inline uint32_t nf_corner_vertex(const nf_net *net, uint32_t corner)
{
    return net->triangles[corner / 4].vertices[corner % 4];
}

/// The direction from the vertex into the middle of one of several sectors, which has this normal.
nf_point nf_into_sector(const nf_net *net, const nf_sectors *all, int sector, nf_point normal);

#endif
