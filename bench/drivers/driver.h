/// What the timed programs share. Each is run as
///
///     DRIVER THREADS VERTICES INDICES OUTPUT TASK ARGUMENT...
///
/// It reads a mesh from raw float32 and uint32 files, does its task once, prints the seconds spent
/// building and the seconds spent querying, and writes float32 distances unless OUTPUT is "-".
/// Any failure ends the program.
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include <stddef.h>
#include <stdint.h>

typedef struct bench_job {
    int threads;
    float *vertices;
    size_t vertex_count;
    uint32_t *indices;
    size_t triangle_count;
    const char *output;
    char **arguments; ///< Those not yet taken, from TASK on.
} bench_job;

/// `resolution` cells along each side of a cube, sampled at their centres.
typedef struct bench_grid {
    int resolution;
    double min[3];
    double side;
} bench_grid;

_Noreturn void bench_fail(const char *message);
void *bench_allocate(size_t bytes);

/// Asks for huge pages, as NumPy does for the arrays that peers in Python fill.
void *bench_allocate_as_numpy(size_t bytes);

double bench_seconds(void);

/// Reads a file of three 4-byte numbers for each item. Free the result.
void *bench_read_triples(const char *path, size_t *count);

/// Reads the start of a file, into memory as NumPy would allocate it. Free the result.
void *bench_read_bytes(const char *path, size_t count);

/// Runs `run_once` up to 15 times, until the runs add up to a second, and returns the median of the
/// seconds that it returns.
double bench_median(double (*run_once)(void *data), void *data);

/// Writes a file, unless `path` is "-".
void bench_write(const char *path, const void *bytes, size_t size);

bench_job bench_start(char **argv);
const char *bench_take_text(bench_job *job);
double bench_take_number(bench_job *job);

/// Takes RESOLUTION MIN_X MIN_Y MIN_Z SIDE.
bench_grid bench_take_grid(bench_job *job);
size_t bench_grid_samples(const bench_grid *grid);

/// Reports the times and the distances, and frees the job's mesh.
void bench_finish(bench_job *job, double build_seconds, double query_seconds,
                  const float *distances, size_t count);

#endif
