// Points and cubic Bezier curves in the plane. Lines and quadratics are held as cubics too.
#ifndef NF_OUTLINE_CURVE_H
#define NF_OUTLINE_CURVE_H

#include "base/geometry.h"
#include "base/list.h"

typedef struct nf_xy {
    double x, y;
} nf_xy;

typedef struct nf_curve {
    nf_xy at[4];
} nf_curve;

/// Closed contours. Within one, each curve starts exactly where the last one ends.
typedef struct nf_contours {
    nf_list curves; ///< Of nf_curve.
    nf_list ends;   ///< Of size_t: for each contour, the index after its last curve.
} nf_contours;

static inline nf_xy nf_xy_add(nf_xy a, nf_xy b)
{
    return (nf_xy){a.x + b.x, a.y + b.y};
}

static inline nf_xy nf_xy_subtract(nf_xy a, nf_xy b)
{
    return (nf_xy){a.x - b.x, a.y - b.y};
}

static inline nf_xy nf_xy_scale(nf_xy a, double factor)
{
    return (nf_xy){a.x * factor, a.y * factor};
}

/// from + amount * direction
static inline nf_xy nf_xy_step(nf_xy from, nf_xy direction, double amount)
{
    return nf_xy_add(from, nf_xy_scale(direction, amount));
}

static inline nf_xy nf_xy_mix(nf_xy a, nf_xy b, double t)
{
    return nf_xy_step(a, nf_xy_subtract(b, a), t);
}

static inline double nf_xy_dot(nf_xy a, nf_xy b)
{
    return a.x * b.x + a.y * b.y;
}

/// Positive if `b` points to the left of `a`.
static inline double nf_xy_cross(nf_xy a, nf_xy b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double nf_xy_length(nf_xy a)
{
    return sqrt(nf_xy_dot(a, a));
}

static inline double nf_xy_squared_distance(nf_xy a, nf_xy b)
{
    nf_xy between = nf_xy_subtract(a, b);
    return nf_xy_dot(between, between);
}

/// Zero stays zero.
static inline nf_xy nf_xy_unit(nf_xy a)
{
    double length = nf_xy_length(a);
    return length > 0 ? nf_xy_scale(a, 1 / length) : a;
}

static inline bool nf_xy_equal(nf_xy a, nf_xy b)
{
    return a.x == b.x && a.y == b.y;
}

static inline nf_curve nf_curve_line(nf_xy from, nf_xy to)
{
    return (nf_curve){{from, nf_xy_mix(from, to, 1.0 / 3), nf_xy_mix(to, from, 1.0 / 3), to}};
}

static inline nf_curve nf_curve_reversed(const nf_curve *curve)
{
    return (nf_curve){{curve->at[3], curve->at[2], curve->at[1], curve->at[0]}};
}

static inline nf_xy nf_curve_chord(const nf_curve *curve)
{
    return nf_xy_subtract(curve->at[3], curve->at[0]);
}

/// One of the three sides of the control polygon.
static inline nf_xy nf_curve_leg(const nf_curve *curve, int index)
{
    return nf_xy_subtract(curve->at[index + 1], curve->at[index]);
}

/// The square of a bound on how far the curve strays from even motion along its chord.
static inline double nf_curve_squared_slack(const nf_curve *curve)
{
    nf_curve line = nf_curve_line(curve->at[0], curve->at[3]);
    return 0.75 * 0.75 *
           nf_max(nf_xy_squared_distance(curve->at[1], line.at[1]),
                  nf_xy_squared_distance(curve->at[2], line.at[2]));
}

static inline void nf_curve_split(nf_curve curve, double t, nf_curve *before, nf_curve *after)
{
    const nf_xy *p = curve.at;
    nf_xy a = nf_xy_mix(p[0], p[1], t), b = nf_xy_mix(p[1], p[2], t), c = nf_xy_mix(p[2], p[3], t);
    nf_xy ab = nf_xy_mix(a, b, t), bc = nf_xy_mix(b, c, t), middle = nf_xy_mix(ab, bc, t);
    *before = (nf_curve){{p[0], a, ab, middle}};
    *after = (nf_curve){{middle, bc, c, p[3]}};
}

/// Moves an end (0 or 3) and its control point together, which keeps the direction there.
static inline void nf_curve_move_end(nf_curve *curve, int end, nf_xy to)
{
    nf_xy *control = &curve->at[end == 0 ? 1 : 2];
    *control = nf_xy_add(*control, nf_xy_subtract(to, curve->at[end]));
    curve->at[end] = to;
}

nf_xy nf_curve_point(const nf_curve *curve, double t);
nf_xy nf_curve_velocity(const nf_curve *curve, double t);

/// The stretch from one parameter to another, backwards if `to` is the lesser.
nf_curve nf_curve_between(const nf_curve *curve, double from, double to);

/// The unit direction of travel at an end (0 or 3), even if the control point lies on it.
/// Zero for a curve that is a single point.
nf_xy nf_curve_direction(const nf_curve *curve, int end);

/// The signed area that the curve sweeps as seen from `origin`, positive anticlockwise.
double nf_curve_area(const nf_curve *curve, nf_xy origin);

/// Finds, in order, the parameters well within 0..1 where the curve turns back along an axis.
/// Returns how many.
int nf_curve_turning_points(const nf_curve *curve, int axis, double parameters[2]);

static inline nf_contours nf_contours_in(nf_arena *arena)
{
    return (nf_contours){NF_LIST(nf_curve, arena), NF_LIST(size_t, arena)};
}

static inline size_t nf_contours_start(const nf_contours *contours, size_t contour)
{
    return contour > 0 ? ((const size_t *)contours->ends.items)[contour - 1] : 0;
}

/// Makes a contour of the curves that were pushed since the last one, if there are any.
static inline void nf_contours_close(nf_contours *contours)
{
    if (contours->curves.count > nf_contours_start(contours, contours->ends.count))
        NF_PUSH(&contours->ends, &contours->curves.count);
}

static inline bool nf_contours_failed(const nf_contours *contours)
{
    return contours->curves.failed || contours->ends.failed;
}

/// Fails with NF_ERROR_LIMIT if `count` curves are too many for an outline.
bool nf_check_curve_count(size_t count, nf_error *error);

#endif
