// The triangles around a vertex are sorted into sides by the field's normals that they carry. Each
// side becomes a vertex, with their mean normal and colour.
#include "surface/shading.h"

#include "mesh/vector.h"
#include "surface/colors.h"
#include "surface/crossings.h"

enum { RUN = 8192, MOST_SIDES = 8 };

/// Positions in one cube of this many cells a side count as the same.
#define GRAIN 0.001

/// Normals with a lesser cosine between them, about 35 degrees, are on two sides of a sharp edge.
#define SAME_SIDE 0.82f

typedef struct side {
    const float *first_normal;
    float normal[3]; ///< Weighted by area, so that a large flat face stays flat to its rim.
    nf_color_sum colors;
} side;

/// What comes before a run of vertices or triangles in the result.
typedef struct run {
    uint32_t originals, repeats, triangles;
} run;

typedef struct shading {
    nf_net net;
    const nf_signs *signs;
    bool splits;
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

/// Finds the side for a normal, or starts one.
static inline int find_side(const shading *work, side *sides, int *count, const float *normal)
{
    for (int i = 0; i < *count; i++)
        if (!work->splits || nf_dot_floats(sides[i].first_normal, normal) > SAME_SIDE)
            return i;
    if (*count == MOST_SIDES)
        return 0;
    sides[*count] = (side){.first_normal = normal};
    return (*count)++;
}

static int count_sides(const shading *work, const nf_net_vertex *vertex)
{
    side sides[MOST_SIDES];
    int count = 0;
    if (vertex->flags & NF_VERTEX_IS_GONE)
        return 0;
    if (vertex->flags & NF_VERTEX_IS_SHADED || !work->splits)
        return 1;
    for (uint32_t at = vertex->first_corner; at != NF_NET_NONE; at = *nf_net_next(&work->net, at))
        if (work->net.triangles[at / 4].vertices[0] != NF_NET_NONE)
            find_side(work, sides, &count, work->net.triangles[at / 4].normal);
    return count;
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
        int count = count_sides(work, &net->vertices[i]);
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

static void write_side(const shading *work, size_t index, const side *own)
{
    bool cancels = nf_dot_floats(own->normal, own->normal) < 1e-6f; // Both sides of a blade.
    write_shade(work, index, cancels ? own->first_normal : own->normal,
                nf_color_mean(&own->colors));
}

/// The area, but at least a cell's: small triangles' normals are all as good as each other.
static float weight_of(const nf_net *net, const nf_net_triangle *triangle)
{
    nf_corners corners;
    for (int k = 0; k < 3; k++)
        corners.at[k] = nf_point_of(net->vertices[triangle->vertices[k]].at);
    return (float)nf_max(nf_area(&corners), 1);
}

/// Leaves each corner's index in the result in place of its link, which only this vertex follows.
static void write_sides(const shading *work, const nf_net_vertex *vertex, uint32_t original,
                        uint32_t first_repeat)
{
    side sides[MOST_SIDES];
    int count = 0;
    for (uint32_t at = vertex->first_corner, next; at != NF_NET_NONE; at = next) {
        const nf_net_triangle *triangle = &work->net.triangles[at / 4];
        uint32_t *link = nf_net_next(&work->net, at);
        next = *link;
        if (triangle->vertices[0] == NF_NET_NONE)
            continue;
        int found = find_side(work, sides, &count, triangle->normal);
        *link = found == 0 ? original : first_repeat + (uint32_t)found - 1;
        float weight = weight_of(&work->net, triangle);
        for (int i = 0; i < 3; i++)
            sides[found].normal[i] += weight * triangle->normal[i];
        nf_color_add(&sides[found].colors, triangle->color);
    }
    for (int i = 0; i < count; i++)
        write_side(work, i == 0 ? original : first_repeat + (uint32_t)i - 1, &sides[i]);
}

static void write_position(const shading *work, const nf_net_vertex *vertex, float *position)
{
    const nf_signs *signs = work->signs;
    nf_point point = nf_signs_place(signs, nf_point_of(vertex->at));
    for (int axis = 0; axis < 3; axis++) {
        if (vertex->at[axis] < signs->walls.min[axis] + GRAIN)
            point.at[axis] = signs->layout.bounds.min[axis];
        if (vertex->at[axis] > signs->walls.max[axis] - GRAIN)
            point.at[axis] = signs->layout.bounds.max[axis];
        position[axis] = (float)(point.at[axis] - work->origin[axis]);
    }
}

static size_t count_runs(const shading *work)
{
    return nf_groups(work->net.triangle_count > work->net.vertex_count ? work->net.triangle_count
                                                                       : work->net.vertex_count,
                     RUN);
}

static bool write_vertices(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const shading *work = data;
    run place = work->runs[index];
    uint32_t original_count = work->runs[count_runs(work)].originals;
    for (size_t i = index * RUN; i < run_end(index, work->net.vertex_count); i++) {
        if (work->counts[i] == 0)
            continue;
        const nf_net_vertex *vertex = &work->net.vertices[i];
        bool is_shaded = vertex->flags & NF_VERTEX_IS_SHADED;
        work->numbers[i] = is_shaded ? place.originals : NF_NET_NONE;
        if (is_shaded)
            write_shade(work, place.originals, vertex->normal, vertex->color);
        else
            write_sides(work, vertex, place.originals, original_count + place.repeats);
        write_position(work, vertex, work->positions + 3 * (size_t)place.originals);
        for (int k = 1; k < work->counts[i]; k++)
            work->originals[place.repeats++] = place.originals;
        place.originals++;
    }
    return true;
}

static bool write_triangles(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const shading *work = data;
    uint32_t *indices = work->indices + 3 * (size_t)work->runs[index].triangles;
    for (size_t i = index * RUN; i < run_end(index, work->net.triangle_count); i++) {
        const nf_net_triangle *triangle = &work->net.triangles[i];
        for (int k = 0; triangle->vertices[0] != NF_NET_NONE && k < 3; k++) {
            uint32_t number = work->numbers[triangle->vertices[k]];
            *indices++ = number != NF_NET_NONE ? number : triangle->next_corners[k];
        }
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
    surface->original_count = total.originals;
    surface->triangle_count = total.triangles;
    surface->originals = work->originals = nf_arena_take(store, total.repeats, sizeof(uint32_t));
    surface->positions = work->positions = nf_arena_take(store, count, 3 * sizeof(float));
    surface->normals = work->normals = nf_arena_take(store, count, 3 * sizeof(float));
    surface->indices = work->indices = nf_arena_take(store, total.triangles, 3 * sizeof(uint32_t));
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
