// Counts the triangles that rays along +x cross.
#include "mesh/sign.h"

#include "mesh/crossing.h"
#include "mesh/sweep.h"

enum { WORD_BITS = 64, ROW_WORDS = NF_BLOCK_LENGTH / WORD_BITS };

/// With more than these across a triangle's box, it pays to find the rays that may meet it.
enum { FEW_RAYS = 6 };

/// Past the mesh along x, in local units.
#define FAR_END 2.0f

NF_INLINE int cross_triangle(const nf_surface *surface, size_t triangle, int64_t y, int64_t z,
                             double *x)
{
    return nf_cross_triangle(nf_surface_corner(surface, triangle, 0)->at,
                             nf_surface_corner(surface, triangle, 1)->at,
                             nf_surface_corner(surface, triangle, 2)->at, y, z, x);
}

static bool within_bounds(const nf_surface *surface, int axis, double local)
{
    return fabs(local) <= nf_box_side(&surface->bounds, axis) / 2 * surface->scale;
}

/// The samples of a block along one axis that lie in the mesh's box.
typedef struct span {
    int first, count;            ///< Within the block.
    double at[NF_BLOCK_LENGTH];  ///< Lattice coordinates, from sample `first`.
    double start, inverse_pitch; ///< In local units.
} span;

static void find_span(const nf_surface *surface, const nf_block *block, int axis, span *found)
{
    found->first = found->count = 0;
    for (int i = 0; i < block->size[axis]; i++) {
        double local =
            surface->scale * nf_layout_position(block->layout, axis, block->first[axis] + i,
                                                surface->origin.at[axis]);
        if (!within_bounds(surface, axis, local))
            continue;
        if (found->count == 0) {
            found->first = i;
            found->start = local;
        }
        found->at[found->count++] = (double)nf_ray_coordinate(local);
    }
    found->inverse_pitch = 1 / (nf_layout_spacing(block->layout, axis) * surface->scale);
}

/// How many of a span's samples come before a local coordinate.
NF_INLINE int samples_before(const span *samples, double local)
{
    return (int)ceil(
        nf_clamp((local - samples->start) * samples->inverse_pitch, 0, samples->count));
}

/// How the count of crossings changes along a row, going back from its far end.
typedef struct row_steps {
    uint64_t marked[ROW_WORDS]; ///< The samples whose step is set.
    int steps[NF_BLOCK_LENGTH]; ///< From the next sample to this one.
} row_steps;

typedef struct raster {
    span spans[3];
    row_steps *rows; ///< [z][y]
} raster;

NF_INLINE void add_step(row_steps *row, int sample, int side)
{
    uint64_t *word = &row->marked[sample / WORD_BITS];
    uint64_t bit = (uint64_t)1 << sample % WORD_BITS;
    row->steps[sample] = (*word & bit ? row->steps[sample] : 0) + side;
    *word |= bit;
}

/// The values of y, in local units, between which rays at a lattice z may meet a triangle.
static nf_interval width_at(const nf_surface *surface, size_t triangle, double z)
{
    nf_interval ys = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        const int64_t *from = nf_surface_corner(surface, triangle, i)->at;
        const int64_t *to = nf_surface_corner(surface, triangle, (i + 1) % 3)->at;
        double first = (double)from[2] - z, second = (double)to[2] - z;
        if (first * second > 0)
            continue;
        double y =
            ((double)from[1] + (double)(to[1] - from[1]) * first / (first - second)) / NF_LATTICE;
        ys = (nf_interval){nf_min(ys.low, y - NF_ROUNDING), nf_max(ys.high, y + NF_ROUNDING)};
    }
    return ys;
}

static void rasterise(void *data, const nf_surface *surface, size_t triangle)
{
    raster *work = data;
    const span *along = &work->spans[0], *ys = &work->spans[1], *zs = &work->spans[2];
    const nf_extent_group *box = &surface->extents[0][triangle / NF_FANOUT];
    size_t lane = triangle % NF_FANOUT;
    int first_y = samples_before(ys, box->sides[0][1][lane]),
        end_y = samples_before(ys, box->sides[1][1][lane]);
    int end_z = samples_before(zs, box->sides[1][2][lane]);
    bool is_wide = end_y - first_y > FEW_RAYS;
    for (int z = samples_before(zs, box->sides[0][2][lane]); z < end_z; z++) {
        if (is_wide) {
            nf_interval width = width_at(surface, triangle, zs->at[z]);
            first_y = samples_before(ys, width.low);
            end_y = samples_before(ys, width.high);
        }
        for (int y = first_y; y < end_y; y++) {
            double x;
            int side =
                cross_triangle(surface, triangle, (int64_t)ys->at[y], (int64_t)zs->at[z], &x);
            int behind = side ? samples_before(along, x / NF_LATTICE) : 0;
            if (behind > 0)
                add_step(&work->rows[z * ys->count + y], behind - 1, side);
        }
    }
}

/// Takes the last mark off a row and returns its sample, or -1.
NF_INLINE int take_last_mark(row_steps *row)
{
    for (int word = ROW_WORDS - 1; word >= 0; word--) {
        if (row->marked[word]) {
            int bit = WORD_BITS - 1 - __builtin_clzll(row->marked[word]);
            row->marked[word] ^= (uint64_t)1 << bit;
            return word * WORD_BITS + bit;
        }
    }
    return -1;
}

static void sign_row(row_steps *row, float *distances)
{
    int crossings = 0;
    for (int last = take_last_mark(row), before; last >= 0; last = before) {
        crossings += row->steps[last];
        before = take_last_mark(row);
        for (int i = before + 1; crossings > 0 && i <= last; i++)
            distances[i] = -distances[i];
    }
}

static float span_end(const span *samples)
{
    return (float)(samples->at[samples->count - 1] / NF_LATTICE);
}

bool NF_KERNEL(nf_sign_block)(const nf_surface *surface, const nf_block *block, nf_arena *scratch)
{
    raster work;
    for (int axis = 0; axis < 3; axis++) {
        find_span(surface, block, axis, &work.spans[axis]);
        if (work.spans[axis].count == 0)
            return true;
    }
    const span *xs = &work.spans[0], *ys = &work.spans[1], *zs = &work.spans[2];
    int rows = ys->count * zs->count;
    work.rows = nf_arena_take(scratch, (size_t)rows, sizeof *work.rows);
    if (!work.rows)
        return false;
    for (int i = 0; i < rows; i++)
        memset(work.rows[i].marked, 0, sizeof work.rows[i].marked);
    nf_sweep rays = {.min = {(float)xs->start, (float)ys->start, (float)zs->start},
                     .max = {FAR_END, span_end(ys), span_end(zs)}};
    NF_KERNEL(nf_visit_sweep)(surface, &rays, rasterise, &work);
    for (int i = 0; i < rows; i++) {
        float *row = nf_block_row(block, ys->first + i % ys->count, zs->first + i / ys->count);
        sign_row(&work.rows[i], row + xs->first);
    }
    return true;
}

/// In lattice coordinates.
typedef struct ray {
    double x;
    int64_t y, z;
    int winding;
    nf_crossing_fn *crossed;
    void *data;
} ray;

static void count_crossing(void *data, const nf_surface *surface, size_t triangle)
{
    ray *cast = data;
    double x = 0;
    int side = cross_triangle(surface, triangle, cast->y, cast->z, &x);
    if (side == 0 || x <= cast->x)
        return;
    cast->winding += side;
    if (cast->crossed)
        cast->crossed(cast->data, triangle, side);
}

int NF_KERNEL(nf_winding)(const nf_surface *surface, nf_point point, nf_crossing_fn *crossed,
                          void *data)
{
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = nf_surface_local(surface, point, axis);
        if (!within_bounds(surface, axis, at[axis]))
            return 0;
    }
    ray cast = {
        at[0] * NF_LATTICE, nf_ray_coordinate(at[1]), nf_ray_coordinate(at[2]), 0, crossed, data};
    nf_sleeve sleeve = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                        {((float)at[0] + FAR_END) / 2, (float)at[1], (float)at[2]},
                        {(FAR_END - (float)at[0]) / 2, 0, 0}};
    nf_sweep line = {.min = {(float)at[0], (float)at[1], (float)at[2]},
                     .max = {FAR_END, (float)at[1], (float)at[2]},
                     .sleeve = &sleeve};
    NF_KERNEL(nf_visit_sweep)(surface, &line, count_crossing, &cast);
    return cast.winding;
}

static float sign_at(const nf_surface *surface, nf_point point)
{
    return NF_KERNEL(nf_winding)(surface, point, NULL, NULL) > 0 ? -1 : 1;
}

/// A ball that holds no surface. Balls that overlap have the same sign.
typedef struct ball {
    nf_point centre;
    double radius;
    float sign;
} ball;

/// Turns a gradient that points away from the surface so that it points outwards. Very near the
/// surface, where it may point to either side, it is the sign a step along it that tells.
static void turn_outwards(const nf_surface *surface, ball at, double step, float gradient[3])
{
    nf_point away = {{gradient[0], gradient[1], gradient[2]}};
    float sign = at.radius < step ? sign_at(surface, nf_step(at.centre, away, step)) : at.sign;
    for (int axis = 0; axis < 3; axis++)
        gradient[axis] *= sign;
}

void NF_KERNEL(nf_sign_points)(const nf_surface *surface, nf_batch batch)
{
    double rounding = NF_ROUNDING / surface->scale;
    double margin = 8 * NF_CONTACT / surface->scale; // Where solids touch, the skin has slits.
    ball known = {.radius = -INFINITY};
    for (size_t i = 0; i < batch.count; i++) {
        ball at = {batch.points[i], batch.distances[i], known.sign};
        double reach = (at.radius + known.radius) * (1 - NF_ROUNDING) - margin;
        bool inherits = nf_point_distance(at.centre, known.centre) < reach;
        if (!inherits)
            at.sign = sign_at(surface, at.centre);
        if (!inherits || at.radius > known.radius)
            known = at;
        batch.distances[i] *= at.sign;
        if (batch.gradients)
            turn_outwards(surface, at, rounding, batch.gradients + 3 * i);
    }
}
