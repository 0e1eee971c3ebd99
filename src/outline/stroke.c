// Each side of a track is drawn as its right-hand side, once forwards and once backwards. Every
// stretch, join and cap then adds area that winds anticlockwise, so overlaps never cancel.
#include "outline/stroke.h"

enum { DEEPEST = 16 }; // Halvings of a curve; only a cusp uses them all.

/// A stretch of the centre line, and the unit directions at its ends.
typedef struct stretch {
    nf_curve curve;
    nf_xy in, out;
} stretch;

/// A stretch that bends more tightly than the pen is wide: the tip runs backwards.
typedef struct pivot {
    nf_xy point; ///< What the pen turns about.
    nf_curve tip;
} pivot;

nf_pen nf_pen_make(const nf_stroke *stroke, double tolerance, nf_contours *out)
{
    return (nf_pen){.stroke = stroke,
                    .radius = stroke->width / 2,
                    .tolerance = tolerance,
                    .out = out,
                    .pivots = NF_LIST(pivot, out->curves.arena),
                    .dash = NF_LIST(nf_curve, out->curves.arena)};
}

static nf_xy right_of(nf_xy direction)
{
    return (nf_xy){direction.y, -direction.x};
}

/// Where the pen's right-hand tip is.
static nf_xy tip(const nf_pen *pen, nf_xy centre, nf_xy direction)
{
    return nf_xy_step(centre, right_of(direction), pen->radius);
}

static void line_to(nf_pen *pen, nf_xy to)
{
    if (!pen->down) {
        pen->first = to;
    } else if (!nf_xy_equal(pen->last, to)) {
        nf_curve line = nf_curve_line(pen->last, to);
        NF_PUSH(&pen->out->curves, &line);
    }
    pen->last = to;
    pen->down = true;
}

/// The curve starts within the tolerance of the last point.
static void curve_to(nf_pen *pen, nf_curve curve)
{
    nf_curve_move_end(&curve, 0, pen->last);
    NF_PUSH(&pen->out->curves, &curve);
    pen->last = curve.at[3];
}

/// The area between the pivots and the tip would wind the wrong way, so go round it in the other
/// direction, then on along the pivots.
static void draw_pivots(nf_pen *pen)
{
    const pivot *pivots = pen->pivots.items;
    size_t count = pen->pivots.count;
    for (int lap = 0; lap < 2 && count > 0; lap++) {
        for (size_t i = count; lap == 1 && i-- > 0;)
            curve_to(pen, nf_curve_reversed(&pivots[i].tip));
        for (size_t i = 0; i < count; i++)
            line_to(pen, pivots[i].point);
        line_to(pen, pivots[count - 1].tip.at[3]);
    }
    pen->pivots.count = 0;
}

static void lift(nf_pen *pen)
{
    draw_pivots(pen);
    line_to(pen, pen->first);
    nf_contours_close(pen->out);
    pen->down = false;
}

/// Turns the pen anticlockwise about its centre.
static void turn(nf_pen *pen, nf_xy centre, nf_xy from, double angle)
{
    // A cubic misses an arc of angle a by about radius * a^6 / 55296.
    double widest = nf_min(pow(55296 * pen->tolerance / 4 / pen->radius, 1.0 / 6), 1.6);
    int count = (int)ceil(angle / nf_max(widest, 0.1));
    double step = angle / count, handle = pen->radius * 4 / 3 * tan(step / 4);
    for (int i = 0; i < count; i++) {
        nf_xy to = nf_xy_step(nf_xy_scale(from, cos(step)), right_of(from), -sin(step));
        nf_xy start = tip(pen, centre, from), end = tip(pen, centre, to);
        curve_to(pen, (nf_curve){{start, nf_xy_step(start, from, handle),
                                  nf_xy_step(end, to, -handle), end}});
        from = to;
    }
}

static void join(nf_pen *pen, nf_xy centre, nf_xy from, nf_xy to, nf_join style)
{
    if (nf_xy_length(nf_xy_subtract(from, to)) * pen->radius <= pen->tolerance / 2)
        return;
    draw_pivots(pen);
    double sine = nf_xy_cross(from, to), cosine = nf_xy_dot(from, to);
    double limit = pen->stroke->miter_limit > 0 ? pen->stroke->miter_limit : 4;
    if (sine < 0) {
        line_to(pen, centre); // On the inside of the turn.
    } else if (style == NF_JOIN_ROUND) {
        turn(pen, centre, from, fabs(atan2(sine, cosine)));
        return;
    } else if (style == NF_JOIN_MITER && limit * limit * (1 + cosine) >= 2) {
        line_to(pen, nf_xy_step(tip(pen, centre, from), from, pen->radius * sine / (1 + cosine)));
    }
    line_to(pen, tip(pen, centre, to));
}

/// From the right-hand tip, around the front, to the left-hand one.
static void cap(nf_pen *pen, nf_xy centre, nf_xy direction)
{
    nf_xy back = nf_xy_scale(direction, -1);
    draw_pivots(pen);
    if (pen->stroke->cap == NF_CAP_ROUND) {
        turn(pen, centre, direction, NF_PI);
        return;
    }
    if (pen->stroke->cap == NF_CAP_SQUARE) {
        nf_xy ahead = nf_xy_step(centre, direction, pen->radius);
        line_to(pen, tip(pen, ahead, direction));
        line_to(pen, tip(pen, ahead, back));
    }
    line_to(pen, tip(pen, centre, back));
}

/// How fast the tip moves along the direction of travel. Negative on the inside of a bend that
/// is tighter than the pen.
static double tip_speed(const nf_pen *pen, const nf_curve *curve, double t)
{
    t = nf_clamp(t, 1e-3, 1 - 1e-3); // At an end, the centre may stand still.
    nf_xy velocity = nf_curve_velocity(curve, t);
    nf_xy early = nf_xy_subtract(nf_curve_leg(curve, 1), nf_curve_leg(curve, 0));
    nf_xy late = nf_xy_subtract(nf_curve_leg(curve, 2), nf_curve_leg(curve, 1));
    nf_xy acceleration = nf_xy_scale(nf_xy_mix(early, late, t), 6);
    double squared = nf_xy_dot(velocity, velocity);
    if (squared == 0)
        return 0;
    return sqrt(squared) + pen->radius * nf_xy_cross(velocity, acceleration) / squared;
}

static bool tip_reverses(const nf_pen *pen, const nf_curve *curve)
{
    bool forwards = false, backwards = false;
    for (int i = 0; i <= 4; i++) {
        double speed = tip_speed(pen, curve, i / 4.0);
        forwards |= speed > pen->tolerance;
        backwards |= speed < -pen->tolerance;
    }
    return forwards && backwards;
}

/// The cubic with the tip's places and velocities at the ends. Returns whether it fits between.
static bool fit_tip(const nf_pen *pen, const stretch *part, nf_curve *fit)
{
    const nf_curve *curve = &part->curve;
    nf_xy start = tip(pen, curve->at[0], part->in), end = tip(pen, curve->at[3], part->out);
    *fit = (nf_curve){{start, nf_xy_step(start, part->in, tip_speed(pen, curve, 0) / 3),
                       nf_xy_step(end, part->out, -tip_speed(pen, curve, 1) / 3), end}};
    if (nf_xy_dot(part->in, part->out) < 0.5 || tip_reverses(pen, curve))
        return false;
    for (int i = 1; i <= 3; i++) {
        double t = i / 4.0;
        nf_xy direction = nf_xy_unit(nf_curve_velocity(curve, t));
        nf_xy miss =
            nf_xy_subtract(nf_curve_point(fit, t), tip(pen, nf_curve_point(curve, t), direction));
        // A miss along the edge hardly moves it.
        if (fabs(nf_xy_cross(direction, miss)) + fabs(nf_xy_dot(direction, miss)) / 16 >
            pen->tolerance / 4)
            return false;
    }
    return true;
}

/// Follows a stretch whose tip has been fitted.
static void sweep(nf_pen *pen, const stretch *part, const nf_curve *fit)
{
    double sine = nf_xy_cross(part->in, part->out);
    bool backwards = nf_xy_dot(nf_curve_chord(fit), nf_xy_add(part->in, part->out)) < 0 && sine < 0;
    double depth =
        backwards ? -nf_xy_dot(nf_curve_chord(&part->curve), part->out) / sine : INFINITY;
    if (depth < pen->radius) {
        nf_xy point = nf_xy_step(part->curve.at[0], right_of(part->in), nf_max(depth, 0));
        NF_PUSH(&pen->pivots, &(pivot){point, *fit});
    } else {
        draw_pivots(pen);
        curve_to(pen, *fit);
    }
}

static void follow(nf_pen *pen, const stretch *part, int depth)
{
    const nf_curve *curve = &part->curve;
    nf_curve fit;
    if (fit_tip(pen, part, &fit)) {
        sweep(pen, part, &fit);
        return;
    }
    double extent = nf_xy_length(nf_curve_chord(curve)) + sqrt(nf_curve_squared_slack(curve));
    if (depth == DEEPEST || extent < pen->tolerance / 4) {
        join(pen, curve->at[3], part->in, part->out, NF_JOIN_ROUND);
        return;
    }
    stretch before = {.in = part->in}, after = {.out = part->out};
    nf_curve_split(*curve, 0.5, &before.curve, &after.curve);
    before.out = nf_curve_direction(&before.curve, 3);
    after.in = nf_curve_direction(&after.curve, 0);
    follow(pen, &before, depth + 1);
    join(pen, after.curve.at[0], before.out, after.in, NF_JOIN_ROUND);
    follow(pen, &after, depth + 1);
}

static stretch track_stretch(const nf_track *track, size_t index, bool backwards)
{
    nf_curve curve = backwards ? nf_curve_reversed(&track->curves[track->count - 1 - index])
                               : track->curves[index];
    return (stretch){curve, nf_curve_direction(&curve, 0), nf_curve_direction(&curve, 3)};
}

static bool draw_side(nf_pen *pen, const nf_track *track, bool backwards)
{
    stretch first = track_stretch(track, 0, backwards), part = first;
    if (!pen->down)
        line_to(pen, tip(pen, first.curve.at[0], first.in));
    for (size_t i = 1;; i++) {
        follow(pen, &part, 0);
        if (!nf_check_curve_count(pen->out->curves.count, pen->dash.arena->error))
            return false;
        if (i == track->count)
            break;
        stretch next = track_stretch(track, i, backwards);
        join(pen, next.curve.at[0], part.out, next.in, pen->stroke->join);
        part = next;
    }
    if (track->closed) {
        join(pen, first.curve.at[0], part.out, first.in, pen->stroke->join);
        lift(pen);
    } else {
        cap(pen, part.curve.at[3], part.out);
    }
    return true;
}

bool nf_pen_draw(nf_pen *pen, const nf_track *track)
{
    if (track->count > 0) {
        if (!draw_side(pen, track, false) || !draw_side(pen, track, true))
            return false;
    } else if (pen->stroke->cap != NF_CAP_BUTT) {
        line_to(pen, tip(pen, track->start, track->direction));
        cap(pen, track->start, track->direction);
        cap(pen, track->start, nf_xy_scale(track->direction, -1));
    }
    if (pen->down)
        lift(pen);
    return !nf_contours_failed(pen->out) && !pen->pivots.failed &&
           nf_check_curve_count(pen->out->curves.count, pen->dash.arena->error);
}
