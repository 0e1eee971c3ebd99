// Times a world's shadows, clipmaps and queries through the public API. It is run as
//
//     level_driver THREADS WORLD.nfw TASK ARGUMENT...
//
//     shadows WIDTH POSITIONS NORMALS SUN_X SUN_Y SUN_Z SIZE culled|all|occlusion OUTPUT
//     clipmaps X Y Z
//     queries POINTS
//
// and prints seconds, each the median of several runs.
#include "driver.h"

#include <nearfield/nearfield.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UPDATES = 64 };

static nf_error error;

static void require(bool done)
{
    if (!done)
        bench_fail(error.message);
}

typedef struct frame {
    const nf_world *world;
    nf_receivers receivers;
    nf_shadow_options options;
    nf_shadow_results results;
} frame;

static double shade_once(void *data)
{
    const frame *work = data;
    double start = bench_seconds();
    require(
        nf_world_shadows(work->world, &work->receivers, &work->options, &work->results, &error));
    return bench_seconds() - start;
}

static void time_shadows(const nf_world *world, bench_job *job)
{
    frame work = {world, .options = nf_shadow_defaults()};
    size_t count;
    work.receivers.width = (int)bench_take_number(job);
    float *positions = bench_read_triples(bench_take_text(job), &count);
    float *normals = bench_read_triples(bench_take_text(job), &count);
    work.receivers.positions = positions;
    work.receivers.normals = normals;
    work.receivers.height = (int)count / work.receivers.width;
    for (int axis = 0; axis < 3; axis++)
        work.options.light[axis] = bench_take_number(job);
    work.options.size = bench_take_number(job);
    work.options.host.threads = job->threads;
    const char *kind = bench_take_text(job);
    work.options.no_culling = strcmp(kind, "all") == 0;
    float *values = bench_allocate(count * sizeof *values);
    *(strcmp(kind, "occlusion") == 0 ? &work.results.openness : &work.results.light) = values;
    printf("%.9f\n", bench_median(shade_once, &work));
    bench_write(bench_take_text(job), values, count * sizeof *values);
    free(values);
    free(positions);
    free(normals);
}

typedef struct following {
    nf_world *world;
    nf_clipmaps *clipmaps;
    nf_clipmap_options options;
    double centre[3];
} following;

static double build_once(void *data)
{
    following *work = data;
    nf_clipmaps_free(work->clipmaps);
    double start = bench_seconds();
    work->clipmaps = nf_clipmaps_create(work->world, work->centre, &work->options, &error);
    require(work->clipmaps);
    return bench_seconds() - start;
}

static double update(following *work)
{
    double start = bench_seconds();
    require(nf_clipmaps_update(work->clipmaps, work->centre, &work->options.host, &error));
    return bench_seconds() - start;
}

/// Comes back from far away, so that every cell is computed again in memory that is ready.
static double rebuild_once(void *data)
{
    following *work = data;
    work->centre[1] += 1e4;
    update(work);
    work->centre[1] -= 1e4;
    return update(work);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/// Prints the mean, the median and the worst, and how many texels differ from a new build's.
static void report_updates(const following *work, double *seconds, int count)
{
    following fresh = {work->world, .options = work->options};
    memcpy(fresh.centre, work->centre, sizeof fresh.centre);
    build_once(&fresh);
    size_t differing = 0, side = (size_t)work->options.resolution;
    for (int level = 0; level < work->options.levels; level++)
        for (size_t i = 0; i < side * side * side; i++)
            differing += nf_clipmaps_level(work->clipmaps, level)->texels[i] !=
                         nf_clipmaps_level(fresh.clipmaps, level)->texels[i];
    nf_clipmaps_free(fresh.clipmaps);
    double total = 0;
    for (int i = 0; i < count; i++)
        total += seconds[i];
    qsort(seconds, (size_t)count, sizeof *seconds, compare_doubles);
    printf("%.9f %.9f %.9f %zu\n", total / count, seconds[count / 2], seconds[count - 1],
           differing);
}

/// Moves each instance that stands in the finest level by a cell, in turn.
static void time_moves(following *work)
{
    const nf_clipmap *finest = nf_clipmaps_level(work->clipmaps, 0);
    const nf_box *box = &finest->layout.bounds;
    double seconds[UPDATES];
    int count = 0;
    for (int i = nf_world_instance_end(work->world) - 1; i >= 0 && count < UPDATES; i--) {
        nf_transform map = nf_world_instance(work->world, i)->transform;
        if (map.rows[0][3] < box->min[0] || map.rows[0][3] > box->max[0] ||
            map.rows[2][3] < box->min[2] || map.rows[2][3] > box->max[2])
            continue;
        map.rows[0][3] += finest->cell;
        double start = bench_seconds();
        require(nf_world_move(work->world, i, &map, &error));
        update(work);
        seconds[count++] = bench_seconds() - start;
    }
    if (count == 0)
        bench_fail("no instance stands in the finest level");
    report_updates(work, seconds, count);
}

static void time_clipmaps(nf_world *world, bench_job *job)
{
    following work = {world, .options = nf_clipmap_defaults()};
    work.options.host.threads = job->threads;
    for (int axis = 0; axis < 3; axis++)
        work.centre[axis] = bench_take_number(job);
    double build = bench_median(build_once, &work);
    printf("%.9f %.9f\n", build, bench_median(rebuild_once, &work));
    time_moves(&work);
    // Eight steps along each axis in turn, which is one step of the coarsest level.
    double seconds[3 * 8];
    for (int i = 0; i < 3 * 8; i++) {
        work.centre[i / 8] += nf_clipmaps_level(work.clipmaps, 0)->cell;
        seconds[i] = update(&work);
    }
    report_updates(&work, seconds, 3 * 8);
    nf_clipmaps_free(work.clipmaps);
}

typedef struct querying {
    const nf_world *world;
    float *points;
    size_t count;
    double radius;
} querying;

static double measure_once(void *data)
{
    const querying *work = data;
    double start = bench_seconds();
    for (const float *at = work->points; at < work->points + 3 * work->count; at += 3)
        nf_world_distance(work->world, (double[]){at[0], at[1], at[2]}, (float[3]){0}, NULL);
    return (bench_seconds() - start) / (double)work->count;
}

/// From each point towards the next.
static double cast_once(void *data)
{
    const querying *work = data;
    double start = bench_seconds();
    for (const float *at = work->points; at < work->points + 3 * (work->count - 1); at += 3) {
        nf_ray ray = {{at[0], at[1], at[2]},
                      {at[3] - at[0], at[4] - at[1], at[5] - at[2]},
                      INFINITY,
                      work->radius};
        require(nf_world_cast(work->world, &ray, 1, &(nf_ray_hit){0}, NULL, &error));
    }
    return (bench_seconds() - start) / (double)(work->count - 1);
}

static void time_queries(const nf_world *world, bench_job *job)
{
    querying work = {.world = world};
    work.points = bench_read_triples(bench_take_text(job), &work.count);
    double distance = bench_median(measure_once, &work), ray = bench_median(cast_once, &work);
    work.radius = 0.3;
    printf("%.12f %.12f %.12f\n", distance, ray, bench_median(cast_once, &work));
    free(work.points);
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = {.arguments = argv + 1};
    job.threads = (int)bench_take_number(&job);
    nf_field *field = nf_load(bench_take_text(&job), NULL, &error);
    require(field);
    nf_world *world = nf_field_world(field);
    const char *task = bench_take_text(&job);
    if (world && strcmp(task, "shadows") == 0)
        time_shadows(world, &job);
    else if (world && strcmp(task, "clipmaps") == 0)
        time_clipmaps(world, &job);
    else if (world && strcmp(task, "queries") == 0)
        time_queries(world, &job);
    else
        bench_fail("the file must hold a world, and the task be shadows, clipmaps or queries");
    nf_field_free(field);
    return 0;
}
