// The surface, a block of cells at a time. Each crossed edge joins the vertices of the cells around
// it. Where those are in several blocks it is a seam, and is left for whoever joins the pieces.
#ifndef NF_SURFACE_PIECES_H
#define NF_SURFACE_PIECES_H

#include "base/list.h"
#include "surface/crossings.h"
#include "surface/loops.h"
#include "surface/net.h"
#include "surface/pool.h"

/// How a seam finds a shared vertex.
typedef struct nf_shared_vertex {
    uint16_t cell;  ///< Its index in the block, with x running fastest.
    uint16_t edges; ///< Those of its loop.
    uint32_t vertex;
} nf_shared_vertex;

/// In 2D every crossing is a seam, and there are no triangles.
typedef struct nf_surface_piece {
    int block[3];
    nf_net net;                            ///< Thinned, and not linked.
    uint32_t first_vertex, first_triangle; ///< Counted through all the pieces.
    nf_crossing *seams;
    nf_shared_vertex *shared; ///< In the order of their cells.
    uint32_t seam_count, shared_count;
} nf_surface_piece;

typedef struct nf_surface_pieces {
    const nf_signs *signs;
    float tolerance;
    nf_cell_loops patterns[256];
    int counts[3];     ///< Of blocks.
    uint32_t *numbers; ///< For each block that may hold some surface, its piece.
    nf_surface_piece *items;
    size_t count;
    uint32_t vertex_count, triangle_count, seam_count;
    nf_arena store;
    nf_pool nets, seams; ///< Hold what the pieces point to. Each piece owns by its index.
} nf_surface_pieces;

/// Clear `pieces` afterwards, even on failure.
bool nf_pieces_find(nf_surface_pieces *pieces, const nf_signs *signs,
                    const nf_extract_options *options, nf_stage stage, nf_error *error);
void nf_pieces_clear(nf_surface_pieces *pieces);

/// Fills in a piece that has only its `block`.
bool nf_piece_build(nf_surface_pieces *pieces, nf_surface_piece *piece, nf_arena *scratch);

/// Starts a net with the vertices of a block's located crossings, in the arena of `shared`, which
/// gets those on seams.
bool nf_place_vertices(const nf_surface_pieces *pieces, const nf_cell_block *block,
                       nf_crossings crossings, nf_net *net, nf_list *shared);

/// The vertex, counted through all the pieces, of the cell in which a seam has this place.
uint32_t nf_seam_vertex(const nf_surface_pieces *pieces, const nf_surface_piece *piece,
                        const nf_crossing *seam, int place);

/// A crossing's vertices, anticlockwise from outside.
static inline void nf_crossing_quad(const nf_crossing *crossing, uint32_t quad[4])
{
    quad[0] = crossing->vertices[0];
    quad[1] = crossing->vertices[crossing->rises ? 1 : 2];
    quad[2] = crossing->vertices[3];
    quad[3] = crossing->vertices[crossing->rises ? 2 : 1];
}

/// Makes one linked net in `store` of 3D pieces, whose own nets are freed.
bool nf_pieces_join(nf_surface_pieces *pieces, nf_net *net, const nf_host *host, nf_arena *store);

#endif
