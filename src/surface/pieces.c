#include "surface/pieces.h"

#include "base/error.h"

#include <stdatomic.h>

static size_t block_index(const nf_surface_pieces *pieces, const int block[3])
{
    return ((size_t)block[2] * pieces->counts[1] + block[1]) * pieces->counts[0] + block[0];
}

/// False if all the bricks that hold the block's samples are empty, or all are full.
static bool may_hold_surface(const nf_signs *signs, const int block[3])
{
    const nf_sign_brick *own = nf_signs_brick(signs, block[0], block[1], block[2]);
    for (int i = 1; i < 8; i++)
        if (nf_signs_brick(signs, block[0] - i % 2, block[1] - i / 2 % 2, block[2] - i / 4) != own)
            return true;
    return own && own != signs->full;
}

static bool list_pieces(nf_surface_pieces *pieces)
{
    const nf_signs *signs = pieces->signs;
    int *counts = pieces->counts, at[3];
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = signs->layout.size[axis] / NF_SIGN_SIDE + 1;
    pieces->numbers = nf_arena_take(&pieces->store, nf_product(counts), sizeof(uint32_t));
    if (!pieces->numbers)
        return false;
    nf_list items = NF_LIST(nf_surface_piece, &pieces->store);
    for (at[2] = 0; at[2] < counts[2]; at[2]++) {
        for (at[1] = 0; at[1] < counts[1]; at[1]++) {
            for (at[0] = 0; at[0] < counts[0]; at[0]++) {
                pieces->numbers[block_index(pieces, at)] = (uint32_t)items.count;
                if (may_hold_surface(signs, at))
                    NF_PUSH(&items, &(nf_surface_piece){.block = {at[0], at[1], at[2]}});
            }
        }
    }
    pieces->items = items.items;
    pieces->count = items.count;
    return !items.failed;
}

typedef struct building {
    nf_surface_pieces *pieces;
    atomic_size_t triangles; ///< So far.
} building;

static bool build_piece(void *data, size_t index, nf_arena *scratch)
{
    building *work = data;
    nf_surface_piece *piece = &work->pieces->items[index];
    if (!nf_piece_build(work->pieces, piece, scratch))
        return false;
    size_t own = piece->net.triangle_count + 2 * (size_t)piece->seam_count;
    return atomic_fetch_add(&work->triangles, own) + own <= NF_MAX_EXTRACTED_TRIANGLES ||
           NF_FAIL(scratch->error, NF_ERROR_LIMIT,
                   "the surface has more than the limit of %d triangles; use a lower resolution",
                   NF_MAX_EXTRACTED_TRIANGLES);
}

bool nf_pieces_find(nf_surface_pieces *pieces, const nf_signs *signs,
                    const nf_extract_options *options, nf_stage stage, nf_error *error)
{
    const nf_host *host = &options->grid.host;
    *pieces = (nf_surface_pieces){.signs = signs,
                                  .tolerance = (float)options->tolerance,
                                  .store = {.allocator = host->allocator, .error = error},
                                  .nets.allocator = host->allocator,
                                  .seams.allocator = host->allocator};
    nf_find_cell_loops(pieces->patterns);
    building work = {.pieces = pieces};
    if (!list_pieces(pieces) ||
        !nf_parallel_for(host, stage, pieces->count, build_piece, &work, error))
        return false;
    for (size_t i = 0; i < pieces->count; i++) {
        nf_surface_piece *piece = &pieces->items[i];
        piece->first_vertex = pieces->vertex_count;
        piece->first_triangle = pieces->triangle_count;
        pieces->vertex_count += piece->net.vertex_count;
        pieces->triangle_count += piece->net.triangle_count;
        pieces->seam_count += piece->seam_count;
    }
    return true;
}

void nf_pieces_clear(nf_surface_pieces *pieces)
{
    nf_pool_release(&pieces->nets, 0);
    nf_pool_release(&pieces->seams, 0);
    nf_arena_clear(&pieces->store);
}

uint32_t nf_seam_vertex(const nf_surface_pieces *pieces, const nf_surface_piece *piece,
                        const nf_crossing *seam, int place)
{
    int edge = 4 * seam->axis + place, block[3], cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int at = seam->start[axis] - (nf_edge_corner(edge) >> axis & 1);
        block[axis] = piece->block[axis] + at / NF_SIGN_SIDE;
        cell = cell * NF_SIGN_SIDE + at % NF_SIGN_SIDE;
    }
    const nf_surface_piece *owner = &pieces->items[pieces->numbers[block_index(pieces, block)]];
    const nf_shared_vertex *found = owner->shared;
    for (uint32_t count = owner->shared_count; count > 1; count -= count / 2)
        found += found[count / 2 - 1].cell < cell ? count / 2 : 0;
    while (!(found->edges >> edge & 1))
        found++;
    return owner->first_vertex + found->vertex;
}

typedef struct joining {
    nf_surface_pieces *pieces;
    nf_net net;
    size_t first; ///< The piece that is item 0.
} joining;

/// Moves a piece's own net into the whole, and finds its seams' vertices.
static bool move_piece(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const joining *work = data;
    nf_surface_piece *piece = &work->pieces->items[work->first + index];
    for (uint32_t i = 0; i < piece->net.vertex_count; i++) {
        nf_net_vertex vertex = piece->net.vertices[i];
        vertex.flags |= vertex.flags & NF_VERTEX_WAITS ? NF_VERTEX_IS_DUE : 0;
        vertex.flags &= ~(uint32_t)(NF_VERTEX_IS_SHARED | NF_VERTEX_RESTS);
        vertex.first_corner = NF_NET_NONE;
        work->net.vertices[piece->first_vertex + i] = vertex;
    }
    for (uint32_t i = 0; i < piece->net.triangle_count; i++) {
        nf_net_triangle *triangle = &work->net.triangles[piece->first_triangle + i];
        *triangle = piece->net.triangles[i];
        for (int corner = 0; corner < 3; corner++)
            triangle->vertices[corner] += piece->first_vertex;
        nf_net_link(&work->net, piece->first_triangle + i);
    }
    for (uint32_t i = 0; i < piece->seam_count; i++)
        for (int place = 0; place < 4; place++)
            piece->seams[i].vertices[place] =
                nf_seam_vertex(work->pieces, piece, &piece->seams[i], place);
    return true;
}

/// In waves from the last, each freed as it goes, so that the surface is never held twice.
static bool move_pieces(nf_surface_pieces *pieces, const nf_net *net, const nf_host *host,
                        nf_error *error)
{
    enum { WAVE = 512 };
    for (joining work = {pieces, *net, pieces->count}; work.first > 0;) {
        size_t count = nf_min_size(work.first, WAVE);
        work.first -= count;
        if (!nf_parallel_for(host, NF_UNREPORTED, count, move_piece, &work, error))
            return false;
        nf_pool_release(&pieces->nets, work.first);
    }
    return true;
}

bool nf_pieces_join(nf_surface_pieces *pieces, nf_net *net, const nf_host *host, nf_arena *store)
{
    *net = (nf_net){.vertex_count = pieces->vertex_count, .triangle_count = pieces->triangle_count};
    net->vertices = nf_arena_take(store, net->vertex_count, sizeof *net->vertices);
    net->triangles = nf_arena_take(store, net->triangle_count + 2 * (size_t)pieces->seam_count,
                                   sizeof *net->triangles);
    if (!net->vertices || !net->triangles || !move_pieces(pieces, net, host, store->error))
        return false;
    for (size_t i = 0; i < pieces->count; i++) {
        const nf_surface_piece *piece = &pieces->items[i];
        for (uint32_t k = 0; k < piece->seam_count; k++) {
            const nf_crossing *seam = &piece->seams[k];
            uint32_t quad[4];
            nf_crossing_quad(seam, quad);
            nf_net_add_quad(net, quad, seam->normal, seam->color);
        }
    }
    return true;
}
