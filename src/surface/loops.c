#include "surface/loops.h"

enum { FACES = 6 };

/// Sets of edges, a bit for each.
typedef struct cube {
    unsigned at_corner[8], on_face[FACES];
} cube;

static cube make_cube(void)
{
    cube edges = {0};
    for (int edge = 0; edge < NF_CELL_EDGES; edge++) {
        int corner = nf_edge_corner(edge);
        edges.at_corner[corner] |= 1u << edge;
        edges.at_corner[corner | 1 << edge / 4] |= 1u << edge;
        for (int axis = 0; axis < 3; axis++)
            if (axis != edge / 4)
                edges.on_face[2 * axis + (corner >> axis & 1)] |= 1u << edge;
    }
    return edges;
}

/// Lists the pairs of crossed edges that the surface links across faces. On a face with four, it
/// cuts off the corners that are in `cut_off`. Returns how many.
static int find_links(const cube *edges, unsigned crossed, unsigned cut_off, unsigned *links)
{
    int count = 0;
    for (int face = 0; face < FACES; face++) {
        unsigned own = crossed & edges->on_face[face];
        if (own && own != edges->on_face[face])
            links[count++] = own;
        for (int corner = 0; own == edges->on_face[face] && corner < 8; corner++)
            if (cut_off >> corner & 1 && (corner >> face / 2 & 1) == face % 2)
                links[count++] = own & edges->at_corner[corner];
    }
    return count;
}

static void find_loops(const cube *edges, unsigned crossed, unsigned cut_off, uint16_t *loops)
{
    unsigned links[NF_CELL_EDGES];
    int count = find_links(edges, crossed, cut_off, links);
    while (crossed) {
        unsigned loop = crossed & -crossed;
        for (unsigned before = 0; loop != before;) {
            before = loop;
            for (int i = 0; i < count; i++)
                loop |= links[i] & loop ? links[i] : 0;
        }
        *loops++ = (uint16_t)loop;
        crossed &= ~loop;
    }
}

void nf_find_cell_loops(nf_cell_loops patterns[256])
{
    cube edges = make_cube();
    for (unsigned pattern = 0; pattern < 256; pattern++) {
        nf_cell_loops *cell = &patterns[pattern];
        *cell = (nf_cell_loops){.tunnel = NF_NO_FACE};
        unsigned crossed = 0;
        for (int corner = 0; corner < 8; corner++)
            crossed ^= pattern >> corner & 1 ? edges.at_corner[corner] : 0;
        find_loops(&edges, crossed, ~pattern, cell->joined);
        for (int face = 0; face < FACES; face++)
            for (int i = 0; i < NF_MOST_LOOPS; i++)
                if ((cell->joined[i] & edges.on_face[face]) == edges.on_face[face])
                    cell->tunnel = face;
        if (cell->tunnel != NF_NO_FACE)
            find_loops(&edges, crossed, pattern, cell->parted);
    }
}
