// Pruning a chain for cells, by the rules of formula/prune_simd.c. It follows `bound_link`.
#include "gpu/cells.h"
#include "gpu/group.h"

typedef struct pruning {
    __global const uint *list; ///< The parent's.
    __global const float4 *constants;
    __global uint *marks; ///< A bit for each link of that list, in words NF_GPU_GROUP apart.
    float3 low, high;
} pruning;

NF_INLINE bounded coordinate_of(float low, float high)
{
    return pack(between(low, high), (low + high) / 2);
}

/// One copy keeps the build short.
static __attribute__((noinline)) bounded_joined bound_entry(uint entry,
                                                            __global const float4 *constants,
                                                            float3 low, float3 high, float least,
                                                            float most, doubts doubted)
{
    return bound_link(entry & ((1 << NF_KIND_BITS) - 1), constants + (entry >> NF_KIND_BITS),
                      coordinate_of(low.x, high.x), coordinate_of(low.y, high.y),
                      coordinate_of(low.z, high.z), pack((estimate){least, most, doubted}, NAN));
}

NF_INLINE bounded_joined bound_at(const pruning *work, uint index, estimate so_far)
{
    return bound_entry(work->list[index], work->constants, work->low, work->high, so_far.low,
                       so_far.high, so_far.doubts);
}

NF_INLINE __global uint *mark_of(const pruning *work, uint index)
{
    return work->marks + index / 32 * NF_GPU_GROUP;
}

/// How far above one operand the other of a minimum must be to leave it alone. NaN if unknown.
NF_INLINE float apart(float smoothing, float level)
{
    return smoothing <= 0 ? 0 : smoothing + (fabs(level) + smoothing) * 0x1p-20f;
}

/// Goes back over a run of minima that ends at or below `ceiling`, and drops those that cannot
/// lower it.
NF_INLINE void sweep_back(const pruning *work, uint first, uint end, float ceiling)
{
    for (uint i = end; i-- > first;) {
        __global uint *mark = mark_of(work, i);
        if (!(*mark >> i % 32 & 1))
            continue;
        bounded_joined link = bound_at(work, i, between(0, 0));
        float k = link.smoothing, gap = apart(k, ceiling);
        if (link.term.low > ceiling + gap)
            *mark &= ~(1u << i % 32);
        else if (gap != 0)
            ceiling = smooth_ceiling(ceiling, link.term.low, k, gap - k);
    }
}

/// Marks the links that matter, and returns the first of them: earlier marks mean nothing.
NF_INLINE uint mark_links(const pruning *work, uint count, float band)
{
    estimate so_far = between(0, 0);
    uint first = 0, run = 0;
    for (uint i = 0; i < count; i++) {
        bounded_joined link = bound_at(work, i, so_far);
        bool is_max = link.code == NF_MAX, replaces = link.code == NF_PLACEHOLDER;
        if (is_max || replaces) {
            if (i > run + 1 && !so_far.doubts)
                sweep_back(work, max(first, run), i, so_far.high);
            run = i + 1;
        }
        // A maximum is the minimum of the negated values.
        estimate a = is_max ? range_negate(so_far) : so_far;
        estimate b = is_max ? range_negate(link.term) : link.term;
        float k = link.smoothing;
        bool is_lost = i > 0 && !replaces && !a.doubts && b.low > a.high + apart(k, a.high);
        bool wins = i == 0 || (!replaces && !b.doubts && a.low > b.high + apart(k, b.high));
        *mark_of(work, i) = (i % 32 ? *mark_of(work, i) : 0) | (uint)!is_lost << i % 32;
        first = wins ? i : first;
        if (wins || replaces) {
            so_far = link.term;
        } else if (!is_lost) {
            estimate width = range_of_constant(k);
            a = k == 0 ? range_min(a, b, 0) : range_min(a, b, &width);
            so_far = is_max ? range_negate(a) : a;
        }
    }
    if (!so_far.doubts)
        sweep_back(work, max(first, run), count, fmin(so_far.high, band));
    return first;
}

NF_INLINE uint marks_from(const pruning *work, uint index, uint first)
{
    return *mark_of(work, index) & (index < first ? ~0u << first % 32 : ~0u);
}

/// Returns 0 if there is no room. pool[0] counts the words in use.
NF_INLINE uint reserve(__global uint *pool, uint capacity, uint words)
{
    if (words == 0 || words > capacity || pool[0] > capacity - words)
        return 0;
    uint start = atomic_add(pool, words);
    return start <= capacity - words ? start : 0;
}

NF_INLINE int3 triple(const int *parts)
{
    return (int3)(parts[0], parts[1], parts[2]);
}

NF_INLINE int cell_index(int3 at, int3 count)
{
    return (at.z * count.y + at.y) * count.x + at.x;
}

NF_INLINE int3 cell_at(int index, int3 count)
{
    return (int3)(index % count.x, index / count.x % count.y, index / count.x / count.y);
}

NF_INLINE void place_box(pruning *work, const nf_slicing *slices, __global const float *bounds,
                         int3 first, int3 side)
{
    int3 last = min(first + side, triple(slices->count)) - 1 + triple(slices->highs);
    first += triple(slices->lows);
    estimate x = range_of_coordinate(between(bounds[first.x], bounds[last.x]));
    estimate y = range_of_coordinate(between(bounds[first.y], bounds[last.y]));
    estimate z = range_of_coordinate(between(bounds[first.z], bounds[last.z]));
    work->low = (float3)(x.low, y.low, z.low);
    work->high = (float3)(x.high, y.high, z.high);
}

/// The pool has the list of all links after its first word.
__kernel void clear_cells(__global uint *pool, __global uint2 *cells, uint links)
{
    if (get_global_id(0) == 0) {
        pool[0] = 1 + links;
        cells[0] = (uint2)(1, links);
    }
}

/// A group for each parent. A cell is where its list starts in the pool, and the list's length. If
/// the pool is full, it shares its parent's.
__kernel void prune_cells(__global const float4 *constants, __global uint *pool,
                          __global uint2 *cells, uint capacity, nf_slicing slices,
                          __global const float *bounds, nf_cell_level parents, nf_cell_level level,
                          float band)
{
    __local uint marks, total, start;
    uint item = get_local_id(0);
    int3 split = triple(parents.side) / triple(level.side), count = triple(level.count);
    int3 at = cell_at(NF_GROUP_INDEX, triple(parents.count)) * split + cell_at(item, split);
    uint2 cell = cells[parents.first ? parents.first + NF_GROUP_INDEX : 0];
    if (item == 0) {
        marks = cell.y > 1 ? reserve(pool, capacity, (cell.y + 31) / 32 * NF_GPU_GROUP) : 0;
        total = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    pruning work = {pool + cell.x, constants, pool + marks + item};
    bool exists = at.x < count.x && at.y < count.y && at.z < count.z;
    uint first = 0, kept = cell.y, offset = 0;
    if (exists && marks) {
        place_box(&work, &slices, bounds, at * triple(level.side), triple(level.side));
        first = mark_links(&work, cell.y, band);
        kept = 0;
        for (uint i = first & ~31u; i < cell.y; i += 32)
            kept += popcount(marks_from(&work, i, first));
        offset = kept < cell.y ? atomic_add(&total, kept) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0)
        start = reserve(pool, capacity, total);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (kept < cell.y && (start || kept == 0)) {
        __global uint *end = pool + start + offset;
        for (uint i = first & ~31u; i < cell.y; i += 32)
            for (uint bits = marks_from(&work, i, first); bits; bits &= bits - 1)
                *end++ = work.list[i + 31 - clz(bits & -bits)];
        cell = (uint2)(start + offset, kept);
    }
    if (exists)
        cells[level.first + cell_index(at, count)] = cell;
}
