// Recognising a mesh that needs no repair, at a small share of the cost of one.
#include "mesh/equal.h"
#include "mesh/mend.h"
#include "mesh/probe.h"

#include <stdatomic.h>

typedef struct checking {
    nf_mending *work;
    const nf_surface *surface;
    uint32_t *sets; ///< Of connected vertices.
    size_t part_count;
    uint32_t *parts; ///< For each triangle.
    bool *is_proper; ///< For each packet.
    /// Each edge adds a number that its reverse takes away, so this is 0 for a closed mesh, and for
    /// an open one about once in 2^60. That spares closed meshes from matching their edges.
    _Atomic uint64_t edge_sum;
    atomic_bool has_fault;
} checking;

static uint64_t hash_place(const nf_vertex *vertex)
{
    uint64_t hash = nf_scramble((uint64_t)vertex->at[0]);
    return nf_scramble(nf_scramble(hash + (uint64_t)vertex->at[1]) + (uint64_t)vertex->at[2]);
}

static void sum_chunk(checking *check, size_t chunk)
{
    const nf_surface *surface = check->surface;
    size_t end = nf_min_size((chunk + 1) * NF_CHUNK, surface->counts[0]);
    uint64_t sum = 0;
    for (size_t i = chunk * NF_CHUNK; i < end; i++) {
        uint64_t a = hash_place(nf_surface_corner(surface, i, 0));
        uint64_t b = hash_place(nf_surface_corner(surface, i, 1));
        uint64_t c = hash_place(nf_surface_corner(surface, i, 2));
        sum += (a - b) * nf_scramble(a + b) + (b - c) * nf_scramble(b + c) +
               (c - a) * nf_scramble(c + a);
        if (nf_surface_is_degenerate(surface, i))
            atomic_store(&check->has_fault, true);
    }
    atomic_fetch_add(&check->edge_sum, sum);
}

/// Welds the vertices, and counts the sets of them that are connected.
static bool count_parts(checking *check, nf_arena *scratch)
{
    const nf_surface *surface = check->surface;
    const uint32_t *welded =
        nf_first_equal(surface->vertices, sizeof(nf_vertex), surface->vertex_count, scratch);
    bool *is_used = nf_arena_zeros(scratch, surface->vertex_count, sizeof *is_used);
    if (!welded || !is_used)
        return false;
    memcpy(check->work->welded, welded, surface->vertex_count * sizeof *welded);
    uint32_t *sets = check->sets;
    for (size_t i = 0; i < surface->counts[0]; i++) {
        const uint32_t *corners = surface->corners[i];
        uint32_t a = welded[corners[0]], b = welded[corners[1]], c = welded[corners[2]];
        is_used[a] = is_used[b] = is_used[c] = true;
        nf_sets_join_three(sets, a, b, c);
    }
    for (size_t i = 0; i < surface->vertex_count; i++)
        check->part_count += is_used[i] & (sets[i] == i);
    return true;
}

/// The checks need nothing from each other, so they run side by side, the longest first.
static bool run_check(void *data, size_t index, nf_arena *scratch)
{
    checking *check = data;
    if (index == 0)
        return count_parts(check, scratch);
    if (index > 1) {
        sum_chunk(check, index - 2);
        return true;
    }
    if (!nf_seems_sound(check->surface))
        atomic_store(&check->has_fault, true);
    return true;
}

static bool check_packets(void *data, size_t chunk, nf_arena *scratch)
{
    (void)scratch;
    checking *check = data;
    size_t end = nf_min_size((chunk + 1) * (NF_CHUNK / NF_FANOUT), check->surface->counts[1]);
    for (size_t i = chunk * (NF_CHUNK / NF_FANOUT); i < end && !atomic_load(&check->has_fault);
         i++) {
        check->is_proper[i] = nf_packet_is_proper(check->surface, i);
        if (!nf_packet_is_alone(check->surface, check->parts, i))
            atomic_store(&check->has_fault, true);
    }
    return true;
}

/// Sets `has_fault` unless the parts keep clear of each other, and nearly all of each is proper.
static bool check_parts(const nf_mending *work, checking *check)
{
    enum { PROPER_PER_FAULT = 100 };
    const nf_surface *surface = check->surface;
    check->is_proper = nf_arena_take(work->arena, surface->counts[1], sizeof(bool));
    int32_t *credit = nf_arena_zeros(work->arena, surface->vertex_count, sizeof *credit);
    check->parts = nf_arena_take(work->arena, surface->counts[0], sizeof *check->parts);
    if (!check->is_proper || !credit || !check->parts)
        return false;
    for (size_t i = 0; i < surface->counts[0]; i++)
        check->parts[i] = nf_sets_find(check->sets, work->welded[surface->corners[i][0]]);
    if (!nf_parallel_for(work->host, NF_UNREPORTED, nf_groups(surface->counts[0], NF_CHUNK),
                         check_packets, check, work->arena->error))
        return false;
    if (atomic_load(&check->has_fault))
        return true;
    for (size_t i = 0; i < surface->counts[1]; i++)
        credit[check->parts[i * NF_FANOUT]] += check->is_proper[i] ? 1 : -PROPER_PER_FAULT;
    for (size_t i = 0; i < surface->counts[1]; i++) {
        if (credit[check->parts[i * NF_FANOUT]] < 0)
            atomic_store(&check->has_fault, true);
    }
    return true;
}

bool nf_check_clean(nf_mending *work, bool *is_clean)
{
    const nf_surface *surface = work->given;
    checking check = {.work = work, .surface = surface};
    work->welded = nf_arena_take(work->arena, surface->vertex_count, sizeof *work->welded);
    check.sets = nf_sets_make(surface->vertex_count, work->arena);
    size_t checks = 2 + nf_groups(surface->counts[0], NF_CHUNK);
    if (!work->welded || !check.sets ||
        !nf_parallel_for(work->host, NF_UNREPORTED, checks, run_check, &check, work->arena->error))
        return false;
    *is_clean = atomic_load(&check.edge_sum) == 0 && !atomic_load(&check.has_fault);
    if (*is_clean && check.part_count > 1 && !check_parts(work, &check))
        return false;
    *is_clean &= !atomic_load(&check.has_fault);
    work->repairs->parts = check.part_count;
    return true;
}
