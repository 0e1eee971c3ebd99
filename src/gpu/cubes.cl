// Distances over a grid. A work-group fills a cube of 8³ samples: it walks the tree for the
// triangles that can be nearest somewhere in the cube, culls those again for each of its eight 4³
// leaves, and measures what is left. A list that fills up is used and emptied, so none overflows.
#include "gpu/nearest.cl"
#include "gpu/window.h"
#include "mesh/ceiling.h"

#define LEAF 4
#define TEAM 8 ///< The work-items of a leaf. Each has 2 x 4 of its samples, and one corner.

#define PARENTS_PER_STEP 8
#define QUEUE_LENGTH (16 * PARENTS_PER_STEP)
#define LIST_LENGTH 1024
#define ROUND_LENGTH (32 * TEAM) ///< The candidates for which a team has a word each.

/// A window's samples in local units. `at` has all of the grid's, along each axis from `starts`.
typedef struct samples {
    __global const float *at;
    int3 starts, size;
} samples;

NF_INLINE samples find_samples(__global const float *at, int4 starts,
                               const nf_window_on_card *window)
{
    samples found = {at, starts.xyz + (int3)(window->first[0], window->first[1], window->first[2]),
                     (int3)(window->size[0], window->size[1], window->size[2])};
    return found;
}

/// Past the window's end, the last repeats.
NF_INLINE lanes3 sample_at(const samples *grid, int3 index)
{
    index = grid->starts + min(index, grid->size - 1);
    return lanes3_make(grid->at[index.x], grid->at[index.y], grid->at[index.z]);
}

NF_INLINE nf_cell cell_of(const samples *grid, int3 first, int side)
{
    return nf_cell_make(sample_at(grid, first), sample_at(grid, first + side - 1));
}

NF_INLINE int3 count_cubes(const samples *grid)
{
    return (grid->size + NF_CUBE_SIDE - 1) / NF_CUBE_SIDE;
}

NF_INLINE int3 place_among(uint index, int3 size)
{
    return (int3)(index % size.x, index / size.x % size.y, index / size.x / size.y);
}

/// `inside` is NULL for a surface that gives no signs.
NF_INLINE void store(const samples *grid, int3 at, float squared, const nf_finish *finish,
                     __global const uint *inside, __global float *values)
{
    if (any(at >= grid->size))
        return;
    uint row = at.z * grid->size.y + at.y;
    float value = fmin(sqrt(squared), finish->band) * finish->unit;
    if (inside && inside[row * ((grid->size.x + 31) / 32) + at.x / 32] >> at.x % 32 & 1)
        value = -value;
    value -= finish->radius;
    values += row * grid->size.x + at.x;
    *values = finish->merges ? fmin(*values, value) : value;
}

/// Where triangles are smaller than cells, samples share few, so each searches for itself.
__kernel void fill_singly(nf_tree tree, __global const float4 *triangles,
                          __global const float4 *boxes, __global const float *at, int4 starts,
                          nf_window_on_card window, nf_finish finish, __global const uint *inside,
                          __global float *values)
{
    surface mesh = {&tree, triangles, boxes};
    samples grid = find_samples(at, starts, &window);
    int3 place = LEAF * place_among(NF_GROUP_INDEX, (grid.size + LEAF - 1) / LEAF) +
                 place_among(get_local_id(0), LEAF);
    store(&grid, place, find_nearest(&mesh, sample_at(&grid, place), finish.band).squared, &finish,
          inside, values);
}

/// Finds the triangle that is nearest to each cube's centre, unless all are beyond the band.
__kernel void seed_cubes(nf_tree tree, __global const float4 *triangles,
                         __global const float4 *boxes, __global const float *at, int4 starts,
                         nf_window_on_card window, float band, __global uint *seeds)
{
    surface mesh = {&tree, triangles, boxes};
    samples grid = find_samples(at, starts, &window);
    int3 cubes = count_cubes(&grid);
    int3 cube = LEAF * place_among(NF_GROUP_INDEX, (cubes + LEAF - 1) / LEAF) +
                place_among(get_local_id(0), LEAF);
    if (any(cube >= cubes))
        return;
    nf_cell cell = cell_of(&grid, cube * NF_CUBE_SIDE, NF_CUBE_SIDE);
    float reach = band + sqrt(lanes3_dot(cell.half_size, cell.half_size));
    seeds[(cube.z * cubes.y + cube.y) * cubes.x + cube.x] =
        find_nearest(&mesh, cell.centre, nf_with_slack(reach)).triangle;
}

typedef struct workspace {
    /// For each level, the groups that are still to be tested. A level is opened only when the
    /// queues below it are empty, so they cannot overflow.
    uint queues[NF_TREE_LEVELS][QUEUE_LENGTH];
    int waiting[NF_TREE_LEVELS];
    uint list[LIST_LENGTH];
    int listed;
    nearest nearest[NF_GPU_GROUP];
    float corners[NF_GPU_GROUP];
    uint kept[NF_GPU_GROUP / TEAM][LIST_LENGTH / 32];
} workspace;

/// Each work-item measures its own corner of its team's cell.
NF_INLINE nf_ceiling share_ceiling(const surface *mesh, uint item, const nf_cell *cell, float band,
                                   __local workspace *shared)
{
    uint self = get_local_id(0);
    nf_triangle triangle = read_triangle(mesh, item);
    shared->corners[self] = nf_ceiling_corner(&triangle, cell, self % TEAM);
    barrier(CLK_LOCAL_MEM_FENCE);
    nf_ceiling roof;
#pragma unroll
    for (int corner = 0; corner < 8; corner++)
        roof.corners[corner] = shared->corners[self / TEAM * TEAM + corner];
    roof.band = nf_with_slack(band);
    return roof;
}

NF_INLINE void test_children(const surface *mesh, int level, int first, int count,
                             const nf_cell *cell, const nf_ceiling *roof, __local workspace *shared)
{
    for (int i = get_local_id(0); i < 16 * count; i += NF_GPU_GROUP) {
        uint item = shared->queues[level][first + i / 16] * 16 + i % 16;
        if (item >= mesh->tree->counts[level])
            continue;
        if (level > 0) {
            nf_oriented_box box = read_box(mesh, mesh->tree->starts[level], item);
            nf_offset seen = nf_oriented_box_offset(&box, cell->centre);
            if (!nf_is_above(&seen, cell, roof))
                shared->queues[level - 1][atomic_inc(&shared->waiting[level - 1])] = item;
        } else {
            nf_triangle triangle = read_triangle(mesh, item);
            nf_offset seen = nf_triangle_offset(&triangle, cell->centre);
            if (!nf_is_above(&seen, cell, roof))
                shared->list[atomic_inc(&shared->listed)] = item;
        }
    }
}

/// Walks on until the list is full or the tree is done. Returns whether more is left.
NF_INLINE bool gather(const surface *mesh, const nf_cell *cell, const nf_ceiling *roof,
                      __local workspace *shared)
{
    int waiting, taken;
    do {
        int level = 0;
        while (level < mesh->tree->top && shared->waiting[level] == 0)
            level++;
        waiting = shared->waiting[level];
        taken = shared->listed + QUEUE_LENGTH <= LIST_LENGTH ? min(waiting, PARENTS_PER_STEP) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            shared->waiting[level] = waiting - taken;
        test_children(mesh, level, waiting - taken, taken, cell, roof, shared);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (taken > 0);
    return waiting > 0;
}

/// The nearest to a leaf's centre, of `best` and the list.
NF_INLINE nearest improve(const surface *mesh, int listed, const nf_cell *leaf, nearest best,
                          __local workspace *shared)
{
    uint self = get_local_id(0);
    for (int i = self % TEAM; i < listed; i += TEAM) {
        nf_triangle triangle = read_triangle(mesh, shared->list[i]);
        nearest found = {nf_triangle_squared(&triangle, leaf->centre), shared->list[i]};
        best = found.squared < best.squared ? found : best;
    }
    shared->nearest[self] = best;
    barrier(CLK_LOCAL_MEM_FENCE);
    best = shared->nearest[self / TEAM * TEAM];
    for (int i = 1; i < TEAM; i++) {
        nearest other = shared->nearest[self / TEAM * TEAM + i];
        best = other.squared < best.squared ? other : best;
    }
    return best;
}

/// The place in the list that a bit of one of a team's words stands for.
NF_INLINE int candidate_of(int word, int bit)
{
    return word / TEAM * ROUND_LENGTH + bit * TEAM + word % TEAM;
}

NF_INLINE int count_words(int listed)
{
    return (listed + ROUND_LENGTH - 1) / ROUND_LENGTH * TEAM;
}

NF_INLINE void cull_for_leaf(const surface *mesh, int listed, const nf_cell *leaf,
                             const nf_ceiling *roof, __local workspace *shared)
{
    uint self = get_local_id(0);
    for (int word = self % TEAM; word < count_words(listed); word += TEAM) {
        uint bits = 0;
        for (int bit = 0; bit < 32 && candidate_of(word, bit) < listed; bit++) {
            nf_triangle triangle = read_triangle(mesh, shared->list[candidate_of(word, bit)]);
            nf_offset seen = nf_triangle_offset(&triangle, leaf->centre);
            bits |= (nf_is_above(&seen, leaf, roof) ? 0u : 1u) << bit;
        }
        shared->kept[self / TEAM][word] = bits;
    }
}

/// A work-item's samples, which share an x, and their least squared distances so far.
typedef struct column {
    float x, y[2], z[LEAF];
    float least[2][LEAF];
} column;

NF_INLINE void measure(const surface *mesh, int listed, __local const workspace *shared,
                       column *own)
{
    __local const uint *kept = shared->kept[get_local_id(0) / TEAM];
    int word = -1, words = count_words(listed);
    for (uint bits = 0;;) {
        while (bits == 0 && ++word < words)
            bits = kept[word];
        if (bits == 0)
            break;
        int bit = 31 - clz(bits);
        bits ^= 1u << bit;
        nf_triangle triangle = read_triangle(mesh, shared->list[candidate_of(word, bit)]);
#pragma unroll
        for (int i = 0; i < 2 * LEAF; i++) {
            lanes3 point = lanes3_make(own->x, own->y[i / LEAF], own->z[i % LEAF]);
            own->least[i / LEAF][i % LEAF] =
                fmin(own->least[i / LEAF][i % LEAF], nf_triangle_squared(&triangle, point));
        }
    }
}

NF_INLINE void start_column(const samples *grid, int3 first, column *own)
{
#pragma unroll
    for (int i = 0; i < 2 * LEAF; i++) {
        lanes3 point = sample_at(grid, first + (int3)(0, i / LEAF, i % LEAF));
        own->x = point.x;
        own->y[i / LEAF] = point.y;
        own->z[i % LEAF] = point.z;
        own->least[i / LEAF][i % LEAF] = INFINITY;
    }
}

__kernel __attribute__((reqd_work_group_size(NF_GPU_GROUP, 1, 1))) void
fill_cubes(nf_tree tree, __global const float4 *triangles, __global const float4 *boxes,
           __global const float *at, int4 starts, nf_window_on_card window, nf_finish finish,
           __global const uint *inside, __global float *values, __global const uint *seeds)
{
    __local workspace shared;
    surface mesh = {&tree, triangles, boxes};
    samples grid = find_samples(at, starts, &window);
    uint self = get_local_id(0), seed = seeds[NF_GROUP_INDEX];
    int3 cube_first = NF_CUBE_SIDE * place_among(NF_GROUP_INDEX, count_cubes(&grid));
    int3 leaf_first = cube_first + LEAF * place_among(self / TEAM, 2);
    int3 first = leaf_first + (int3)(self % LEAF, self % TEAM / LEAF * 2, 0);
    nf_cell cube = cell_of(&grid, cube_first, NF_CUBE_SIDE),
            leaf = cell_of(&grid, leaf_first, LEAF);
    column own;
    start_column(&grid, first, &own);

    if (self < NF_TREE_LEVELS) {
        shared.waiting[self] = self == tree.top && seed != NO_TRIANGLE;
        shared.queues[self][0] = 0;
    }
    nearest best = {INFINITY, seed == NO_TRIANGLE ? 0 : seed};
    seed = best.triangle;
    bool has_more;
    do {
        if (self == 0)
            shared.listed = 0;
        nf_ceiling roof = share_ceiling(&mesh, seed, &cube, finish.band, &shared);
        has_more = gather(&mesh, &cube, &roof, &shared);
        int listed = shared.listed;
        best = improve(&mesh, listed, &leaf, best, &shared);
        roof = share_ceiling(&mesh, best.triangle, &leaf, finish.band, &shared);
        cull_for_leaf(&mesh, listed, &leaf, &roof, &shared);
        barrier(CLK_LOCAL_MEM_FENCE);
        measure(&mesh, listed, &shared, &own);
    } while (has_more);

#pragma unroll
    for (int i = 0; i < 2 * LEAF; i++)
        store(&grid, first + (int3)(0, i / LEAF, i % LEAF), own.least[i / LEAF][i % LEAF], &finish,
              inside, values);
}
