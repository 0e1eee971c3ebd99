// One of the command's jobs through the public API, from file to file:
//
//     features_driver THREADS JOB INPUT OUTPUT VALUE
//
// VALUE is that of the option which bench/cases/features.py names for JOB. It prints the seconds.
// What a job makes is left for the end of the process to free.
#include "driver.h"

#include <nearfield/nearfield.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct task {
    const char *input, *output, *value;
    int number; ///< `value`, if it is one.
    nf_host host;
    nf_error error;
} task;

static void check(const task *self, bool succeeded)
{
    if (!succeeded)
        bench_fail(self->error.message);
}

static nf_load_options load_options(const task *self)
{
    nf_load_options options = nf_load_defaults();
    options.host = self->host;
    return options;
}

static nf_field *load(task *self)
{
    nf_load_options options = load_options(self);
    nf_field *field = nf_load(self->input, &options, &self->error);
    check(self, field != NULL);
    return field;
}

static bool bake(task *self)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = self->number;
    options.host = self->host;
    return nf_bake_to_file(load(self), &options, self->output, NULL, NULL, &self->error);
}

static bool sample(task *self)
{
    nf_points points;
    int dimension;
    check(self, nf_load_points(self->value, &points, &dimension, &self->host, &self->error));
    float *distances = bench_allocate_as_numpy(points.count * sizeof *distances);
    bool done =
        nf_sample(load(self), points, distances, NULL, &self->host, &self->error) &&
        nf_save_samples(self->output, distances, NULL, NULL, points.count, dimension, &self->error);
    free(distances);
    return done;
}

static bool atlas(task *self)
{
    nf_charset *set = nf_charset_create(&self->host, &self->error);
    check(self, set && nf_charset_add_unicodes(set, self->value, &self->error));
    nf_atlas_source source = {.path = self->input};
    nf_atlas_variant variant = {.sources = &source, .source_count = 1, .characters = set};
    nf_atlas_options options = nf_atlas_defaults(NF_ATLAS_PLAIN);
    options.host = self->host;
    nf_atlas *made = nf_atlas_create(&variant, 1, &options, &self->error);
    nf_atlas_files files = {.image = self->output, .json_beside = true};
    return made && nf_atlas_save(made, &files, NULL, &self->host, &self->error);
}

/// With several frames, the camera and the sun go once around.
static bool draw(task *self, const nf_field *field, nf_render_options options, int frames)
{
    options.host = self->host;
    options.shot.will_turn = frames > 1;
    nf_view view;
    check(self, nf_render_plan(field, &options, &view, &self->error));
    uint8_t *pixels = bench_allocate_as_numpy(nf_picture_bytes(&view.picture));
    nf_picture_file *file = nf_picture_file_open(
        self->output, &view.picture, (nf_timing){frames, 25}, &self->host, &self->error);
    check(self, file != NULL);
    for (int frame = 0; frame < frames; frame++) {
        nf_view turned = view;
        if (frame > 0)
            nf_view_turn(&turned, 360.0 * frame / frames, 360.0 * frame / frames);
        check(self, nf_render(field, &turned, pixels, &self->host, &self->error) &&
                        nf_picture_file_add(file, pixels, &self->error));
    }
    free(pixels);
    return nf_picture_file_close(file, &self->error);
}

static bool render(task *self)
{
    nf_render_options options = nf_render_defaults();
    options.size[0] = self->number;
    return draw(self, load(self), options, 1);
}

static bool animate(task *self)
{
    nf_render_options options = nf_render_defaults();
    options.size[0] = 160;
    return draw(self, load(self), options, self->number);
}

static bool letter(task *self)
{
    nf_string_options string = {.font.host = self->host};
    nf_field *field = nf_load_string(self->input, self->value, &string, &self->error);
    check(self, field != NULL);
    nf_render_options options = nf_render_defaults();
    nf_string_render_options(field, &options);
    return draw(self, field, options, 1);
}

static bool view(task *self)
{
    nf_page_options options = nf_page_defaults();
    options.resolution = self->number;
    options.host = self->host;
    nf_page *page = nf_page_create(load(self), &options, &self->error);
    return page && nf_save_page(page, self->output, &self->error);
}

static bool mesh(task *self)
{
    nf_extract_options options = nf_extract_defaults();
    options.grid.resolution = self->number;
    options.grid.host = self->host;
    return nf_extract_to_file(load(self), &options, self->output, NULL, &self->error);
}

static bool shader(task *self)
{
    nf_shader_options options = nf_shader_defaults();
    options.target = self->value;
    options.host = self->host;
    nf_shader *printed = nf_shader_print(load(self), &options, &self->error);
    return printed && nf_save_shader(printed, self->output, &self->host, &self->error);
}

static bool pack(task *self)
{
    nf_load_options loading = load_options(self);
    nf_asset *level = nf_asset_open(self->input, &loading, &self->error);
    nf_pack_options options = nf_pack_defaults();
    options.host = self->host;
    return level && nf_pack(level, self->output, &options, NULL, &self->error);
}

static bool info(task *self)
{
    nf_mesh_info described;
    return nf_mesh_describe(load(self), &described, &self->error);
}

static void count_function(void *count, const nf_library_function *function)
{
    (void)function;
    ++*(int *)count;
}

static bool shapes(task *self)
{
    int count = 0;
    return nf_library_list(count_function, &count, &self->host, &self->error);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(task *self);
    } jobs[] = {{"bake", bake},       {"sample", sample}, {"atlas", atlas}, {"render", render},
                {"animate", animate}, {"letter", letter}, {"view", view},   {"mesh", mesh},
                {"shader", shader},   {"pack", pack},     {"info", info},   {"shapes", shapes}};
    for (size_t i = 0; argc == 6 && i < sizeof jobs / sizeof *jobs; i++) {
        if (strcmp(argv[2], jobs[i].name) != 0)
            continue;
        task self = {.input = argv[3],
                     .output = argv[4],
                     .value = argv[5],
                     .number = (int)strtol(argv[5], NULL, 10),
                     .host.threads = (int)strtol(argv[1], NULL, 10)};
        double start = bench_seconds();
        check(&self, jobs[i].run(&self));
        printf("%.9f\n", bench_seconds() - start);
        return 0;
    }
    bench_fail("the arguments are THREADS JOB INPUT OUTPUT VALUE");
}
