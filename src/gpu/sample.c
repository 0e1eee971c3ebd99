// Sampling points on the card, a round at a time.
#include "gpu/cells.h"
#include "gpu/source.h"

enum { MOST_IN_ROUND = 1 << 22, RUN = 1 << 14 };

/// In the field's longest sides. Further out, floats would lose what the CPU keeps.
#define FURTHEST 1e6

/// How much longer the card takes over a scattered point than over a sample of a grid.
#define SCATTERED_COST 20

typedef struct sampling {
    nf_gpu_task task;
    const nf_sample_job *job;
    nf_point origin;
    double reach;
    size_t first, count; ///< Of the round.
    float *points;
    atomic_bool has_stray; ///< Some point is too far, or is not finite.
} sampling;

static bool convert_run(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    sampling *work = data;
    bool are_near = true;
    for (size_t i = index * RUN; i < nf_min_size((index + 1) * RUN, work->count); i++) {
        nf_point point = work->job->field->dimension == 2
                             ? nf_points_get_2d(work->job->points, work->first + i)
                             : nf_points_get(work->job->points, work->first + i);
        for (int axis = 0; axis < 3; axis++) {
            double at = point.at[axis] - work->origin.at[axis];
            are_near &= fabs(at) <= work->reach;
            work->points[3 * i + (size_t)axis] = are_near ? (float)at : 0;
        }
    }
    if (!are_near)
        atomic_store(&work->has_stray, true);
    return true;
}

static void sample_rounds(sampling *work, const nf_gpu_source *source)
{
    nf_gpu_task *task = &work->task;
    const nf_sample_job *job = work->job;
    const size_t vector = 3 * sizeof(float), total = job->points.count;
    const size_t dimension = (size_t)job->field->dimension;
    size_t round = nf_gpu_capacity(task, 2 * vector + sizeof(float), vector);
    round = nf_min_size(nf_min_size(round, MOST_IN_ROUND), total);
    work->points = nf_arena_take(&task->scratch, round, vector);
    cl_mem points = nf_gpu_buffer(task, round * vector);
    cl_mem distances = nf_gpu_buffer(task, round * sizeof(float));
    cl_mem gradients = job->gradients ? nf_gpu_buffer(task, round * vector) : NULL;
    void *state = source->begin_sampling(task, job, work->origin);
    for (; state && work->first < total && nf_gpu_ok(task); work->first += round) {
        size_t count = work->count = nf_min_size(round, total - work->first);
        if (!nf_parallel_for(task->host, NF_UNREPORTED, nf_groups(count, RUN), convert_run, work,
                             &task->error) ||
            atomic_load(&work->has_stray))
            return;
        nf_gpu_write(task, points, 0, work->points, count * vector);
        source->sample(task, state, points, (cl_uint)count, distances, gradients);
        cl_event done = nf_gpu_submit(task);
        nf_gpu_read(task, distances, done,
                    nf_gpu_span(job->distances + work->first, count * sizeof(float)));
        if (gradients)
            nf_gpu_read(task, gradients, done,
                        nf_gpu_span(job->gradients + dimension * work->first,
                                    count * dimension * sizeof(float)));
        nf_gpu_progress(task, (double)(work->first + count) / (double)total);
    }
}

nf_outcome nf_gpu_sample(const nf_sample_job *job, const nf_host *host, nf_error *error)
{
    const nf_field *field = job->field;
    double count = (double)job->points.count;
    nf_gpu_cost cost;
    const nf_gpu_source *source = nf_gpu_find_source(field, NF_NEED_VALUES, count, host, &cost);
    if (!source || !source->sample || job->points.count == 0)
        return NF_LEFT_TO_CPU;
    cost.kernels *= SCATTERED_COST;
    cost.bytes += count * (job->gradients ? 40 : 28); // Converting counts as a second transfer.
    sampling work = {.job = job,
                     .origin = nf_box_centre(&field->bounds),
                     .reach = FURTHEST * nf_box_longest_side(&field->bounds)};
    if (source->keeps_origin) {
        work.origin = (nf_point){0};
        work.reach = NF_WARP_REACH;
    }
    nf_gpu_use use = job->gradients ? NF_GPU_TO_SLOPE : NF_GPU_TO_SAMPLE;
    if (!nf_gpu_may_take_written(host, source->write, field, use, &cost) ||
        !nf_gpu_begin(&work.task, host, cost))
        return NF_LEFT_TO_CPU;
    sample_rounds(&work, source);
    work.task.is_given_up |= atomic_load(&work.has_stray); // The CPU samples it, or names it.
    return nf_gpu_end(&work.task, error);
}
