#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

void bench_fail(const char *message)
{
    fprintf(stderr, "driver: %s\n", message);
    exit(1);
}

void *bench_allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        bench_fail("out of memory");
    return memory;
}

void *bench_allocate_as_numpy(size_t bytes)
{
    const uintptr_t page = 4096;
    char *memory = bench_allocate(bytes);
    size_t offset = page - (uintptr_t)memory % page;
    if (bytes > offset)
        madvise(memory + offset, bytes - offset, MADV_HUGEPAGE);
    return memory;
}

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *bench_read_triples(const char *path, size_t *count)
{
    const size_t item_bytes = 3 * sizeof(float);
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        bench_fail("cannot open an input");
    *count = (size_t)status.st_size / item_bytes;
    // Embree reads the last item with a 16-byte load.
    void *items = bench_allocate((*count + 1) * item_bytes);
    if (fread(items, item_bytes, *count, file) != *count)
        bench_fail("cannot read an input");
    fclose(file);
    return items;
}

void *bench_read_bytes(const char *path, size_t count)
{
    void *bytes = bench_allocate_as_numpy(count);
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, count, file) != count)
        bench_fail("cannot read an input");
    fclose(file);
    return bytes;
}

double bench_median(double (*run_once)(void *data), void *data)
{
    double sorted[15], total = 0;
    size_t count = 0;
    for (; count < sizeof sorted / sizeof *sorted && total < 1; count++) {
        double seconds = run_once(data);
        size_t place = count;
        for (; place > 0 && sorted[place - 1] > seconds; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = seconds;
        total += seconds;
    }
    return sorted[(count - 1) / 2];
}

void bench_write(const char *path, const void *bytes, size_t size)
{
    if (strcmp(path, "-") == 0)
        return;
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        bench_fail("cannot write the output");
}

const char *bench_take_text(bench_job *job)
{
    if (!*job->arguments)
        bench_fail("too few arguments: see bench/drivers/driver.h");
    return *job->arguments++;
}

double bench_take_number(bench_job *job)
{
    const char *text = bench_take_text(job);
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end)
        bench_fail("an argument is not a number");
    return number;
}

bench_job bench_start(char **argv)
{
    bench_job job = {.arguments = argv + 1};
    job.threads = (int)bench_take_number(&job);
    job.vertices = bench_read_triples(bench_take_text(&job), &job.vertex_count);
    job.indices = bench_read_triples(bench_take_text(&job), &job.triangle_count);
    job.output = bench_take_text(&job);
    return job;
}

bench_grid bench_take_grid(bench_job *job)
{
    bench_grid grid = {.resolution = (int)bench_take_number(job)};
    for (int axis = 0; axis < 3; axis++)
        grid.min[axis] = bench_take_number(job);
    grid.side = bench_take_number(job);
    return grid;
}

size_t bench_grid_samples(const bench_grid *grid)
{
    return (size_t)grid->resolution * grid->resolution * grid->resolution;
}

void bench_finish(bench_job *job, double build_seconds, double query_seconds,
                  const float *distances, size_t count)
{
    printf("%.9f %.9f\n", build_seconds, query_seconds);
    free(job->vertices);
    free(job->indices);
    bench_write(job->output, distances, count * sizeof *distances);
}
