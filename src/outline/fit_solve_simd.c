// Meeting the rules. In each sweep every rule pulls on its four texels, and each texel then moves
// by the weighted mean of its pulls, with momentum. All move at once, so a straight bar stays
// straight. A point that is far astray counts for less, which minimises the area that is wrong, not
// its square: where rules conflict, the many outvote the few.
#include "outline/fit.h"

#define SPACING 0.4f // Between points.
#define ASTRAY 0.025 // A point with a larger median is a fault.
#define FAR_ASTRAY 0.1f
#define FULL_VOTE 0.018f // A point with a larger median counts for less.
#define STIFFNESS 0.01f  // The weight of leaving a texel as it is.
#define OVERSHOOT 2.0f
#define MOMENTUM 0.6f

enum { MOST_POINTS = 1024 }; // On one edge, which may be far longer than the canvas.

/// For each channel of a texel, the weighted sum of its pulls, and then of the weights.
typedef union tally {
    float both __attribute__((vector_size(2 * sizeof(quad))));
    quad sum[2];
} tally;

typedef struct solving {
    nf_fitting fit;
    tally *tallies;   ///< For each texel; set only for movers.
    uint32_t *movers; ///< The texels that some rule pulls on.
    quad *speeds;     ///< For each of those.
    size_t mover_count;
} solving;

/// An edge's length, in spaces between points.
static float steps_along(const nf_canvas *canvas, const nf_edge *edge)
{
    return (float)nf_min(1 / (sqrtf(edge->chord_scale) * canvas->texel * SPACING), MOST_POINTS);
}

static void add_points_of(nf_fitting *work, const nf_edge *edge)
{
    const nf_canvas *canvas = work->canvas;
    float scale = 1 / canvas->texel, steps = steps_along(canvas, edge);
    int count = 1 + (int)steps;
    float stride = 1 / (float)count, weight = steps * stride;
    for (int first = 0; first < count; first += LANE_COUNT) {
        lanes t = (lanes_count(first) + 0.5f) * stride;
        lanes at[2], whole[2];
        unsigned inside = lanes_first_bits((size_t)(count - first));
        for (int axis = 0; axis < 2; axis++) {
            lanes along = t * (edge->c[0][axis] + t * (edge->c[1][axis] + t * edge->c[2][axis]));
            at[axis] = (edge->start[axis] - canvas->at[axis][0] + along) * scale;
            inside &= lanes_bits(lanes_less(lanes_splat(0), at[axis]) &
                                 lanes_less(at[axis], lanes_splat((float)canvas->size[axis] - 1)));
            whole[axis] = lanes_floor(at[axis]);
            at[axis] -= whole[axis];
        }
        lanes cell = whole[1] * (float)work->stride + whole[0];
        for (; inside; inside &= inside - 1) {
            int i = __builtin_ctz(inside);
            work->points[work->point_count++] =
                (nf_fit_rule){.shares = nf_fit_shares(at[0][i], at[1][i]),
                              .cell = (uint32_t)cell[i],
                              .weight = weight};
        }
    }
}

bool NF_KERNEL(nf_fit_add_points)(nf_fitting *work)
{
    const nf_outline *outline = work->canvas->outline;
    double steps = 0;
    for (size_t i = 0; i < outline->chords.count; i++)
        steps += 1 + steps_along(work->canvas, &outline->edges[i]);
    work->points = nf_arena_take(work->scratch, (size_t)steps + 1, sizeof *work->points);
    for (size_t i = 0; work->points && i < outline->chords.count; i++)
        add_points_of(work, &outline->edges[i]);
    return work->points != NULL;
}

void NF_KERNEL(nf_fit_check_points)(const nf_fitting *work)
{
    const nf_fitting own = *work; // Writing the flags could otherwise change any of it.
    const nf_fit_rule *points = own.points;
    const float astray = (float)nf_max(ASTRAY, own.level);
    for (size_t i = own.playing; i < own.point_count; i++) {
        float off = fabsf(quad_median(nf_fit_filter(&own, &points[i]))[0]);
        if (off > astray) {
            nf_fit_alert(&own, points[i].cell);
            own.flags[points[i].cell] |= off > FAR_ASTRAY ? NF_FIT_ASTRAY | NF_FIT_CHANGED : 0;
        }
    }
}

static void enlist_points(nf_fitting *work)
{
    nf_fit_rule *points = work->points;
    size_t playing = work->playing;
    for (size_t i = playing, count = work->point_count; i < count; i++) {
        if (!(work->flags[points[i].cell] & NF_FIT_IN_PLAY))
            continue;
        nf_fit_rule point = points[i];
        points[i] = points[playing];
        points[playing++] = point;
    }
    work->playing = playing;
}

/// Every rule in play is in an alerted cell, so the movers are the corners of those.
static bool list_movers(solving *work)
{
    const nf_fitting *fit = &work->fit;
    size_t texels = fit->stride * (size_t)fit->canvas->size[1], count = 0;
    work->tallies = nf_arena_take(fit->scratch, texels, sizeof *work->tallies);
    work->movers = nf_arena_take(fit->scratch, texels + 1, sizeof *work->movers);
    if (!work->tallies || !work->movers)
        return false;
    for (size_t i = 0; i < texels; i += 8) {
        const uint8_t *above = fit->flags + i, *below = above - fit->stride;
        uint64_t moves =
            nf_fit_eight(above, NF_FIT_IN_PLAY) | nf_fit_eight(above - 1, NF_FIT_IN_PLAY) |
            nf_fit_eight(below, NF_FIT_IN_PLAY) | nf_fit_eight(below - 1, NF_FIT_IN_PLAY);
        for (; moves; moves &= moves - 1) {
            size_t texel = i + (size_t)__builtin_ctzll(moves) / 8;
            work->movers[count] = (uint32_t)texel;
            count += texel < texels;
        }
    }
    if (!(work->speeds = nf_arena_take(fit->scratch, count, sizeof *work->speeds)))
        return false;
    for (size_t i = 0; i < count; i++) {
        work->speeds[i] = quad_splat(0);
        work->tallies[work->movers[i]] = (tally){0};
    }
    work->mover_count = count;
    return true;
}

NF_INLINE void pull(const solving *work, const nf_fit_rule *rule, quad change, quad weight)
{
    quad weighted = change * weight;
    tally both = {__builtin_shufflevector(weighted, weight, 0, 1, 2, 3, 4, 5, 6, 7)};
    tally *below = work->tallies + rule->cell, *above = below + work->fit.stride;
    const float *shares = (const float *)&rule->shares;
    below[0].both += both.both * shares[0];
    below[1].both += both.both * shares[1];
    above[0].both += both.both * shares[2];
    above[1].both += both.both * shares[3];
}

static void sweep(solving work, float overshoot, float momentum)
{
    const nf_fit_rule *points = work.fit.points, *guards = work.fit.guards.items;
    for (const nf_fit_rule *point = points; point < points + work.fit.playing; point++) {
        quad values = nf_fit_filter(&work.fit, point), median = quad_median(values);
        quad weight = point->weight / quad_max(quad_abs(median) * (1 / FULL_VOTE), quad_splat(1));
        pull(&work, point, -values, quad_where(values * (values - median) <= 0, weight));
    }
    for (const nf_fit_rule *guard = guards; guard < guards + work.fit.guards.count; guard++) {
        quad missing = nf_fit_shortfall(&work.fit, guard);
        pull(&work, guard, missing * guard->side,
             quad_where(missing > 0, quad_splat(guard->weight)));
    }
    for (size_t i = 0; i < work.mover_count; i++) {
        uint32_t texel = work.movers[i];
        tally *pulls = &work.tallies[texel];
        quad speed =
            work.speeds[i] * momentum + overshoot * pulls->sum[0] / (pulls->sum[1] + STIFFNESS);
        work.speeds[i] = speed;
        work.fit.texels[texel] += speed;
        *pulls = (tally){0};
    }
}

bool NF_KERNEL(nf_fit_solve)(nf_fitting *work, int sweeps)
{
    enlist_points(work);
    if (work->playing + work->guards.count == 0)
        return true;
    nf_arena_mark mark = work->scratch->top;
    solving state = {.fit = *work};
    if (!list_movers(&state))
        return false;
    for (int i = 1; i < sweeps; i++)
        sweep(state, OVERSHOOT, MOMENTUM);
    sweep(state, (1 + OVERSHOOT) / 2, 0);
    work->scratch->top = mark;
    return true;
}
