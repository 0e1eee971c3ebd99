// Times a file's bake or picture on the best GPU with a warm context, and compares with the CPU's:
//
//     gpu_field_driver FILE bake RESOLUTION
//     gpu_field_driver FILE render SAMPLES    at 1920 x 1080, as the command frames it
//     gpu_field_driver FILE baseline SAMPLES  the same, as baseline-tracer.glsl does
//
// It prints the seconds of the first job, which builds the kernels; those of a later one in
// kernels, from host to host, and on the CPU; and then the difference. For a bake that is the
// largest, in cells. For a picture it is the share of bytes that are more than 1 apart.
#include "card.h"

#include <nearfield/nearfield.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    nf_field *field;
    nf_host host;
    int resolution; ///< 0 for a picture.
    nf_grid *grid;
    nf_view view;
    uint8_t *pixels;
    nf_error error;
} trial;

static void require(const trial *self, bool done)
{
    if (!done)
        bench_fail(self->error.message);
}

static void plan_picture(trial *self, bool is_baseline, int samples)
{
    nf_render_options options = nf_render_defaults();
    options.size[0] = 1920;
    options.size[1] = 1080;
    if (is_baseline)
        options.shot = (nf_shot_options){.camera = {{2.2, 2, 4}, {0, 0.2, 0}, 43.6028},
                                         .has_eye = true,
                                         .has_look = true,
                                         .has_sun = true,
                                         .sun = {-0.5, 0.7, 0.4},
                                         .depth_limit = 20,
                                         .shadow_reach = 3,
                                         .sun_size = NF_EFFECT_AUTO,
                                         .occlusion_reach = 0.13};
    options.shot.samples = samples;
    require(self, nf_render_plan(self->field, &options, &self->view, &self->error));
}

static double wall_seconds(void *data)
{
    trial *self = data;
    nf_grid_free(self->grid);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = self->resolution;
    options.host = self->host;
    double start = bench_seconds();
    if (self->resolution > 0)
        require(self, (self->grid = nf_bake(self->field, &options, &self->error)) != NULL);
    else
        require(self, nf_render(self->field, &self->view, self->pixels, &self->host, &self->error));
    return bench_seconds() - start;
}

static double compare_grids(const nf_grid *a, const nf_grid *b)
{
    const nf_grid_info *info = nf_grid_describe(a);
    const float *first = nf_grid_texels(a), *second = nf_grid_texels(b);
    double worst = 0;
    for (size_t i = 0; i < nf_grid_bytes(info) / sizeof(float); i++) {
        double difference = fabsf(first[i] - second[i]);
        worst = difference > worst || isnan(difference) ? difference : worst;
    }
    const nf_layout *layout = &info->layout;
    return worst * layout->size[0] / (layout->bounds.max[0] - layout->bounds.min[0]);
}

static double compare_pictures(const trial *a, const trial *b)
{
    size_t bytes = nf_picture_bytes(&a->view.picture), apart = 0;
    for (size_t i = 0; i < bytes; i++)
        apart += abs(a->pixels[i] - b->pixels[i]) > 1;
    return (double)apart / (double)bytes;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("see bench/drivers/gpu_field.c for the arguments");
    trial cpu = {0};
    require(&cpu, (cpu.field = nf_load(argv[1], NULL, &cpu.error)) != NULL);
    int number = (int)strtol(argv[3], NULL, 10);
    if (strcmp(argv[2], "bake") == 0)
        cpu.resolution = number;
    else
        plan_picture(&cpu, strcmp(argv[2], "baseline") == 0, number);
    trial gpu = cpu;
    cpu.pixels = bench_allocate(1 + nf_picture_bytes(&cpu.view.picture));
    gpu.pixels = bench_allocate(1 + nf_picture_bytes(&gpu.view.picture));
    gpu.host.device = nf_device_create(&(nf_device_options){.choice = NF_DEVICE_GPU}, &gpu.error);
    require(&gpu, gpu.host.device);
    double first = wall_seconds(&gpu);
    double kernels = bench_kernel_median(gpu.host.device, wall_seconds, &gpu),
           wall = bench_median(wall_seconds, &gpu);
    double on_cpu = bench_median(wall_seconds, &cpu);
    printf("%.9f %.9f %.9f %.9f %g\n", first, kernels, wall, on_cpu,
           cpu.grid ? compare_grids(cpu.grid, gpu.grid) : compare_pictures(&cpu, &gpu));
    nf_grid_free(cpu.grid);
    nf_grid_free(gpu.grid);
    free(cpu.pixels);
    free(gpu.pixels);
    nf_device_free(gpu.host.device);
    nf_field_free(cpu.field);
    return 0;
}
