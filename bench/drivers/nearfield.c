// Times Nearfield through its public API. Tasks: `bake GRID`, `bricks RESOLUTION`,
// `sample POINTS_FILE`, and `few POINTS_FILE`, which gives the mean time of a call on the first
// 100.
#include "driver.h"

#include <nearfield/nearfield.h>

#include <stdlib.h>
#include <string.h>

static nf_field *make_mesh(const bench_job *job)
{
    nf_triangles triangles = {
        {job->vertices, job->vertex_count, NF_FLOAT}, job->indices, job->triangle_count, NULL};
    nf_mesh_options options = nf_mesh_defaults();
    options.host.threads = job->threads;
    nf_error error;
    nf_field *mesh = nf_mesh_create(triangles, &options, &error);
    if (!mesh)
        bench_fail(error.message);
    return mesh;
}

static void bake(bench_job *job)
{
    bench_grid cube = bench_take_grid(job);
    nf_bake_options options = nf_bake_defaults();
    options.host.threads = job->threads;
    options.format = NF_FORMAT_F32;
    options.has_bounds = true;
    for (int axis = 0; axis < 3; axis++) {
        options.size[axis] = cube.resolution;
        options.bounds.min[axis] = cube.min[axis];
        options.bounds.max[axis] = cube.min[axis] + cube.side;
    }

    double start = bench_seconds();
    nf_field *mesh = make_mesh(job);
    double built = bench_seconds();
    nf_error error;
    nf_grid *grid = nf_bake(mesh, &options, &error);
    double end = bench_seconds();
    if (!grid)
        bench_fail(error.message);

    bench_finish(job, built - start, end - built, nf_grid_texels(grid), bench_grid_samples(&cube));
    nf_grid_free(grid);
    nf_field_free(mesh);
}

static void bake_bricks(bench_job *job)
{
    nf_bake_options options = nf_bake_defaults();
    options.host.threads = job->threads;
    options.resolution = (int)bench_take_number(job);

    double start = bench_seconds();
    nf_field *mesh = make_mesh(job);
    double built = bench_seconds();
    nf_error error;
    nf_field *volume = nf_bake_bricks(mesh, &options, &error);
    if (!volume)
        bench_fail(error.message);
    bench_finish(job, built - start, bench_seconds() - built, NULL, 0);
    nf_field_free(volume);
    nf_field_free(mesh);
}

static void sample(bench_job *job)
{
    size_t count;
    float *points = bench_read_triples(bench_take_text(job), &count);
    nf_host host = {.threads = job->threads};

    double start = bench_seconds();
    nf_field *mesh = make_mesh(job);
    double built = bench_seconds();
    float *distances = bench_allocate(count * sizeof *distances);
    nf_error error;
    if (!nf_sample(mesh, (nf_points){points, count, NF_FLOAT}, distances, NULL, &host, &error))
        bench_fail(error.message);
    double end = bench_seconds();

    bench_finish(job, built - start, end - built, distances, count);
    free(distances);
    free(points);
    nf_field_free(mesh);
}

static void sample_few(bench_job *job)
{
    enum { POINTS = 100, CALLS = 2000 };
    size_t count;
    float *points = bench_read_triples(bench_take_text(job), &count), distances[POINTS];
    if (count < POINTS)
        bench_fail("there are too few points");
    nf_host host = {.threads = job->threads};
    nf_field *mesh = make_mesh(job);

    double start = bench_seconds();
    nf_error error;
    for (int call = 0; call < CALLS; call++)
        if (!nf_sample(mesh, (nf_points){points, POINTS, NF_FLOAT}, distances, NULL, &host, &error))
            bench_fail(error.message);
    bench_finish(job, 0, (bench_seconds() - start) / CALLS, distances, POINTS);
    free(points);
    nf_field_free(mesh);
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = bench_start(argv);
    const char *task = bench_take_text(&job);
    if (strcmp(task, "bake") == 0)
        bake(&job);
    else if (strcmp(task, "bricks") == 0)
        bake_bricks(&job);
    else if (strcmp(task, "sample") == 0)
        sample(&job);
    else if (strcmp(task, "few") == 0)
        sample_few(&job);
    else
        bench_fail("the task must be bake, bricks, sample or few");
    return 0;
}
