// The loops in which the surface cuts a cell. Each gets one vertex, as in Nielson's dual marching
// cubes, and that makes the mesh manifold.
//
// Corner c is at (c & 1, c >> 1 & 1, c >> 2), and a pattern has a bit for each corner inside.
// Edge 4 * axis + place runs along that axis; bits 0 and 1 of its place are its coordinates along
// the next axis and the one after. Face 2 * axis + end is across that axis.
#ifndef NF_SURFACE_LOOPS_H
#define NF_SURFACE_LOOPS_H

#include <nearfield/base.h>

enum { NF_CELL_EDGES = 12, NF_MOST_LOOPS = 4, NF_NO_FACE = -1 };

typedef struct nf_cell_loops {
    /// A bit for each edge of each loop, then zeros. Inside corners are joined across a face.
    uint16_t joined[NF_MOST_LOOPS];
    /// A face that one loop crosses twice. If the next cell's does too, four triangles would share
    /// the edge between their vertices, so both cells take `parted` for their loops.
    int tunnel;
    uint16_t parted[NF_MOST_LOOPS];
} nf_cell_loops;

void nf_find_cell_loops(nf_cell_loops patterns[256]);

/// The corner at an edge's lower end.
static inline int nf_edge_corner(int edge)
{
    static const uint8_t corners[NF_CELL_EDGES] = {0, 2, 4, 6, 0, 4, 1, 5, 0, 1, 2, 3};
    return corners[edge];
}

#endif
