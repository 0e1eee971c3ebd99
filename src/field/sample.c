// Sampling scattered points: they are sorted into compact runs, and the field is restricted to
// each.
#include "base/cluster.h"
#include "base/error.h"
#include "field/device.h"

enum {
    RUN = NF_SAMPLE_LEAF * NF_FANOUT * NF_FANOUT, // Points in a thread's share of work.
    SHORT_RUN = NF_SAMPLE_LEAF * NF_FANOUT,       // The same, when there are few in all.
    ROUND = 1 << 22,                              // Points sorted at a time, which bounds memory.
};

typedef struct sampling {
    const nf_field *field;
    nf_points points;
    float *distances;
    float *gradients;
    nf_attribute attribute; ///< What `distances` gets in their place, if anything.
    nf_isa isa;
    size_t first;   ///< The point that the current round starts at.
    nf_spots spots; ///< Its points, counted from there.
    size_t run;
} sampling;

static nf_point get_point(const sampling *work, size_t index)
{
    return work->field->dimension == 2 ? nf_points_get_2d(work->points, work->first + index)
                                       : nf_points_get(work->points, work->first + index);
}

static bool place_spots(void *data, size_t index, nf_arena *scratch)
{
    const sampling *work = data;
    nf_point centre = nf_box_centre(&work->field->bounds);
    for (size_t i = index * RUN; i < nf_min_size((index + 1) * RUN, work->spots.count); i++) {
        nf_point point = get_point(work, i);
        if (!nf_point_in_range(point))
            return NF_FAIL(scratch->error, NF_ERROR_INPUT,
                           "point %zu is (%g, %g, %g); coordinates must be finite and within %g",
                           work->first + i, point.at[0], point.at[1], point.at[2],
                           NF_MAX_COORDINATE);
        nf_spots_set(&work->spots, i, point, centre);
    }
    return true;
}

static bool sample_run(void *data, size_t index, nf_arena *scratch)
{
    const sampling *work = data;
    const uint32_t *order = work->spots.index + index * work->run;
    size_t count = nf_min_size(work->run, work->spots.count - index * work->run);
    nf_point *points = nf_arena_take(scratch, count, sizeof *points);
    float *results = nf_arena_take(scratch, count, 4 * sizeof *results);
    if (!points || !results)
        return false;

    nf_box box = NF_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        points[i] = get_point(work, order[i]);
        nf_box_include(&box, points[i]);
    }
    const nf_field *field = work->field;
    if (count > NF_SAMPLE_LEAF && !work->attribute)
        field = nf_field_restrict(field, &box, NF_NEED_VALUES, scratch);
    nf_batch batch = {points, count, results, work->gradients ? results + count : NULL};
    if (!field ||
        !(work->attribute ? nf_field_sample_attribute : nf_field_sample)(field, batch, scratch))
        return false;

    size_t dimension = (size_t)work->field->dimension;
    size_t width = work->attribute == NF_ATTRIBUTE_COLOR ? 3 : 1;
    for (size_t i = 0; i < count; i++) {
        size_t place = work->first + order[i];
        for (size_t k = 0; k < width; k++)
            work->distances[width * place + k] = batch.distances[width * i + k];
        for (size_t axis = 0; work->gradients && axis < dimension; axis++)
            work->gradients[dimension * place + axis] = batch.gradients[3 * i + axis];
    }
    return true;
}

static bool sample_round(sampling *work, const nf_host *host, nf_error *error)
{
    double total = (double)work->points.count;
    nf_stage stage = {(double)work->first / total,
                      (double)(work->first + work->spots.count) / total};
    work->run = work->spots.count >= (size_t)16 * RUN ? RUN : SHORT_RUN;
    return nf_parallel_for(host, NF_UNREPORTED, nf_groups(work->spots.count, RUN), place_spots,
                           work, error) &&
           nf_cluster(work->spots, NF_SAMPLE_LEAF, work->isa, host, error) &&
           nf_parallel_for(host, stage, nf_groups(work->spots.count, work->run), sample_run, work,
                           error);
}

static bool sample_all(sampling *work, const nf_host *host, nf_error *error)
{
    size_t count = work->points.count;
    if (!work->field || (count > 0 && (!work->points.coordinates || !work->distances)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the field, points and distances must not be NULL");
    host = nf_host_or_default(host);
    nf_sample_job job = {work->field, work->points, work->distances, work->gradients};
    nf_outcome outcome = work->attribute ? NF_LEFT_TO_CPU : NF_OFFER(sample, &job, host, error);
    if (outcome != NF_LEFT_TO_CPU)
        return outcome == NF_DONE;
    nf_arena memory = {.allocator = host->allocator, .error = error};
    bool done = nf_isa_choose(&work->isa, error) &&
                nf_spots_take(&work->spots, nf_min_size(count, ROUND), &memory);
    for (; done && work->first < count; work->first += ROUND) {
        work->spots.count = nf_min_size(ROUND, count - work->first);
        done = sample_round(work, host, error);
    }
    nf_arena_clear(&memory);
    return done;
}

bool nf_sample(const nf_field *field, nf_points points, float *distances, float *gradients,
               const nf_host *host, nf_error *error)
{
    sampling work = {.field = field, .points = points};
    work.distances = distances;
    work.gradients = gradients;
    return sample_all(&work, host, error);
}

bool nf_sample_attribute(const nf_field *field, nf_points points, float *values,
                         const nf_host *host, nf_error *error)
{
    if (!field || !field->attribute)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the field has no colour or material; a formula has them if it returns "
                       "(red, green, blue, distance) or (distance, material)");
    sampling work = {.field = field, .points = points, .attribute = field->attribute};
    work.distances = values;
    return sample_all(&work, host, error);
}
