// Each job of tests/package/test_matrix.py through the C API, with that test's options.
//
//     matrix_jobs FILE
//     matrix_jobs -e TEXT
//     matrix_jobs FONT --string TEXT
//
// The results go to the current folder. A job that fails prints its name and the message.
#include <nearfield/nearfield.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 24, WIDTH = 48, HEIGHT = 32 };

typedef struct task {
    const char *path; ///< NULL if the input is not just a file.
    nf_field *field;  ///< NULL if it did not load.
    bool is_flat;
    nf_error error;
} task;

static bool bake(task *self)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = CELLS;
    return nf_bake_to_file(self->field, &options, "bake.npy", NULL, NULL, &self->error);
}

static bool sample_to(task *self, const nf_field *field, const char *path, const char *slopes)
{
    nf_points points;
    int dimension;
    if (!nf_load_points(self->is_flat ? "../points2.npy" : "../points3.npy", &points, &dimension,
                        NULL, &self->error))
        return false;
    float *values = calloc(points.count, 4 * sizeof *values);
    float *gradients = values && slopes ? values + points.count : NULL;
    bool done =
        values && nf_sample(field, points, values, gradients, NULL, &self->error) &&
        nf_save_samples(path, values, slopes, gradients, points.count, dimension, &self->error);
    free(values);
    nf_points_free(&points, NULL);
    return done;
}

static bool sample(task *self)
{
    return sample_to(self, self->field, "sample.npy", "gradient.npy");
}

static bool draw(task *self, const nf_field *field, const char *path)
{
    nf_render_options options = nf_render_defaults();
    options.size[0] = WIDTH;
    options.size[1] = HEIGHT;
    options.style = NF_STYLE_MASK;
    options.has_bounds = self->is_flat;
    options.bounds = (nf_box){{0, 0, 0}, {24, 16, 0}};
    options.shot.has_eye = options.shot.has_look = !self->is_flat;
    options.shot.camera = (nf_camera){{30, 20, 40}, {12, 8, 6}, 30};
    nf_view view;
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    if (!nf_render_plan(field, &options, &view, &self->error) ||
        !nf_render(field, &view, pixels, NULL, &self->error))
        return false;
    nf_picture_file *file =
        nf_picture_file_open(path, &view.picture, (nf_timing){1, 25}, NULL, &self->error);
    bool added = file && nf_picture_file_add(file, pixels, &self->error);
    return file && nf_picture_file_close(file, added ? &self->error : NULL);
}

static bool render(task *self)
{
    return draw(self, self->field, "render.png");
}

static bool view(task *self)
{
    nf_page_options options = nf_page_defaults();
    options.resolution = CELLS;
    nf_page *page = nf_page_create(self->field, &options, &self->error);
    bool done = page && nf_save_page(page, "view.html", &self->error);
    nf_page_free(page);
    return done;
}

static bool mesh(task *self)
{
    nf_extract_options options = nf_extract_defaults();
    options.grid.resolution = CELLS;
    return nf_extract_to_file(self->field, &options, self->is_flat ? "mesh.svg" : "mesh.obj", NULL,
                              &self->error);
}

static bool shader(task *self)
{
    nf_shader_options options = nf_shader_defaults();
    options.target = "glsl";
    options.name = "shader";
    options.textures.resolution = CELLS;
    nf_shader *printed = nf_shader_print(self->field, &options, &self->error);
    bool done = printed && nf_save_shader(printed, "shader.glsl", NULL, &self->error);
    nf_shader_free(printed);
    return done;
}

static bool info(task *self)
{
    nf_box box = nf_field_bounds(self->field);
    FILE *file = fopen("info.txt", "w");
    for (int axis = 0; file && axis < nf_field_dimension(self->field); axis++)
        fprintf(file, "%.17g %.17g\n", box.min[axis], box.max[axis]);
    return file && fclose(file) == 0;
}

static bool morph(task *self)
{
    nf_field *start = nf_load("../box.svg", NULL, &self->error);
    nf_morph_options options = nf_morph_defaults();
    options.resolution = 256;
    options.has_bounds = true;
    options.bounds = (nf_box){{0, 0, 0}, {24, 16, 0}};
    nf_morph *both = start ? nf_morph_create(start, self->field, &options, &self->error) : NULL;
    nf_field *half = both ? nf_morph_at(both, 0.5, NULL, &self->error) : NULL;
    bool done = half && draw(self, half, "morph.png");
    nf_field_free(half);
    nf_morph_free(both);
    nf_field_free(start);
    return done;
}

static bool read_in_formula(task *self)
{
    char text[256];
    snprintf(text, sizeof text, "field(\"%s\", p)", self->path);
    nf_field *formula = nf_load_text((nf_source){"-e", text, strlen(text)}, NULL, &self->error);
    bool done = formula && sample_to(self, formula, "field.npy", NULL);
    nf_field_free(formula);
    return done;
}

static bool atlas(task *self)
{
    nf_atlas_variant variant = {.sources = &(nf_atlas_source){.path = self->path},
                                .source_count = 1};
    nf_atlas *made = nf_atlas_create(&variant, 1, NULL, &self->error);
    nf_atlas_files files = {.image = "atlas.png", .json_beside = true};
    bool done = made && nf_atlas_save(made, &files, NULL, NULL, &self->error);
    nf_atlas_free(made);
    return done;
}

/// It uses up the field.
static bool pack(task *self)
{
    nf_pack_options options = nf_pack_defaults();
    options.voxel = self->path && nf_is_world_path(self->path) ? 0 : 0.5;
    nf_world *world = NULL;
    if (self->path && nf_is_asset_path(self->path)) {
        nf_asset *asset = nf_asset_open(self->path, NULL, &self->error);
        world = asset ? nf_pack(asset, "pack.nfw", &options, NULL, &self->error) : NULL;
        nf_asset_free(asset);
    } else {
        world = nf_pack_field(self->field, "pack.nfw", &options, NULL, &self->error);
        self->field = NULL;
    }
    nf_world_free(world);
    return world != NULL;
}

static nf_field *load(int count, char **words, nf_error *error)
{
    if (count == 3)
        return nf_load_string(words[0], words[2], NULL, error);
    if (count == 2)
        return nf_load_text((nf_source){words[0], words[1], strlen(words[1])}, NULL, error);
    return nf_load(words[0], NULL, error);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(task *self);
        bool takes_path;
    } jobs[] = {{"bake", bake, false},  {"sample", sample, false}, {"render", render, false},
                {"view", view, false},  {"mesh", mesh, false},     {"shader", shader, false},
                {"info", info, false},  {"morph", morph, false},   {"field", read_in_formula, true},
                {"atlas", atlas, true}, {"pack", pack, false}};
    if (argc < 2)
        return 2;
    nf_error refusal = {0};
    task self = {.path = argc == 2 ? argv[1] : NULL, .field = load(argc - 1, argv + 1, &refusal)};
    self.is_flat = !self.field || nf_field_dimension(self.field) == 2;
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        self.error = refusal;
        if (jobs[i].takes_path ? self.path && !jobs[i].run(&self)
                               : !self.field || !jobs[i].run(&self))
            printf("%s: %s\n", jobs[i].name, self.error.message);
    }
    nf_field_free(self.field);
    return 0;
}
