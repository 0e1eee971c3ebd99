#include "surface/fit.h"

#include "base/vector.h"

/// Cosines. Normals all within about 4 degrees of their mean are those of one face. Two that are
/// 25 degrees apart make a feature worth leaving the cell for.
#define ONE_FACE 0.9975
#define SHARP 0.9

/// A normal that leans this far along a crease makes it a corner.
#define LEAST_LEAN 0.15

/// In cells: how far out of its cell a vertex may lie unchecked.
#define SLACK 0.05

/// The least-squares system of some planes, for a step from the mean of their points.
typedef struct planes {
    nf_point rows[3], right;
} planes;

static void add_plane(planes *system, nf_point normal, double height)
{
    for (int axis = 0; axis < 3; axis++)
        system->rows[axis] = nf_step(system->rows[axis], normal, normal.at[axis]);
    system->right = nf_step(system->right, normal, height);
}

static bool solve(const planes *system, nf_point *step)
{
    const nf_point *rows = system->rows;
    nf_point minors[3] = {nf_cross(rows[1], rows[2]), nf_cross(rows[2], rows[0]),
                          nf_cross(rows[0], rows[1])};
    double determinant = nf_dot(rows[0], minors[0]);
    if (determinant < 1e-6)
        return false;
    for (int axis = 0; axis < 3; axis++)
        step->at[axis] = nf_dot(minors[axis], system->right) / determinant;
    return true;
}

/// What is known of a loop.
typedef struct fitting {
    const nf_crossing *const *loop;
    int count;
    nf_point middle;
    nf_point normal; ///< The mean, of length 1 or 0.
} fitting;

static nf_point normal_at(const fitting *work, int index)
{
    return NF_POINT(work->loop[index]->normal);
}

/// How far a crossing's plane is above the middle.
static double height_at(const fitting *work, int index)
{
    return nf_dot(normal_at(work, index),
                  nf_minus(NF_POINT(work->loop[index]->point), work->middle));
}

/// Moves from the middle along the mean normal. Sets the least cosine to that normal.
static nf_point fit_face(const fitting *work, double *least)
{
    double sum = 0, weight = 1e-9;
    *least = 1;
    for (int i = 0; i < work->count; i++) {
        double cosine = nf_dot(normal_at(work, i), work->normal);
        sum += cosine * height_at(work, i);
        weight += cosine * cosine;
        *least = nf_min(*least, cosine);
    }
    return nf_step(work->middle, work->normal, sum / weight);
}

/// The direction along the crease of the two normals that are nearest to a right angle, or zero.
/// Sets the least cosine between any two.
static nf_point find_crease(const fitting *work, double *least)
{
    int pair[2] = {0, 1};
    double squarest = 2;
    *least = 1;
    for (int i = 1; i < work->count; i++) {
        for (int k = 0; k < i; k++) {
            double cosine = nf_dot(normal_at(work, i), normal_at(work, k));
            *least = nf_min(*least, cosine);
            if (fabs(cosine) < squarest) {
                squarest = fabs(cosine);
                pair[0] = i;
                pair[1] = k;
            }
        }
    }
    return nf_unit(nf_cross(normal_at(work, pair[0]), normal_at(work, pair[1])));
}

/// A corner or, if there is none or `seeks_corner` is false, the nearest point of a crease.
static bool fit_feature(const fitting *work, nf_point crease, bool seeks_corner, nf_point *point)
{
    planes system = {0};
    double lean = 0;
    for (int i = 0; i < work->count; i++) {
        add_plane(&system, normal_at(work, i), height_at(work, i));
        lean = nf_max(lean, fabs(nf_dot(normal_at(work, i), crease)));
    }
    if (!seeks_corner || lean < LEAST_LEAN)
        add_plane(&system, crease, 0);
    nf_point step;
    if (!solve(&system, &step))
        return false;
    *point = nf_step(work->middle, step, 1);
    return true;
}

/// The share of the way from the middle to `point` that stays in the cell.
static double share_in_cell(const fitting *work, nf_point point, const int cell[3])
{
    double share = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = work->middle.at[axis], to = point.at[axis];
        double end = nf_clamp(to, cell[axis] - SLACK, cell[axis] + 1 + SLACK);
        if (end != to)
            share = nf_min(share, (end - from) / (to - from));
    }
    return share;
}

static nf_point kept_in_cell(const fitting *work, nf_point point, const int cell[3])
{
    return nf_between(work->middle, point, share_in_cell(work, point, cell));
}

static nf_fitted strayed(nf_point point, nf_point fallback)
{
    return (nf_fitted){.point = point, .has_strayed = true, .fallback = fallback};
}

nf_fitted nf_fit_vertex(const nf_crossing *const *loop, int count, const int cell[3], int dimension)
{
    fitting work = {.loop = loop, .count = count};
    double share = 1.0 / count;
    for (int i = 0; i < count; i++) {
        work.middle = nf_step(work.middle, NF_POINT(loop[i]->point), share);
        work.normal = nf_step(work.normal, normal_at(&work, i), 1);
    }
    work.normal = nf_unit(work.normal);
    double least;
    nf_point on_face = fit_face(&work, &least), feature;
    if (least > ONE_FACE)
        return (nf_fitted){.point = on_face, .is_smooth = true, .normal = work.normal};

    nf_fitted plain = {.point = kept_in_cell(&work, on_face, cell)};
    nf_point crease = find_crease(&work, &least);
    if (!fit_feature(&work, crease, least < SHARP, &feature))
        return plain;
    if (share_in_cell(&work, feature, cell) == 1)
        return (nf_fitted){.point = feature};
    double distance = nf_point_distance(feature, work.middle);
    if (least >= SHARP)
        return distance < 1 ? strayed(feature, plain.point) : plain;

    nf_point on_crease = feature;
    fit_feature(&work, crease, false, &on_crease);
    nf_point fallback = kept_in_cell(&work, on_crease, cell);
    if (distance < nf_vertex_reach(dimension))
        return strayed(feature, fallback);
    if (nf_point_distance(on_crease, work.middle) < nf_vertex_reach(dimension))
        return strayed(on_crease, fallback);
    return (nf_fitted){.point = fallback};
}
