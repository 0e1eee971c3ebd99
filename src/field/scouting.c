// A value overestimates by at least its ratio to the distance to any point of the surface. Unlike
// the slope, that ratio stays small far from a twisted shape, and sees past a jump in the field.
#include "field/scouting.h"

#include "base/vector.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 10,
    OUTLIERS = 2, // The steepest findings are left out: they come from poles and tips.
    MOST_OVERESTIMATE = 32,
};

/// A scout has arrived when it is this near, as a share of the box's radius.
#define ARRIVED 1e-3

/// Slopes this close to 1 are taken to be 1.
#define SLOPE_SLACK 0.03

typedef struct scouting {
    const nf_box *box;
    nf_point starts[NF_SCOUTS], places[NF_SCOUTS];
    float start_values[NF_SCOUTS], values[NF_SCOUTS], gradients[NF_SCOUTS][3];
    int walking;
    float slopes[2 * NF_SCOUTS]; ///< At each point that was found, then the ratio at each start.
    float offsets[3][NF_SCOUTS]; ///< Of those points from the box's centre, in radii.
} scouting;

static void scatter(scouting *work)
{
    nf_box wide = nf_box_grown(*work->box, 3, nf_box_radius(work->box) / 2);
    for (int i = 0; i < NF_SCOUTS; i++)
        work->places[i] = work->starts[i] = nf_box_scatter(i % 2 ? &wide : work->box, i);
    work->walking = NF_SCOUTS;
}

static bool is_near_box(const nf_box *box, nf_point point, double margin)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(point.at[axis] >= box->min[axis] - margin &&
              point.at[axis] <= box->max[axis] + margin))
            return false;
    return true;
}

/// One step of Newton's method. Scouts that have arrived or are lost leave the list.
static void walk(scouting *work, nf_scouting *found)
{
    double radius = nf_box_radius(work->box);
    int kept = 0;
    for (int i = 0; i < work->walking; i++) {
        const float *gradient = work->gradients[i];
        nf_point uphill = {{gradient[0], gradient[1], gradient[2]}}, place = work->places[i];
        double slope = nf_length(uphill), gap = work->values[i] / slope;
        if (!isfinite(gap))
            continue;
        // Stopping just short keeps a slope under foot where the inside is level.
        double stride = nf_clamp(gap * (1 - ARRIVED / 8), -radius, radius) / slope;
        for (int axis = 0; axis < 3; axis++)
            place.at[axis] -= uphill.at[axis] * stride;
        if (fabs(gap) > ARRIVED * radius) {
            work->places[kept++] = place;
        } else if (is_near_box(work->box, place, 0.02 * radius)) {
            work->slopes[found->count] = (float)slope;
            found->points[found->count++] = place;
        }
    }
    work->walking = kept;
}

/// In radii of the box.
static float distance_to_found(const scouting *work, int count, const float from[3])
{
    uint32_t least = UINT32_MAX; // Squares are in the order of their bits, and integers vectorise.
    for (int i = 0; i < count; i++) {
        float x = work->offsets[0][i] - from[0], y = work->offsets[1][i] - from[1];
        float z = work->offsets[2][i] - from[2], squared = x * x + y * y + z * z;
        uint32_t bits;
        memcpy(&bits, &squared, sizeof bits);
        least = bits < least ? bits : least;
    }
    float squared;
    memcpy(&squared, &least, sizeof squared);
    return sqrtf(squared);
}

static void measure_ratios(scouting *work, const nf_scouting *found)
{
    nf_point centre = nf_box_centre(work->box);
    double radius = nf_box_radius(work->box);
    for (int i = 0; i < found->count; i++)
        for (int axis = 0; axis < 3; axis++)
            work->offsets[axis][i] =
                (float)((found->points[i].at[axis] - centre.at[axis]) / radius);
    for (int i = 0; i < NF_SCOUTS; i++) {
        float from[3];
        for (int axis = 0; axis < 3; axis++)
            from[axis] = (float)((work->starts[i].at[axis] - centre.at[axis]) / radius);
        double distance = (distance_to_found(work, found->count, from) + ARRIVED) * radius;
        double ratio = work->start_values[i] / distance;
        work->slopes[found->count + i] = ratio > 0 ? (float)nf_min(ratio, FLT_MAX) : 0;
    }
}

static int compare_floats(const void *a, const void *b)
{
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static void judge(scouting *work, nf_scouting *found)
{
    size_t count = (size_t)found->count;
    measure_ratios(work, found);
    qsort(work->slopes, count, sizeof(float), compare_floats);
    double usual = work->slopes[count / 4];
    qsort(work->slopes, count + NF_SCOUTS, sizeof(float), compare_floats);
    double worst =
        nf_min(work->slopes[count + NF_SCOUTS - 1 - OUTLIERS], MOST_OVERESTIMATE * usual);
    found->gain = fabs(usual - 1) > SLOPE_SLACK ? 1 / usual : 1;
    // An author's own factor of safety is kept, unless it would take rays too long.
    found->stride = worst > 1 + SLOPE_SLACK ? 0.9 / worst : nf_max(0.25 / worst, 1);
}

static bool scout(const nf_field *field, const nf_box *box, nf_scouting *found, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    scouting *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!work)
        return false;
    work->box = box;
    found->count = 0;
    found->stride = found->gain = 1;
    scatter(work);
    for (int round = 0; round < MOST_ROUNDS && work->walking > 0; round++) {
        // Scouts are far apart, so they gain nothing from being sampled together.
        for (int i = 0; i < work->walking; i += NF_SAMPLE_LEAF) {
            nf_batch batch = {work->places + i,
                              (size_t)nf_min_int(NF_SAMPLE_LEAF, work->walking - i),
                              work->values + i, work->gradients[i]};
            if (!nf_field_sample(field, batch, scratch))
                return false;
        }
        if (round == 0)
            memcpy(work->start_values, work->values, sizeof work->values);
        walk(work, found);
    }
    if (found->count > OUTLIERS)
        judge(work, found);
    scratch->top = mark;
    return true;
}

bool nf_scout(const nf_field *field, const nf_box *box, nf_scouting *found, nf_arena *scratch)
{
    if (!scout(field, box, found, scratch))
        return false;
    if (!field->methods->steep_members)
        return true;
    nf_arena_mark mark = scratch->top;
    nf_scouting *own = nf_arena_take(scratch, 1, sizeof *own);
    nf_member members[NF_MOST_PARTS];
    int count;
    if (!own || !field->methods->steep_members(field, box, members, &count, scratch))
        return false;
    for (int i = 0; i < count; i++) {
        if (!scout(members[i].field, box, own, scratch))
            return false;
        double stride = nf_max(own->stride / members[i].scale, found->gain / MOST_OVERESTIMATE);
        found->stride = nf_min(found->stride, stride);
    }
    scratch->top = mark;
    return true;
}
