// One block's share of the surface.
#include "base/list.h"
#include "mesh/vector.h"
#include "surface/colors.h"
#include "surface/fit.h"
#include "surface/pieces.h"

/// In cells: the error allowed in the field, and in a vertex that has left its cell.
#define TOLERANCE 0.001
#define STRAY_TOLERANCE 0.1

/// The edges of a cell's lower face, which are all that a 2D cell has.
enum { FLAT_EDGES = 0x53 };

typedef struct stray {
    uint32_t vertex;
    nf_point fallback;
} stray;

typedef struct building {
    const nf_surface_pieces *pieces;
    nf_cell_block block;
    nf_crossings crossings;
    uint32_t *by_edge; ///< The index of each crossing: see edge_key.
    int edge_keys[NF_CELL_EDGES];
    nf_net net;
    nf_list shared, strays;
} building;

static int edge_key(int x, int y, int z, int axis)
{
    return ((z * NF_BLOCK_SAMPLES + y) * NF_BLOCK_SAMPLES + x) * 3 + axis;
}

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
    nf_need need = {INFINITY, TOLERANCE * nf_layout_cell(&block->signs->layout)};
    block->field = nf_field_restrict(block->signs->field, &box, need, scratch);
    return block->field != NULL;
}

static const uint16_t *loops_of(const building *work, const int cell[3], unsigned pattern)
{
    const nf_cell_loops *loops = &work->pieces->patterns[pattern];
    if (loops->tunnel == NF_NO_FACE)
        return loops->joined;
    int at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = work->block.first[axis] + cell[axis];
    at[loops->tunnel / 2] += loops->tunnel % 2 ? 1 : -1;
    unsigned beyond = 0;
    for (int i = 0; i < 8; i++)
        if (nf_signs_inside(work->block.signs, at[0] + i % 2, at[1] + i / 2 % 2, at[2] + i / 4))
            beyond |= 1u << i;
    return work->pieces->patterns[beyond].tunnel == (loops->tunnel ^ 1) ? loops->parted
                                                                        : loops->joined;
}

/// Whether the edge lies in a face of the block, so that other blocks have cells around it.
static bool is_seam(const nf_cell_block *block, const nf_crossing *crossing)
{
    bool found = block->dimension == 2;
    for (int axis = 0; axis < 3; axis++)
        found |= (axis != crossing->axis) & (crossing->start[axis] % NF_SIGN_SIDE == 0);
    return found;
}

/// Of the blocks that hold a seam, the lowest keeps it.
static bool keeps_seam(const nf_cell_block *block, const nf_crossing *crossing)
{
    for (int axis = 0; axis < block->dimension; axis++)
        if (axis != crossing->axis && crossing->start[axis] == 0)
            return false;
    return true;
}

static bool blends(const nf_crossing *const *loop, int count)
{
    for (int i = 1; i < count; i++)
        for (int k = 0; k < i; k++)
            if (!nf_colors_alike(loop[i]->color, loop[k]->color))
                return true;
    return false;
}

/// Takes local coordinates.
static void move_vertex(const building *work, uint32_t vertex, nf_point point)
{
    const nf_box *walls = &work->block.signs->walls;
    for (int axis = 0; axis < 3; axis++)
        work->net.vertices[vertex].at[axis] = (float)nf_clamp(
            point.at[axis] + work->block.first[axis], walls->min[axis], walls->max[axis]);
}

static void add_vertex(building *work, const int cell[3], unsigned edges)
{
    const nf_crossing *loop[NF_CELL_EDGES];
    const uint32_t *by_edge = work->by_edge + edge_key(cell[0], cell[1], cell[2], 0);
    uint32_t vertex = work->net.vertex_count++, flags = NF_VERTEX_IS_DUE;
    int count = 0;
    for (unsigned left = edges; left; left &= left - 1) {
        int edge = __builtin_ctz(left);
        nf_crossing *crossing = &work->crossings.items[by_edge[work->edge_keys[edge]]];
        crossing->vertices[edge % 4] = vertex;
        flags |= crossing->is_seam ? NF_VERTEX_IS_SHARED : 0;
        loop[count++] = crossing;
    }
    if (work->block.signs->field->attribute && blends(loop, count))
        flags |= NF_VERTEX_BLENDS;
    work->net.vertices[vertex] = (nf_net_vertex){.first_corner = NF_NET_NONE, .flags = flags};
    nf_fitted fitted = nf_fit_vertex(loop, count, cell, work->block.dimension);
    move_vertex(work, vertex, fitted.point);
    if (fitted.has_strayed)
        NF_PUSH(&work->strays, &(stray){vertex, fitted.fallback});
    int index = (cell[2] * NF_SIGN_SIDE + cell[1]) * NF_SIGN_SIDE + cell[0];
    if (flags & NF_VERTEX_IS_SHARED)
        NF_PUSH(&work->shared, &(nf_shared_vertex){(uint16_t)index, (uint16_t)edges, vertex});
}

static void add_row(building *work, int y, int z)
{
    const uint64_t *near = &work->block.rows[z][y], *far = &work->block.rows[z + 1][y];
    uint64_t any = near[0] | near[1] | far[0] | far[1], all = near[0] & near[1] & far[0] & far[1];
    unsigned kept = work->block.dimension == 2 ? FLAT_EDGES : UINT16_MAX;
    for (uint32_t cut = (uint32_t)((any | any >> 1) & ~(all & all >> 1)); cut; cut &= cut - 1) {
        int x = __builtin_ctz(cut), cell[3] = {x, y, z};
        uint64_t pattern = (near[0] >> x & 3) | (near[1] >> x & 3) << 2 | (far[0] >> x & 3) << 4 |
                           (far[1] >> x & 3) << 6;
        const uint16_t *loops = loops_of(work, cell, (unsigned)pattern);
        for (int i = 0; i < NF_MOST_LOOPS && loops[i]; i++)
            add_vertex(work, cell, loops[i] & kept);
    }
}

static bool add_vertices(building *work, nf_arena *scratch)
{
    // A loop has at least three edges, of four loops each, or in 2D two edges of two.
    size_t most = work->crossings.count * 4 / 3;
    work->net.vertices = nf_arena_take(scratch, most, sizeof(nf_net_vertex));
    work->by_edge =
        nf_arena_take(scratch, (size_t)edge_key(0, 0, NF_BLOCK_SAMPLES, 0), sizeof(uint32_t));
    if (!work->net.vertices || !work->by_edge)
        return false;
    for (uint32_t i = 0; i < work->crossings.count; i++) {
        nf_crossing *crossing = &work->crossings.items[i];
        const uint8_t *start = crossing->start;
        work->by_edge[edge_key(start[0], start[1], start[2], crossing->axis)] = i;
        crossing->is_seam = is_seam(&work->block, crossing);
    }
    for (int edge = 0; edge < NF_CELL_EDGES; edge++) {
        int corner = nf_edge_corner(edge);
        work->edge_keys[edge] = edge_key(corner % 2, corner / 2 % 2, corner / 4, edge / 4);
    }
    for (int z = 0; z < (work->block.dimension == 2 ? 1 : NF_SIGN_SIDE); z++)
        for (int y = 0; y < NF_SIGN_SIDE; y++)
            add_row(work, y, z);
    return !work->shared.failed && !work->strays.failed;
}

static bool is_on_wall(const nf_signs *signs, const float at[3])
{
    for (int axis = 0; axis < signs->field->dimension; axis++)
        if (at[axis] < signs->walls.min[axis] + TOLERANCE ||
            at[axis] > signs->walls.max[axis] - TOLERANCE)
            return true;
    return false;
}

/// Brings back the vertices that left their cells for a place where there is no surface.
static bool check_strays(const building *work, nf_arena *scratch)
{
    const nf_signs *signs = work->block.signs;
    const stray *strays = work->strays.items;
    size_t count = work->strays.count;
    nf_point *points = nf_arena_take(scratch, count, sizeof *points);
    float *values = nf_arena_take(scratch, count, 4 * sizeof *values);
    if (!points || !values)
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = nf_signs_place(signs, nf_point_of(work->net.vertices[strays[i].vertex].at));
    nf_batch batch = {points, count, values, values + count};
    if (count > 0 && !nf_field_sample(work->block.field, batch, scratch))
        return false;
    for (size_t i = 0; i < count; i++) {
        nf_point slopes = nf_point_of(batch.gradients + 3 * i);
        for (int axis = 0; axis < 3; axis++)
            slopes.at[axis] *= signs->spacing[axis];
        double height = values[i] - (float)signs->offset;
        bool is_capped = height < 0 && is_on_wall(signs, work->net.vertices[strays[i].vertex].at);
        if (!is_capped && !(fabs(height) <= STRAY_TOLERANCE * nf_length(slopes)))
            move_vertex(work, strays[i].vertex, strays[i].fallback);
    }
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
            nf_net_add_quad(net, net->triangle_count, quad, crossing->normal, crossing->color);
            net->triangle_count += 2;
        } else if (keeps_seam(&work->block, crossing)) {
            work->crossings.items[seams++] = *crossing;
        }
    }
    work->crossings.count = seams;
    return true;
}

/// Copies what is left out of scratch memory.
static bool keep(const building *work, nf_surface_piece *piece, nf_arena *scratch)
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
    size_t net_bytes = left * sizeof *net->vertices + triangles * sizeof *net->triangles;
    size_t seam_bytes = work->crossings.count * sizeof *piece->seams;
    size_t shared_bytes = work->shared.count * sizeof *piece->shared;
    nf_net *kept = &piece->net;
    kept->vertices = nf_allocate(&scratch->allocator, 1, net_bytes, scratch->error);
    piece->seams = nf_allocate(&scratch->allocator, 1, seam_bytes + shared_bytes, scratch->error);
    if (!kept->vertices || !piece->seams)
        return false;

    for (uint32_t i = 0; i < net->vertex_count; i++)
        if (!(net->vertices[i].flags & NF_VERTEX_IS_GONE))
            kept->vertices[kept->vertex_count++] = net->vertices[i];
    kept->triangles = (nf_net_triangle *)(kept->vertices + left);
    for (uint32_t i = 0; i < net->triangle_count; i++) {
        if (net->triangles[i].vertices[0] == NF_NET_NONE)
            continue;
        nf_net_triangle *triangle = &kept->triangles[kept->triangle_count++];
        *triangle = net->triangles[i];
        for (int corner = 0; corner < 3; corner++)
            triangle->vertices[corner] = numbers[net->triangles[i].vertices[corner]];
    }
    piece->seam_count = (uint32_t)work->crossings.count;
    memcpy(piece->seams, work->crossings.items, seam_bytes);
    piece->shared = (nf_shared_vertex *)(piece->seams + piece->seam_count);
    for (; piece->shared_count < work->shared.count; piece->shared_count++) {
        nf_shared_vertex shared = ((nf_shared_vertex *)work->shared.items)[piece->shared_count];
        shared.vertex = numbers[shared.vertex];
        piece->shared[piece->shared_count] = shared;
    }
    return true;
}

bool nf_piece_build(const nf_surface_pieces *pieces, nf_surface_piece *piece, nf_arena *scratch)
{
    building work = {
        .pieces = pieces,
        .block = {.signs = pieces->signs, .dimension = pieces->signs->field->dimension},
        .shared = NF_LIST(nf_shared_vertex, scratch),
        .strays = NF_LIST(stray, scratch)};
    for (int axis = 0; axis < work.block.dimension; axis++)
        work.block.first[axis] = piece->block[axis] * NF_SIGN_SIDE - 1;
    read_rows(&work.block, piece->block);
    if (!nf_list_crossings(&work.block, &work.crossings, scratch))
        return false;
    return work.crossings.count == 0 ||
           (restrict_field(&work.block, scratch) &&
            nf_locate_crossings(&work.block, work.crossings, scratch) &&
            add_vertices(&work, scratch) && check_strays(&work, scratch) &&
            add_triangles(&work, scratch) &&
            nf_net_thin(&work.net, pieces->tolerance, NULL, scratch) &&
            keep(&work, piece, scratch));
}
