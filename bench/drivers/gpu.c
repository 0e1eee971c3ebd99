// Times a job on the best GPU with a warm context, and compares its results with the CPU's:
//
//     gpu_driver THREADS VERTICES INDICES - bake GRID | sample POINTS_FILE
//     gpu_driver THREADS MASK - - transform WIDTH HEIGHT DEPTH
//
// It prints the seconds in kernels, from host memory to host memory, and on the CPU, and then the
// largest difference. A mesh's build and the result's allocation are on the clock.
#include "card.h"

#include <nearfield/nearfield.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    bench_job job;
    nf_host host;
    void (*run)(struct trial *self);
    bench_grid cube;
    nf_points points;
    uint8_t *mask;
    int size[3];

    size_t count;
    nf_grid *grid;
    float *distances; ///< Where there is no grid.
    nf_error error;
} trial;

static void require(const trial *self, bool done)
{
    if (!done)
        bench_fail(self->error.message);
}

static nf_field *make_mesh(trial *self)
{
    const bench_job *job = &self->job;
    nf_triangles triangles = {
        {job->vertices, job->vertex_count, NF_FLOAT}, job->indices, job->triangle_count, NULL};
    nf_mesh_options options = nf_mesh_defaults();
    options.host = self->host;
    nf_field *mesh = nf_mesh_create(triangles, &options, &self->error);
    require(self, mesh);
    return mesh;
}

static void bake(trial *self)
{
    nf_bake_options options = nf_bake_defaults();
    options.host = self->host;
    options.has_bounds = true;
    for (int axis = 0; axis < 3; axis++) {
        options.size[axis] = self->cube.resolution;
        options.bounds.min[axis] = self->cube.min[axis];
        options.bounds.max[axis] = self->cube.min[axis] + self->cube.side;
    }
    nf_field *mesh = make_mesh(self);
    self->grid = nf_bake(mesh, &options, &self->error);
    require(self, self->grid);
    nf_field_free(mesh);
}

static void sample(trial *self)
{
    nf_field *mesh = make_mesh(self);
    self->distances = bench_allocate_as_numpy(self->count * sizeof(float));
    require(self, nf_sample(mesh, self->points, self->distances, NULL, &self->host, &self->error));
    nf_field_free(mesh);
}

static void transform(trial *self)
{
    self->distances = bench_allocate_as_numpy(self->count * sizeof(float));
    nf_transform_options options = {.host = self->host};
    require(self,
            nf_distance_transform(self->mask, self->size, self->distances, &options, &self->error));
}

static const float *results(const trial *self)
{
    return self->grid ? nf_grid_texels(self->grid) : self->distances;
}

static void free_results(const trial *self)
{
    nf_grid_free(self->grid);
    free(self->distances);
}

static double wall_seconds(void *data)
{
    trial *self = data;
    free_results(self);
    double start = bench_seconds();
    self->run(self);
    return bench_seconds() - start;
}

static void read_mask(trial *self, char **argv)
{
    self->job = (bench_job){.threads = (int)strtol(argv[1], NULL, 10), .arguments = argv + 6};
    self->count = 1;
    for (int axis = 0; axis < 3; axis++) {
        self->size[axis] = (int)bench_take_number(&self->job);
        self->count *= self->size[axis] > 0 ? (size_t)self->size[axis] : 1;
    }
    self->mask = bench_read_bytes(argv[2], self->count);
    self->run = transform;
}

static void read_mesh(trial *self, char **argv)
{
    self->job = bench_start(argv);
    self->run = strcmp(bench_take_text(&self->job), "bake") == 0 ? bake : sample;
    if (self->run == bake) {
        self->cube = bench_take_grid(&self->job);
        self->count = bench_grid_samples(&self->cube);
    } else {
        float *points = bench_read_triples(bench_take_text(&self->job), &self->count);
        self->points = (nf_points){points, self->count, NF_FLOAT};
    }
}

int main(int argc, char **argv)
{
    trial cpu = {0};
    (argc > 5 && strcmp(argv[5], "transform") == 0 ? read_mask : read_mesh)(&cpu, argv);
    cpu.host.threads = cpu.job.threads;
    trial gpu = cpu;
    gpu.host.device = nf_device_create(&(nf_device_options){.choice = NF_DEVICE_GPU}, &gpu.error);
    require(&gpu, gpu.host.device);
    wall_seconds(&gpu);
    double kernels = bench_kernel_median(gpu.host.device, wall_seconds, &gpu),
           wall = bench_median(wall_seconds, &gpu);
    double on_cpu = bench_median(wall_seconds, &cpu), worst = 0;
    const float *found = results(&gpu), *expected = results(&cpu);
    for (size_t i = 0; i < cpu.count; i++) {
        double difference = fabsf(found[i] - expected[i]);
        worst = difference > worst || isnan(difference) ? difference : worst;
    }
    printf("%.9f %.9f %.9f %g\n", kernels, wall, on_cpu, worst);
    free_results(&gpu);
    free_results(&cpu);
    nf_device_free(gpu.host.device);
    return 0;
}
