// Each sector of the triangles around a vertex becomes a vertex, with their mean normal and colour.
//
// For a bevel, all but the first then move a little into their sectors. Each sharp edge gets a
// sliver from either end, and each corner a cap: two triangles for every repeat.
#include "surface/shading.h"

#include "base/vector.h"
#include "surface/colors.h"
#include "surface/crossings.h"
#include "surface/sectors.h"

enum { RUN = 8192 };

/// Positions in one cube of this many cells a side count as the same.
#define GRAIN 0.001

/// In cells.
#define BEVEL 0.004

/// What comes before a run of vertices or triangles in the result.
typedef struct run {
    uint32_t originals, repeats, triangles;
} run;

typedef struct shading {
    nf_net net;
    const nf_signs *signs;
    bool splits, bevels;
    uint32_t *numbers; ///< Of each vertex that is shaded already: its index. Else NF_NET_NONE.
    uint8_t *counts;   ///< Of each vertex's sides; 0 if it is gone.
    run *runs;         ///< And one more, for the totals.
    const double *origin;
    uint32_t *originals, *indices, *colors;
    float *positions, *normals;
} shading;

static uint32_t run_end(size_t index, uint32_t count)
{
    return (uint32_t)nf_min_size((index + 1) * RUN, count);
}

static size_t count_runs(const shading *work)
{
    return nf_groups(work->net.triangle_count > work->net.vertex_count ? work->net.triangle_count
                                                                       : work->net.vertex_count,
                     RUN);
}

static int count_sides(const shading *work, uint32_t vertex)
{
    uint32_t flags = work->net.vertices[vertex].flags;
    if (flags & NF_VERTEX_IS_GONE)
        return 0;
    if (flags & NF_VERTEX_IS_SHADED || !work->splits)
        return 1;
    nf_sectors sectors;
    nf_find_sectors(&work->net, vertex, true, &sectors);
    return sectors.count;
}

static bool measure_run(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const shading *work = data;
    const nf_net *net = &work->net;
    run found = {0};
    for (size_t i = index * RUN; i < run_end(index, net->triangle_count); i++)
        found.triangles += net->triangles[i].vertices[0] != NF_NET_NONE;
    for (size_t i = index * RUN; i < run_end(index, net->vertex_count); i++) {
        int count = count_sides(work, (uint32_t)i);
        work->counts[i] = (uint8_t)count;
        found.originals += count > 0;
        found.repeats += (uint32_t)nf_max_int(count - 1, 0);
    }
    work->runs[index + 1] = found;
    return true;
}

static void write_shade(const shading *work, size_t index, const float normal[3], uint32_t color)
{
    nf_point scaled;
    for (int axis = 0; axis < 3; axis++)
        scaled.at[axis] = normal[axis] / work->signs->spacing[axis];
    scaled = nf_unit(scaled);
    for (int axis = 0; axis < 3; axis++)
        work->normals[3 * index + axis] = (float)scaled.at[axis];
    if (work->colors)
        work->colors[index] = color;
}

/// `at` is in lattice coordinates.
static void write_position(const shading *work, size_t index, nf_point at)
{
    const nf_signs *signs = work->signs;
    nf_point point = nf_signs_place(signs, at);
    for (int axis = 0; axis < 3; axis++) {
        if (at.at[axis] < signs->walls.min[axis] + GRAIN)
            point.at[axis] = signs->layout.bounds.min[axis];
        if (at.at[axis] > signs->walls.max[axis] - GRAIN)
            point.at[axis] = signs->layout.bounds.max[axis];
        work->positions[3 * index + axis] = (float)(point.at[axis] - work->origin[axis]);
    }
}

/// The area, but at least a cell's: small triangles' normals are all as good as each other.
static float weight_of(const nf_net *net, const nf_net_triangle *triangle)
{
    nf_corners corners;
    for (int k = 0; k < 3; k++)
        corners.at[k] = NF_POINT(net->vertices[triangle->vertices[k]].at);
    return (float)nf_max(nf_area(&corners), 1);
}

/// Leaves `index` in place of each corner's link, which only this vertex follows. The normal is
/// weighted by area, so that a large flat face stays flat to its rim.
static void write_sector(const shading *work, const nf_sectors *all, int sector, uint32_t index)
{
    const nf_net *net = &work->net;
    uint32_t first = all->corners[all->starts[sector]];
    float sum[3] = {0};
    nf_color_sum colors = {0};
    for (int i = all->starts[sector]; i < all->starts[sector + 1]; i++) {
        const nf_net_triangle *triangle = &net->triangles[all->corners[i] / 4];
        *nf_net_next(net, all->corners[i]) = index;
        float weight = weight_of(net, triangle);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += weight * triangle->normal[axis];
        nf_color_add(&colors, triangle->color);
    }
    bool cancels = nf_dot_floats(sum, sum) < 1e-6f; // Both sides of a blade.
    const float *normal = cancels ? net->triangles[first / 4].normal : sum;
    write_shade(work, index, normal, nf_color_mean(&colors));
    nf_point at = NF_POINT(net->vertices[nf_corner_vertex(net, first)].at);
    if (work->bevels && sector > 0)
        at = nf_step(at, nf_into_sector(net, all, sector, NF_POINT(normal)), BEVEL);
    write_position(work, index, at);
}

/// A neighbour may have no index yet, so each triangle starts with a corner of the net instead.
static void write_bevel(const nf_sectors *all, const uint32_t *indices, uint32_t *to)
{
    for (int i = 0; i < all->count; i++) {
        *to++ = nf_corner_after(all->corners[all->starts[i]], 1);
        *to++ = indices[i];
        *to++ = indices[(i > 0 ? i : all->count) - 1];
    }
    for (int i = 2; i < all->count; i++) {
        *to++ = all->corners[0];
        *to++ = indices[i - 1];
        *to++ = indices[i];
    }
}

/// The indices of the triangles that the bevels have for a repeat, and for those after it.
static uint32_t *bevel_at(const shading *work, uint32_t repeat)
{
    return work->indices + 3 * (work->runs[count_runs(work)].triangles + 2 * (size_t)repeat);
}

static void write_sectors(const shading *work, uint32_t vertex, run place)
{
    nf_sectors all;
    nf_find_sectors(&work->net, vertex, work->splits, &all);
    uint32_t indices[NF_MOST_NEIGHBOURS] = {place.originals};
    for (int i = 1; i < all.count; i++) {
        uint32_t repeat = place.repeats + (uint32_t)i - 1;
        indices[i] = work->runs[count_runs(work)].originals + repeat;
        work->originals[repeat] = place.originals;
    }
    for (int i = 0; i < all.count; i++)
        write_sector(work, &all, i, indices[i]);
    if (work->bevels && all.count > 1)
        write_bevel(&all, indices, bevel_at(work, place.repeats));
}

static bool write_vertices(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const shading *work = data;
    run place = work->runs[index];
    for (size_t i = index * RUN; i < run_end(index, work->net.vertex_count); i++) {
        if (work->counts[i] == 0)
            continue;
        const nf_net_vertex *vertex = &work->net.vertices[i];
        bool is_shaded = vertex->flags & NF_VERTEX_IS_SHADED;
        work->numbers[i] = is_shaded ? place.originals : NF_NET_NONE;
        if (is_shaded) {
            write_shade(work, place.originals, vertex->normal, vertex->color);
            write_position(work, place.originals, NF_POINT(vertex->at));
        } else {
            write_sectors(work, (uint32_t)i, place);
        }
        place.repeats += work->counts[i] - 1u;
        place.originals++;
    }
    return true;
}

static inline uint32_t index_of(const shading *work, uint32_t corner)
{
    uint32_t number = work->numbers[nf_corner_vertex(&work->net, corner)];
    return number != NF_NET_NONE ? number : *nf_net_next(&work->net, corner);
}

static bool write_triangles(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const shading *work = data;
    uint32_t *to = work->indices + 3 * (size_t)work->runs[index].triangles;
    for (size_t i = index * RUN; i < run_end(index, work->net.triangle_count); i++)
        for (uint32_t k = 0; work->net.triangles[i].vertices[0] != NF_NET_NONE && k < 3; k++)
            *to++ = index_of(work, 4 * (uint32_t)i + k);
    if (work->bevels) {
        const uint32_t *end = bevel_at(work, work->runs[index + 1].repeats);
        for (to = bevel_at(work, work->runs[index].repeats); to < end; to += 3)
            *to = index_of(work, *to);
    }
    return true;
}

static bool take_arrays(shading *work, nf_isosurface *surface, nf_arena *store)
{
    work->runs[0] = (run){0};
    for (size_t i = 1; i <= count_runs(work); i++) {
        work->runs[i].originals += work->runs[i - 1].originals;
        work->runs[i].repeats += work->runs[i - 1].repeats;
        work->runs[i].triangles += work->runs[i - 1].triangles;
    }
    run total = work->runs[count_runs(work)];
    size_t count = surface->vertex_count = (size_t)total.originals + total.repeats;
    surface->original_count = work->bevels ? count : total.originals;
    surface->triangle_count = total.triangles + (work->bevels ? 2 * (size_t)total.repeats : 0);
    surface->originals = work->originals = nf_arena_take(store, total.repeats, sizeof(uint32_t));
    surface->positions = work->positions = nf_arena_take(store, count, 3 * sizeof(float));
    surface->normals = work->normals = nf_arena_take(store, count, 3 * sizeof(float));
    surface->indices = work->indices =
        nf_arena_take(store, surface->triangle_count, 3 * sizeof(uint32_t));
    bool has_colors = work->signs->field->attribute != NF_ATTRIBUTE_NONE;
    work->colors = has_colors ? nf_arena_take(store, count, sizeof(uint32_t)) : NULL;
    surface->colors = (const uint8_t *)work->colors;
    return work->originals && work->positions && work->normals && work->indices &&
           (work->colors || !has_colors);
}

bool nf_shade_net(const nf_net *net, const nf_signs *signs, const nf_extract_options *options,
                  nf_isosurface *surface, nf_arena *store, nf_arena *scratch)
{
    const nf_host *host = &options->grid.host;
    shading work = {.net = *net,
                    .signs = signs,
                    .splits = options->normals != NF_NORMALS_SMOOTH,
                    .bevels = options->normals == NF_NORMALS_BEVEL,
                    .origin = surface->origin};
    size_t runs = count_runs(&work);
    work.numbers = nf_arena_take(scratch, net->vertex_count, sizeof *work.numbers);
    work.counts = nf_arena_take(scratch, net->vertex_count, sizeof *work.counts);
    work.runs = nf_arena_take(scratch, runs + 1, sizeof *work.runs);
    const double *spacing = signs->spacing;
    double grain = GRAIN * nf_min(spacing[0], nf_min(spacing[1], spacing[2]));
    if (!work.numbers || !work.counts || !work.runs ||
        !nf_parallel_for(host, NF_UNREPORTED, runs, measure_run, &work, store->error) ||
        !take_arrays(&work, surface, store) ||
        !nf_parallel_for(host, NF_UNREPORTED, runs, write_vertices, &work, store->error) ||
        !nf_part_positions(work.positions, surface->original_count, grain, scratch))
        return false;
    for (size_t i = surface->original_count; i < surface->vertex_count; i++) {
        size_t original = work.originals[i - surface->original_count];
        for (int axis = 0; axis < 3; axis++)
            work.positions[3 * i + axis] = work.positions[3 * original + axis];
    }
    return nf_parallel_for(host, (nf_stage){0.95, 1}, runs, write_triangles, &work, store->error);
}
