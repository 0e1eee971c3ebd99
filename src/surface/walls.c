#include "surface/walls.h"

#include "base/vector.h"
#include "field/scouting.h"
#include "mesh/thin.h"
#include "surface/options.h"

/// Tried in turn after the default.
static const int FINER[] = {192, 256, 384, 512};

/// A lattice that fills its box would else come to tens of millions.
#define MOST_TRIANGLES 4e6

/// The share of the surface that may stay too thin.
#define FEW_WALLS 0.03

/// The two faces of a wall have a lesser cosine between them.
#define OPPOSED (-0.85)

/// In cells. A vertex that is nearer to the true surface is left where it was fitted.
#define LEAST_RESTORED 0.05

typedef struct gauging {
    nf_scouting found;
    nf_point probes[NF_SCOUTS];
    float values[NF_SCOUTS], slopes[NF_SCOUTS][3], slopes_behind[NF_SCOUTS][3];
} gauging;

/// The share of the points found that have the far face of a wall within `depth` behind them.
static bool measure_walls(const nf_field *field, gauging *work, double depth, double *share,
                          nf_arena *scratch)
{
    size_t count = (size_t)work->found.count, thin = 0;
    for (size_t i = 0; i < count; i++)
        work->probes[i] =
            nf_step(work->found.points[i], nf_unit(NF_POINT(work->slopes[i])), -depth);
    nf_batch batch = {work->probes, count, work->values, *work->slopes_behind};
    if (!nf_field_sample(field, batch, scratch))
        return false;
    for (size_t i = 0; i < count; i++)
        thin += work->values[i] > 0 && nf_dot(nf_unit(NF_POINT(work->slopes[i])),
                                              nf_unit(NF_POINT(work->slopes_behind[i]))) < OPPOSED;
    *share = (double)thin / (double)count;
    return true;
}

/// Roughly, from the share of the box that is within a cell of the surface.
static bool estimate_area(const nf_field *field, gauging *work, const nf_layout *layout,
                          double offset, double *area, nf_arena *scratch)
{
    for (int i = 0; i < NF_SCOUTS; i++)
        work->probes[i] = nf_box_scatter(&layout->bounds, i);
    nf_batch batch = {work->probes, NF_SCOUTS, work->values, *work->slopes_behind};
    if (!nf_field_sample(field, batch, scratch))
        return false;
    double cell = nf_layout_cell(layout), near = 0;
    for (int i = 0; i < NF_SCOUTS; i++)
        near += fabs(work->values[i] - offset) < cell * nf_length(NF_POINT(work->slopes_behind[i]));
    *area = near / NF_SCOUTS * layout->size[0] * layout->size[1] * layout->size[2] * cell * cell;
    return true;
}

static bool try_resolutions(const nf_field *field, nf_extract_options *options, nf_arena *scratch)
{
    nf_layout layout;
    gauging *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!work || !nf_extract_layout(field, options, options->offset, &layout, scratch->error) ||
        !nf_scout(field, &layout.bounds, &work->found, scratch))
        return false;
    if (work->found.count == 0)
        return true;
    nf_batch batch = {work->found.points, (size_t)work->found.count, work->values, *work->slopes};
    if (!nf_field_sample(field, batch, scratch))
        return false;
    nf_extract_options tried = *options;
    double area = 0;
    for (size_t next = 0;; next++) {
        double depth = NF_THIN_CELLS * nf_layout_cell(&layout) - 2 * options->offset, share = 0;
        if (depth > 0 && !measure_walls(field, work, depth, &share, scratch))
            return false;
        if (share <= FEW_WALLS)
            *options = tried;
        if (share <= FEW_WALLS || next == sizeof FINER / sizeof *FINER)
            return true;
        tried.grid.resolution = FINER[next];
        if ((next == 0 && !estimate_area(field, work, &layout, tried.offset, &area, scratch)) ||
            !nf_extract_layout(field, &tried, tried.offset, &layout, scratch->error))
            return false;
        if (2.5 * area > MOST_TRIANGLES * nf_layout_cell(&layout) * nf_layout_cell(&layout))
            return true;
    }
}

bool nf_resolve_walls(const nf_field *field, nf_extract_options *options, nf_error *error)
{
    if (!nf_extract_leaves_cells_open(field, options) || options->offset < 0)
        return true;
    nf_arena scratch = {.allocator = options->grid.host.allocator, .error = error};
    bool done = try_resolutions(field, options, &scratch);
    nf_arena_clear(&scratch);
    return done;
}

static void restore_vertex(const nf_signs *signs, nf_net_vertex *vertex, double height,
                           const float gradient[3])
{
    for (int axis = 0; axis < 3; axis++)
        vertex->at[axis] =
            (float)nf_clamp(vertex->at[axis] - height * gradient[axis] / signs->spacing[axis],
                            signs->walls.min[axis], signs->walls.max[axis]);
    // A wall's round rim has become sharp.
    vertex->flags &= ~(uint32_t)(NF_VERTEX_IS_SHADED | NF_VERTEX_IS_DOMED);
    vertex->flags |= NF_VERTEX_IS_DUE;
}

bool nf_restore_walls(const nf_cell_block *block, const nf_net *net, nf_arena *scratch)
{
    const nf_signs *signs = block->signs;
    size_t count = net->vertex_count;
    nf_point *points = nf_arena_take(scratch, count, sizeof *points);
    float *values = nf_arena_take(scratch, count, 4 * sizeof *values);
    if (!points || !values)
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = nf_signs_place(signs, NF_POINT(net->vertices[i].at));
    nf_batch batch = {points, count, values, values + count};
    if (!nf_field_sample(block->true_field, batch, scratch))
        return false;
    double least = LEAST_RESTORED * nf_layout_cell(&signs->layout);
    for (size_t i = 0; i < count; i++)
        if (values[i] - signs->offset > least)
            restore_vertex(signs, &net->vertices[i], values[i] - signs->offset,
                           batch.gradients + 3 * i);
    return true;
}
