// Times a world's jobs on the best GPU with a warm context, and compares them with the CPU's:
//
//     gpu_level_driver WORLD.nfw shadows EYE LOOK SUN | clipmaps CENTRE
//
// where each place is three numbers. Every line starts with the seconds in kernels, from host
// memory to host memory, and on the CPU. What follows them is given below.
#include "card.h"

#include <nearfield/nearfield.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, PIXELS = WIDTH * HEIGHT };

/// The tangent of half of a field of view of 50 degrees.
#define HALF_HEIGHT 0.4663

static nf_error error;

static void require(bool done)
{
    if (!done)
        bench_fail(error.message);
}

typedef struct trial {
    nf_world *world;
    nf_host host;
    void (*run)(struct trial *self);

    nf_receivers receivers;
    nf_shadow_options light;
    bool wants_openness, moves;
    float *values;

    double centre[3];
    nf_clipmaps *clipmaps;
} trial;

static double wall_seconds(void *data)
{
    trial *self = data;
    double start = bench_seconds();
    self->run(self);
    return bench_seconds() - start;
}

static void print_times(trial *gpu, trial *cpu)
{
    gpu->run(gpu);
    double kernels = bench_kernel_median(gpu->host.device, wall_seconds, gpu),
           wall = bench_median(wall_seconds, gpu);
    printf("%.9f %.9f %.9f", kernels, wall, bench_median(wall_seconds, cpu));
}

static void take_vector(bench_job *job, double vector[3])
{
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = bench_take_number(job);
}

/// The positions and normals of what a camera sees, with y up.
static nf_receivers look(const nf_world *world, const double eye[3], const double at[3])
{
    double ahead[3] = {at[0] - eye[0], at[1] - eye[1], at[2] - eye[2]};
    double level = hypot(ahead[0], ahead[2]), length = hypot(level, ahead[1]);
    double right[3] = {-ahead[2] / level, 0, ahead[0] / level}, rise = ahead[1] / length;
    double up[3] = {-right[2] * rise, level / length, right[0] * rise};
    nf_ray *rays = bench_allocate(PIXELS * sizeof *rays);
    nf_ray_hit *hits = bench_allocate(PIXELS * sizeof *hits);
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        double x = (2 * (i % WIDTH) + 1 - WIDTH) * HALF_HEIGHT / HEIGHT;
        double y = (HEIGHT - 2 * row - 1) * HALF_HEIGHT / HEIGHT;
        rays[i] = (nf_ray){{eye[0], eye[1], eye[2]}, .reach = INFINITY};
        for (int axis = 0; axis < 3; axis++)
            rays[i].direction[axis] = ahead[axis] / length + x * right[axis] + y * up[axis];
    }
    require(nf_world_cast(world, rays, PIXELS, hits, NULL, &error));
    float *positions = bench_allocate(6 * sizeof(float) * PIXELS);
    float *normals = positions + (size_t)3 * PIXELS;
    for (int i = 0; i < 3 * PIXELS; i++) {
        positions[i] = hits[i / 3].instance < 0 ? NAN : (float)hits[i / 3].point[i % 3];
        normals[i] = hits[i / 3].normal[i % 3];
    }
    free(rays);
    free(hits);
    return (nf_receivers){WIDTH, HEIGHT, positions, .normals = normals};
}

static void shade(trial *self)
{
    if (self->moves) {
        nf_transform same = nf_world_instance(self->world, 1)->transform;
        require(nf_world_move(self->world, 1, &same, &error));
    }
    self->light.host = self->host;
    nf_shadow_results results = {0};
    *(self->wants_openness ? &results.openness : &results.light) = self->values;
    require(nf_world_shadows(self->world, &self->receivers, &self->light, &results, &error));
}

static int count_differences(const float *a, const float *b, float tolerance)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += !(fabsf(a[i] - b[i]) <= tolerance);
    return count;
}

/// Lines for shadows, occlusion, and shadows after an instance has moved. Each ends with the pixels
/// that differ from the CPU's by more than an 8-bit step, and those that culling changes at all.
static void time_shadows(trial gpu, bench_job *job)
{
    double eye[3], at[3];
    take_vector(job, eye);
    take_vector(job, at);
    gpu.run = shade;
    gpu.light = nf_shadow_defaults();
    take_vector(job, gpu.light.light);
    gpu.receivers = look(gpu.world, eye, at);
    float *values = gpu.values = bench_allocate(2 * sizeof(float) * PIXELS);
    for (int line = 0; line < 3; line++) {
        gpu.wants_openness = line == 1;
        gpu.moves = line == 2;
        trial other = gpu;
        other.values = values + PIXELS;
        other.host.device = NULL;
        print_times(&gpu, &other);
        printf(" %d", count_differences(values, other.values, 1 / 255.0f));
        other.host = gpu.host;
        other.light.no_culling = true;
        shade(&other);
        printf(" %d\n", count_differences(values, other.values, 0));
    }
    free(values);
    free((void *)gpu.receivers.positions);
}

static void update(trial *self)
{
    require(nf_clipmaps_update(self->clipmaps, self->centre, &self->host, &error));
}

static void build(trial *self)
{
    nf_clipmap_options options = nf_clipmap_defaults();
    options.host = self->host;
    nf_clipmaps_free(self->clipmaps);
    self->clipmaps = nf_clipmaps_create(self->world, self->centre, &options, &error);
    require(self->clipmaps);
}

static int greatest_difference(const nf_clipmaps *a, const nf_clipmaps *b)
{
    int most = 0, side = nf_clipmap_defaults().resolution;
    for (int level = 0; level < nf_clipmaps_level_count(a); level++) {
        const nf_clipmap *first = nf_clipmaps_level(a, level),
                         *second = nf_clipmaps_level(b, level);
        for (int i = 0; i < side * side * side; i++) {
            int difference = abs(first->texels[i] - second->texels[i]);
            most = difference > most ? difference : most;
        }
    }
    return most;
}

/// One line, for a build. It ends with the most that a texel differs from the CPU's, and from a new
/// build's after the centre and many instances have moved.
static void time_clipmaps(trial gpu, bench_job *job)
{
    take_vector(job, gpu.centre);
    gpu.run = build;
    trial other = gpu;
    other.host.device = NULL;
    print_times(&gpu, &other);
    printf(" %d", greatest_difference(gpu.clipmaps, other.clipmaps));
    for (int i = 1; i < nf_world_instance_end(gpu.world); i += 50) {
        nf_transform map = nf_world_instance(gpu.world, i)->transform;
        map.rows[0][3] += 0.4;
        require(nf_world_move(gpu.world, i, &map, &error));
        other.centre[i % 3] = gpu.centre[i % 3] += 0.1;
        update(&gpu);
    }
    other.host = gpu.host;
    build(&other);
    printf(" %d\n", greatest_difference(gpu.clipmaps, other.clipmaps));
    nf_clipmaps_free(gpu.clipmaps);
    nf_clipmaps_free(other.clipmaps);
}

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = {.arguments = argv + 1};
    trial gpu = {.world = nf_field_world(nf_load(bench_take_text(&job), NULL, &error))};
    require(gpu.world);
    gpu.host.device = nf_device_create(&(nf_device_options){.choice = NF_DEVICE_GPU}, &error);
    require(gpu.host.device);
    (strcmp(bench_take_text(&job), "shadows") == 0 ? time_shadows : time_clipmaps)(gpu, &job);
    nf_device_free(gpu.host.device);
    nf_world_free(gpu.world);
    return 0;
}
