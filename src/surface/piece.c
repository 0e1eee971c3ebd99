// One block's share of the surface.
#include "surface/fit.h"
#include "surface/pieces.h"
#include "surface/walls.h"

typedef struct building {
    nf_cell_block block;
    nf_crossings crossings;
    nf_net net;
    nf_list shared;
} building;

static void read_rows(nf_cell_block *block, const int at[3])
{
    bool is_flat = block->dimension == 2;
    for (int z = 0; z < (is_flat ? 2 : NF_BLOCK_SAMPLES); z++) {
        int brick_z = is_flat ? 0 : at[2] - (z == 0);
        int row_z = is_flat ? 0 : (z + NF_SIGN_SIDE - 1) % NF_SIGN_SIDE;
        const nf_sign_brick *before = NULL, *own = NULL;
        for (int y = 0; y < NF_BLOCK_SAMPLES; y++) {
            if (y < 2) {
                before = nf_signs_brick(block->signs, at[0] - 1, at[1] - 1 + y, brick_z);
                own = nf_signs_brick(block->signs, at[0], at[1] - 1 + y, brick_z);
            }
            int row_y = (y + NF_SIGN_SIDE - 1) % NF_SIGN_SIDE;
            block->rows[z][y] = (own ? (uint64_t)own->rows[row_z][row_y] << 1 : 0) |
                                (before ? before->rows[row_z][row_y] >> (NF_SIGN_SIDE - 1) : 0);
        }
    }
}

static bool restrict_field(nf_cell_block *block, nf_arena *scratch)
{
    double reach = nf_vertex_reach(block->dimension) + 0.1, far = NF_SIGN_SIDE + reach;
    nf_box box = NF_EMPTY_BOX;
    nf_box_include(&box, nf_cell_block_place(block, (nf_point){{-reach, -reach, -reach}}));
    nf_box_include(&box, nf_cell_block_place(block, (nf_point){{far, far, far}}));
    nf_need need = {INFINITY, NF_FIELD_TOLERANCE * nf_layout_cell(&block->signs->layout)};
    block->field = nf_field_restrict(block->signs->field, &box, need, scratch);
    const nf_field *true_field = block->signs->true_field;
    block->true_field = true_field ? nf_field_restrict(true_field, &box, need, scratch) : NULL;
    return block->field && (block->true_field || !true_field);
}

/// Of the blocks that hold a seam, the lowest keeps it.
static bool keeps_seam(const nf_cell_block *block, const nf_crossing *crossing)
{
    for (int axis = 0; axis < block->dimension; axis++)
        if (axis != crossing->axis && crossing->start[axis] == 0)
            return false;
    return true;
}

/// Leaves only the seams that the block keeps among its crossings.
static bool add_triangles(building *work, nf_arena *scratch)
{
    nf_net *net = &work->net;
    net->triangles = nf_arena_take(scratch, 2 * work->crossings.count, sizeof *net->triangles);
    if (!net->triangles)
        return false;
    size_t seams = 0;
    for (size_t i = 0; i < work->crossings.count; i++) {
        const nf_crossing *crossing = &work->crossings.items[i];
        if (!crossing->is_seam) {
            uint32_t quad[4];
            nf_crossing_quad(crossing, quad);
            nf_net_add_quad(net, quad, crossing->normal, crossing->color);
        } else if (keeps_seam(&work->block, crossing)) {
            work->crossings.items[seams++] = *crossing;
        }
    }
    work->crossings.count = seams;
    return true;
}

/// Copies what is left out of scratch memory.
static bool keep(const building *work, nf_surface_piece *piece, nf_surface_pieces *all,
                 nf_arena *scratch)
{
    const nf_net *net = &work->net;
    uint32_t *numbers = nf_arena_take(scratch, net->vertex_count, sizeof *numbers), left = 0;
    if (!numbers)
        return false;
    for (uint32_t i = 0; i < net->vertex_count; i++) {
        numbers[i] = left;
        left += !(net->vertices[i].flags & NF_VERTEX_IS_GONE);
    }
    size_t triangles = net->triangle_count - 2 * (size_t)(net->vertex_count - left);
    nf_net *kept = &piece->net;
    size_t owner = (size_t)(piece - all->items);
    kept->vertices = nf_pool_take(&all->nets, owner, left, sizeof *kept->vertices, scratch->error);
    kept->triangles =
        nf_pool_take(&all->nets, owner, triangles, sizeof *kept->triangles, scratch->error);
    piece->seams = nf_pool_take(&all->seams, owner, work->crossings.count, sizeof *piece->seams,
                                scratch->error);
    piece->shared =
        nf_pool_take(&all->seams, owner, work->shared.count, sizeof *piece->shared, scratch->error);
    if (!kept->vertices || !kept->triangles || !piece->seams || !piece->shared)
        return false;

    for (uint32_t i = 0; i < net->vertex_count; i++)
        if (!(net->vertices[i].flags & NF_VERTEX_IS_GONE))
            kept->vertices[kept->vertex_count++] = net->vertices[i];
    for (uint32_t i = 0; i < net->triangle_count; i++) {
        if (net->triangles[i].vertices[0] == NF_NET_NONE)
            continue;
        nf_net_triangle *triangle = &kept->triangles[kept->triangle_count++];
        *triangle = net->triangles[i];
        for (int corner = 0; corner < 3; corner++)
            triangle->vertices[corner] = numbers[net->triangles[i].vertices[corner]];
    }
    piece->seam_count = (uint32_t)work->crossings.count;
    memcpy(piece->seams, work->crossings.items, piece->seam_count * sizeof *piece->seams);
    for (; piece->shared_count < work->shared.count; piece->shared_count++) {
        nf_shared_vertex shared = ((nf_shared_vertex *)work->shared.items)[piece->shared_count];
        shared.vertex = numbers[shared.vertex];
        piece->shared[piece->shared_count] = shared;
    }
    return true;
}

bool nf_piece_build(nf_surface_pieces *pieces, nf_surface_piece *piece, nf_arena *scratch)
{
    building work = {
        .block = {.signs = pieces->signs, .dimension = pieces->signs->field->dimension},
        .shared = NF_LIST(nf_shared_vertex, scratch)};
    for (int axis = 0; axis < work.block.dimension; axis++)
        work.block.first[axis] = piece->block[axis] * NF_SIGN_SIDE - 1;
    read_rows(&work.block, piece->block);
    if (!nf_list_crossings(&work.block, &work.crossings, scratch))
        return false;
    return work.crossings.count == 0 ||
           (restrict_field(&work.block, scratch) &&
            nf_locate_crossings(&work.block, work.crossings, scratch) &&
            nf_place_vertices(pieces, &work.block, work.crossings, &work.net, &work.shared) &&
            (!work.block.true_field || nf_restore_walls(&work.block, &work.net, scratch)) &&
            add_triangles(&work, scratch) &&
            nf_net_thin(&work.net, pieces->tolerance, NULL, scratch) &&
            keep(&work, piece, pieces, scratch));
}
