// The vertices of a block's cells.
#include "base/vector.h"
#include "surface/colors.h"
#include "surface/fit.h"
#include "surface/pieces.h"

/// In cells: how far off the surface a vertex that has left its cell may be.
#define STRAY_TOLERANCE 0.1

enum {
    FLAT_EDGES = 0x53, // Those of a cell's lower face, which are all that a 2D cell has.
    TILE_SIDE = 4,     // In cells.
};

typedef struct stray {
    uint32_t vertex;
    nf_point fallback;
} stray;

typedef struct placing {
    const nf_surface_pieces *pieces;
    const nf_cell_block *block;
    nf_crossings crossings;
    uint32_t *by_edge; ///< The index of each crossing: see edge_key.
    int edge_keys[NF_CELL_EDGES];
    nf_net net;
    nf_list *shared, strays;
    bool has_colors;
    uint32_t tiled[NF_SIGN_SIDE][NF_SIGN_SIDE]; ///< [z][y]: a bit for each cell in a flat tile.
} placing;

static int edge_key(int x, int y, int z, int axis)
{
    return ((z * NF_BLOCK_SAMPLES + y) * NF_BLOCK_SAMPLES + x) * 3 + axis;
}

/// The edge must be crossed.
static nf_crossing *crossing_at(const placing *work, const int cell[3], int edge)
{
    int key = edge_key(cell[0], cell[1], cell[2], 0) + work->edge_keys[edge];
    return &work->crossings.items[work->by_edge[key]];
}

static const uint16_t *loops_of(const placing *work, const int cell[3], unsigned pattern)
{
    const nf_cell_loops *loops = &work->pieces->patterns[pattern];
    if (loops->tunnel == NF_NO_FACE)
        return loops->joined;
    int at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = work->block->first[axis] + cell[axis];
    at[loops->tunnel / 2] += loops->tunnel % 2 ? 1 : -1;
    unsigned beyond = 0;
    for (int i = 0; i < 8; i++)
        if (nf_signs_inside(work->block->signs, at[0] + i % 2, at[1] + i / 2 % 2, at[2] + i / 4))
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

static bool blends(const nf_crossing *const *loop, int count)
{
    for (int i = 1; i < count; i++)
        for (int k = 0; k < i; k++)
            if (!nf_colors_alike(loop[i]->color, loop[k]->color))
                return true;
    return false;
}

/// Takes local coordinates.
static void move_vertex(const placing *work, uint32_t vertex, nf_point point)
{
    const nf_box *walls = &work->block->signs->walls;
    for (int axis = 0; axis < 3; axis++)
        work->net.vertices[vertex].at[axis] = (float)nf_clamp(
            point.at[axis] + work->block->first[axis], walls->min[axis], walls->max[axis]);
}

/// Gives a loop's crossings their vertex, and lists them. Returns how many.
static inline int attach(placing *work, const int cell[3], unsigned edges, uint32_t vertex,
                         const nf_crossing **loop)
{
    int count = 0;
    bool is_shared = false;
    for (unsigned left = edges; left; left &= left - 1) {
        int edge = __builtin_ctz(left);
        nf_crossing *crossing = crossing_at(work, cell, edge);
        crossing->vertices[edge % 4] = vertex;
        is_shared |= crossing->is_seam;
        loop[count++] = crossing;
    }
    if (is_shared) {
        int index = (cell[2] * NF_SIGN_SIDE + cell[1]) * NF_SIGN_SIDE + cell[0];
        NF_PUSH(work->shared, &(nf_shared_vertex){(uint16_t)index, (uint16_t)edges, vertex});
        work->net.vertices[vertex].flags |= NF_VERTEX_IS_SHARED;
    }
    return count;
}

static uint32_t new_vertex(placing *work)
{
    work->net.vertices[work->net.vertex_count] =
        (nf_net_vertex){.first_corner = NF_NET_NONE, .flags = NF_VERTEX_IS_DUE};
    return work->net.vertex_count++;
}

/// Whether a smooth loop bends so much in every direction that its vertex could slide in none.
/// The volume that three normals span is the product of the two curvatures, times an area.
static bool is_domed(const nf_crossing *const *loop, int count, float tolerance)
{
    nf_point first = NF_POINT(loop[0]->normal);
    nf_point one = nf_minus(NF_POINT(loop[1]->normal), first);
    nf_point other = nf_minus(NF_POINT(loop[count - 1]->normal), first);
    double volume = nf_dot(first, nf_cross(one, other));
    return volume * volume > tolerance * tolerance / 4 * (nf_dot(one, one) + nf_dot(other, other));
}

static void add_vertex(placing *work, const int cell[3], unsigned edges)
{
    const nf_crossing *loop[NF_CELL_EDGES];
    uint32_t index = new_vertex(work);
    int count = attach(work, cell, edges, index, loop);
    nf_fitted fitted = nf_fit_vertex(loop, count, cell, work->block->dimension);
    move_vertex(work, index, fitted.point);
    if (fitted.has_strayed)
        NF_PUSH(&work->strays, &(stray){index, fitted.fallback});

    nf_net_vertex *vertex = &work->net.vertices[index];
    if (work->has_colors) {
        nf_color_sum sum = {0};
        for (int i = 0; i < count; i++)
            nf_color_add(&sum, loop[i]->color);
        vertex->color = nf_color_mean(&sum);
        vertex->flags |= blends(loop, count) ? NF_VERTEX_BLENDS : 0;
    }
    if (fitted.is_smooth) {
        for (int axis = 0; axis < 3; axis++)
            vertex->normal[axis] = (float)fitted.normal.at[axis];
        vertex->flags |= NF_VERTEX_IS_SHADED;
        if (is_domed(loop, count, work->pieces->tolerance))
            vertex->flags ^= NF_VERTEX_IS_DUE | NF_VERTEX_IS_DOMED;
    }
}

static bool is_inside(const nf_cell_block *block, const int at[3])
{
    return block->rows[at[2]][at[1]] >> at[0] & 1;
}

/// Whether one plane crosses all the edges along `axis` of the tile that starts at `corner`.
static bool is_flat_tile(const placing *work, const int corner[3], int axis)
{
    const nf_crossing *first = crossing_at(work, corner, 4 * axis);
    float tolerance = work->pieces->tolerance;
    int across = (axis + 1) % 3, up = (axis + 2) % 3, at[3];
    for (at[up] = corner[up]; at[up] <= corner[up] + TILE_SIDE; at[up]++) {
        for (at[across] = corner[across]; at[across] <= corner[across] + TILE_SIDE; at[across]++) {
            at[axis] = corner[axis] + 1;
            bool ends_inside = is_inside(work->block, at);
            at[axis] = corner[axis];
            if (ends_inside == first->rises || is_inside(work->block, at) != first->rises)
                return false;
            const nf_crossing *other = crossing_at(work, at, 4 * axis);
            float gap[3], turn[3];
            nf_subtract_floats(other->point, first->point, gap);
            nf_subtract_floats(other->normal, first->normal, turn);
            if (!(fabsf(nf_dot_floats(gap, first->normal)) < tolerance / 2) ||
                nf_dot_floats(turn, turn) * TILE_SIDE * TILE_SIDE > tolerance * tolerance)
                return false;
        }
    }
    return true;
}

static void add_tile(placing *work, const int corner[3], int axis)
{
    int across = (axis + 1) % 3, up = (axis + 2) % 3, at[3] = {corner[0], corner[1], corner[2]};
    for (at[up] = corner[up]; at[up] < corner[up] + TILE_SIDE; at[up]++)
        for (at[across] = corner[across]; at[across] < corner[across] + TILE_SIDE; at[across]++)
            work->tiled[at[2]][at[1]] |= 1u << at[0];
    at[across] -= TILE_SIDE / 2;
    at[up] -= TILE_SIDE / 2;
    uint32_t vertex = crossing_at(work, corner, 4 * axis)->vertices[0] = new_vertex(work);
    move_vertex(work, vertex, NF_POINT(crossing_at(work, at, 4 * axis)->point));
}

/// Walls and floors that lie along the grid are common, so a flat, aligned square of cells gets one
/// vertex from the start. Such squares meet as a quadtree's do, which keeps the mesh manifold.
/// Returns whether the cell, whose one loop has these edges, is in one.
static bool join_tile(placing *work, const int cell[3], unsigned edges)
{
    int axis = __builtin_ctz(edges) / 4, corner[3];
    if (edges != 0xFu << 4 * axis || work->has_colors)
        return false;
    for (int i = 0; i < 3; i++)
        corner[i] = i == axis ? cell[i] : cell[i] / TILE_SIDE * TILE_SIDE;
    if (corner[0] == cell[0] && corner[1] == cell[1] && corner[2] == cell[2] &&
        is_flat_tile(work, cell, axis))
        add_tile(work, cell, axis);
    if (!(work->tiled[cell[2]][cell[1]] >> cell[0] & 1))
        return false;
    const nf_crossing *loop[NF_CELL_EDGES];
    attach(work, cell, edges, crossing_at(work, corner, 4 * axis)->vertices[0], loop);
    return true;
}

static void add_row(placing *work, int y, int z)
{
    const uint64_t *low = &work->block->rows[z][y], *high = &work->block->rows[z + 1][y];
    uint64_t any = low[0] | low[1] | high[0] | high[1], all = low[0] & low[1] & high[0] & high[1];
    unsigned kept = work->block->dimension == 2 ? FLAT_EDGES : UINT16_MAX;
    for (uint32_t cut = (uint32_t)((any | any >> 1) & ~(all & all >> 1)); cut; cut &= cut - 1) {
        int x = __builtin_ctz(cut), cell[3] = {x, y, z};
        uint64_t pattern = (low[0] >> x & 3) | (low[1] >> x & 3) << 2 | (high[0] >> x & 3) << 4 |
                           (high[1] >> x & 3) << 6;
        const uint16_t *loops = loops_of(work, cell, (unsigned)pattern);
        if (join_tile(work, cell, loops[0] & kept))
            continue;
        for (int i = 0; i < NF_MOST_LOOPS && loops[i]; i++)
            add_vertex(work, cell, loops[i] & kept);
    }
}

static bool add_vertices(placing *work, nf_arena *scratch)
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
        crossing->is_seam = is_seam(work->block, crossing);
    }
    for (int edge = 0; edge < NF_CELL_EDGES; edge++) {
        int corner = nf_edge_corner(edge);
        work->edge_keys[edge] = edge_key(corner % 2, corner / 2 % 2, corner / 4, edge / 4);
    }
    for (int z = 0; z < (work->block->dimension == 2 ? 1 : NF_SIGN_SIDE); z++)
        for (int y = 0; y < NF_SIGN_SIDE; y++)
            add_row(work, y, z);
    return !work->shared->failed && !work->strays.failed;
}

static bool is_on_wall(const nf_signs *signs, const float at[3])
{
    for (int axis = 0; axis < signs->field->dimension; axis++)
        if (at[axis] < signs->walls.min[axis] + NF_FIELD_TOLERANCE ||
            at[axis] > signs->walls.max[axis] - NF_FIELD_TOLERANCE)
            return true;
    return false;
}

/// Brings back the vertices that left their cells for a place where there is no surface.
static bool check_strays(const placing *work, nf_arena *scratch)
{
    const nf_signs *signs = work->block->signs;
    const stray *strays = work->strays.items;
    size_t count = work->strays.count;
    nf_point *points = nf_arena_take(scratch, count, sizeof *points);
    float *values = nf_arena_take(scratch, count, 4 * sizeof *values);
    if (!points || !values)
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = nf_signs_place(signs, NF_POINT(work->net.vertices[strays[i].vertex].at));
    nf_batch batch = {points, count, values, values + count};
    if (count > 0 && !nf_field_sample(work->block->field, batch, scratch))
        return false;
    for (size_t i = 0; i < count; i++) {
        nf_point slopes = NF_POINT(batch.gradients + 3 * i);
        for (int axis = 0; axis < 3; axis++)
            slopes.at[axis] *= signs->spacing[axis];
        double height = values[i] - (float)signs->offset;
        bool is_capped = height < 0 && is_on_wall(signs, work->net.vertices[strays[i].vertex].at);
        if (!is_capped && !(fabs(height) <= STRAY_TOLERANCE * nf_length(slopes)))
            move_vertex(work, strays[i].vertex, strays[i].fallback);
    }
    return true;
}

bool nf_place_vertices(const nf_surface_pieces *pieces, const nf_cell_block *block,
                       nf_crossings crossings, nf_net *net, nf_list *shared)
{
    nf_arena *scratch = shared->arena;
    placing work = {.pieces = pieces,
                    .block = block,
                    .crossings = crossings,
                    .shared = shared,
                    .strays = NF_LIST(stray, scratch),
                    .has_colors = block->signs->field->attribute != NF_ATTRIBUTE_NONE};
    bool done = add_vertices(&work, scratch) && check_strays(&work, scratch);
    *net = work.net;
    return done;
}
