// Times the distance transform, or an image's field and its bake, through the public API:
//
//     raster_driver THREADS PIXELS OUTPUT transform|bake WIDTH HEIGHT DEPTH RANGE
//
// PIXELS is a file of bytes. A bake gives u8 texels of that RANGE, or floats for 0. The times and
// OUTPUT are as in driver.h.
#include "driver.h"

#include <nearfield/nearfield.h>

#include <stdlib.h>
#include <string.h>

static void transform(bench_job *job, const nf_image *image, size_t count)
{
    nf_transform_options options = {.host.threads = job->threads};
    nf_error error;
    double start = bench_seconds();
    float *distances = bench_allocate_as_numpy(count * sizeof *distances);
    if (!nf_distance_transform(image->pixels, image->size, distances, &options, &error))
        bench_fail(error.message);
    bench_finish(job, 0, bench_seconds() - start, distances, count);
    free(distances);
}

static void bake(bench_job *job, const nf_image *image, size_t count)
{
    nf_bake_options options = nf_bake_defaults();
    options.host.threads = job->threads;
    options.range = bench_take_number(job);
    options.format = options.range > 0 ? NF_FORMAT_U8 : NF_FORMAT_F32;
    nf_error error;
    double start = bench_seconds();
    nf_field *field = nf_image_create(image, NULL, &options.host, &error);
    double built = bench_seconds();
    nf_grid *grid = field ? nf_bake(field, &options, &error) : NULL;
    if (!grid)
        bench_fail(error.message);
    bench_finish(job, built - start, bench_seconds() - built, nf_grid_texels(grid),
                 options.range > 0 ? 0 : count);
    nf_grid_free(grid);
    nf_field_free(field);
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = {.arguments = argv + 1};
    job.threads = (int)bench_take_number(&job);
    const char *path = bench_take_text(&job);
    job.output = bench_take_text(&job);
    bool bakes = strcmp(bench_take_text(&job), "bake") == 0;
    nf_image image = {.channels = 1, .format = NF_FORMAT_U8};
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        image.size[axis] = (int)bench_take_number(&job);
        count *= image.size[axis] > 0 ? (size_t)image.size[axis] : 1;
    }
    void *pixels = bench_read_bytes(path, count);
    image.pixels = pixels;
    (bakes ? bake : transform)(&job, &image, count);
    free(pixels);
    return 0;
}
