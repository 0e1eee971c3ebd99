// Jobs that write files.
#include "jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The variant is the file's name, whose start picks the options.
static nf_save_options save_options(const trial *self)
{
    const char *name = self->variant;
    return (nf_save_options){.compression =
                                 strstr(name, "zstd") ? NF_COMPRESSION_ZSTD : NF_COMPRESSION_NONE,
                             .mips = strstr(name, "mips"),
                             .engine = strstr(name, "godot") ? NF_ENGINE_GODOT : NF_ENGINE_NONE,
                             .into_alpha = strstr(name, "alpha")};
}

static bool bake_to_file(trial *self)
{
    nf_bake_options options = bake_options(self);
    nf_save_options save = save_options(self);
    const char *path = output_path(self, self->variant);
    if (!nf_bake_to_file(self->input->field, &options, path, &save, NULL, &self->error))
        return false;
    if (!save.into_alpha)
        return true;
    nf_field *again;
    while (!(again = nf_load(path, &(nf_load_options){.host = self->host}, &self->error)) &&
           try_again(self))
        continue;
    return note_field(self, again);
}

static bool save_grid(trial *self)
{
    nf_save_options save = save_options(self);
    return nf_save_grid(nf_field_grid(self->input->field), output_path(self, self->variant), &save,
                        &self->host, &self->error);
}

/// Leaves a sidecar, which must go with the file that it describes.
static bool bake_in_the_way(trial *self)
{
    subject disc = open_subject("disc.hlsl");
    bool done = nf_bake_to_file(disc.field, &(nf_bake_options){.resolution = 4},
                                output_path(self, self->variant), NULL, NULL, &self->error);
    close_subject(&disc);
    return done;
}

static bool save_arrays(trial *self)
{
    static const float values[300] = {1, 2, 3};
    char gradients[sizeof self->output];
    strcpy(gradients, output_path(self, "gradients.npy")); // NOLINT: they are of one size.
    const char *path = output_path(self, self->variant);
    return strcmp(self->variant, "depths.npy") == 0
               ? nf_save_depths(path, values, 20, 15, &self->error)
               : nf_save_samples(path, values, gradients, values, 100, 3, &self->error);
}

static bool save_pictures(trial *self)
{
    nf_picture_info picture = {8 * self->side, 6 * self->side, 3};
    nf_timing timing = {strcmp(self->variant, "still.png") == 0 ? 1 : 3, 10};
    nf_picture_file *file = nf_picture_file_open(output_path(self, self->variant), &picture, timing,
                                                 &self->host, &self->error);
    uint8_t *pixels = calloc(nf_picture_bytes(&picture), 1);
    bool going = file != NULL;
    for (size_t frame = 0; going && frame < (size_t)timing.frames; frame++) {
        // Each frame takes more room than the last.
        for (size_t i = 0; i < (frame + 1) * 800; i++)
            pixels[i] = (uint8_t)(i * i / 7);
        going = nf_picture_file_add(file, pixels, &self->error);
    }
    free(pixels);
    return nf_picture_file_close(file, &self->error);
}

static bool extract_to_file(trial *self)
{
    nf_extract_options options = extract_options(self);
    return nf_extract_to_file(self->input->field, &options, output_path(self, self->variant), NULL,
                              &self->error);
}

static nf_page_options page_options(const trial *self)
{
    nf_page_options options = nf_page_defaults();
    options.resolution = 8;
    options.look.size[0] = 16;
    options.host = self->host;
    return options;
}

static bool save_page(trial *self)
{
    nf_page_options options = page_options(self);
    nf_page *page = nf_page_create(self->input->field, &options, &self->error);
    bool done = page && nf_save_page(page, output_path(self, "a.html"), &self->error);
    nf_page_free(page);
    return done;
}

/// Its folder is in the trial's, where that is the system's temporary one.
static bool show_live(trial *self)
{
    nf_page_options options = page_options(self);
    nf_live_page *page = nf_live_page_create(&self->host, &self->error);
    bool done = page != NULL;
    while (done && !(nf_live_page_watch(page, self->input->path, &self->error) &&
                     nf_live_page_show(page, self->input->field, &options, &self->error) &&
                     nf_live_page_complain(page, &(nf_error){.message = "a fault"}, &self->error)))
        done = try_again(self);
    done = done && nf_file_exists(nf_live_page_path(page)) && !nf_live_page_is_stale(page);
    nf_live_page_free(page);
    return done;
}

static bool save_shader(trial *self)
{
    nf_shader *shader = print_shader(&(trial){.input = self->input}, self->variant, false);
    bool done = nf_save_shader(shader, output_path(self, "shader.txt"), &self->host, &self->error);
    nf_shader_free(shader);
    return done;
}

static bool save_unreal_library(trial *self)
{
    int count;
    return nf_save_unreal_library(output_path(self, "functions"), "sd_circle", NF_UNREAL_5, &count,
                                  &self->host, &self->error) &&
           NOTE(self, count);
}

static bool save_atlas_as(trial *self, nf_atlas_options options)
{
    char table[sizeof self->output];
    strcpy(table, output_path(self, "table.csv")); // NOLINT: they are of one size.
    nf_atlas *atlas = make_atlas(&(trial){.input = self->input}, options);
    nf_atlas_files files = {.image = output_path(self, self->variant),
                            .csv = options.one_page ? table : NULL,
                            .json_beside = true};
    bool done = nf_atlas_save(atlas, &files, NULL, &self->host, &self->error);
    nf_atlas_free(atlas);
    return done;
}

static bool save_atlas(trial *self)
{
    static const char *const names[] = {"plain", "text", "xml", "json", "unity"};
    nf_atlas_format format = NF_ATLAS_UNITY;
    while (format > NF_ATLAS_PLAIN && !strstr(self->variant, names[format]))
        format--;
    nf_atlas_options options = nf_atlas_defaults(format);
    options.one_page = format == NF_ATLAS_PLAIN || format == NF_ATLAS_UNITY;
    return save_atlas_as(self, options);
}

/// Leaves a page and a layout that the next atlas has to remove.
static bool save_larger_atlas(trial *self)
{
    return save_atlas_as(self, nf_atlas_defaults(NF_ATLAS_BMFONT_XML));
}

static bool pack(trial *self)
{
    nf_pack_options options = nf_pack_defaults();
    options.voxel = 3.0 / self->side;
    options.budget = strcmp(self->variant, "budget") == 0 ? 26e3 : 0;
    options.host = self->host;
    nf_world *world =
        nf_pack(self->input->asset, output_path(self, "level.nfw"), &options, NULL, &self->error);
    return world && note_field(self, nf_world_field(world));
}

static bool pack_field(trial *self)
{
    nf_pack_options options = nf_pack_defaults();
    options.voxel = strstr(self->input->path, ".nfw") ? 0 : 3.0 / self->side;
    options.host = self->host;
    nf_field *field =
        nf_load(self->input->path, &(nf_load_options){.host = self->host}, &self->error);
    const char *path = output_path(self, "level.nfw");
    nf_world *world = field ? nf_pack_field(field, path, &options, NULL, &self->error) : NULL;
    return world && note_field(self, nf_world_field(world));
}

static bool save_world(trial *self)
{
    return nf_save_world(self->input->field, output_path(self, "a.nfw"), &self->host, &self->error);
}

static bool export_world(trial *self)
{
    return nf_world_export(nf_field_world(self->input->field), output_path(self, "gpu"),
                           &self->host, &self->error);
}

static void note_read(void *receipt, const char *path)
{
    nf_receipt_note(receipt, path);
}

static bool make_item(trial *self, nf_batch *batch, size_t index)
{
    const nf_batch_item *item = &nf_batch_describe(batch)->items[index];
    nf_receipt *receipt = nf_receipt_create(item->input, &self->host, &self->error);
    nf_load_options load = {.on_file = note_read, .on_search = note_read, .host.user = receipt};
    nf_field *field = receipt ? nf_load(item->input, &load, &self->error) : NULL;
    const char *output = item->outputs[field && nf_field_dimension(field) == 3];
    bool made = field && nf_receipt_check(receipt, output, &self->error) &&
                nf_bake_to_file(field, &(nf_bake_options){.resolution = 4}, output, NULL, NULL,
                                &self->error);
    const char *text = made ? nf_receipt_finish(receipt, output, &self->error) : NULL;
    bool done = text && nf_batch_record(batch, index, text, &self->error);
    nf_field_free(field);
    nf_receipt_free(receipt);
    return done;
}

/// Returns how many items were not up to date, or -1.
static int run_batch(trial *self)
{
    nf_batch_options options = {.match = {(const char *[]){"box.off", "solid.glsl"}, 2},
                                .host = self->host};
    nf_batch *batch = nf_batch_open((nf_names){(const char *[]){TESTS "/jobs/inputs"}, 1},
                                    output_path(self, "baked"), &options, &self->error);
    int stale = batch ? 0 : -1;
    for (size_t i = 0; stale >= 0 && i < nf_batch_describe(batch)->count; i++) {
        nf_batch_state state = nf_batch_describe(batch)->items[i].state;
        if (state != NF_BATCH_CURRENT)
            stale = state == NF_BATCH_REFUSED || make_item(self, batch, i) ? stale + 1 : -1;
    }
    nf_batch_close(batch);
    return stale;
}

/// After a failure, another run completes the batch, and a third has nothing to do.
static bool bake_batch(trial *self)
{
    int stale;
    for (int run = 0; run < 2; run++)
        while ((stale = run_batch(self)) < 0)
            if (!try_again(self))
                return false;
    return NOTE(self, stale);
}

static bool search_folder(trial *self)
{
    nf_batch *batch = nf_batch_open((nf_names){(const char *[]){TESTS "/jobs/inputs"}, 1},
                                    output_path(self, "baked"),
                                    &(nf_batch_options){.host = self->host}, &self->error);
    for (size_t i = 0; batch && i < nf_batch_describe(batch)->count; i++) {
        const nf_batch_item *item = &nf_batch_describe(batch)->items[i];
        note(self, item->input, strlen(item->input));
        NOTE(self, item->state);
    }
    bool done = batch != NULL;
    nf_batch_close(batch);
    return done;
}

#define VOLUME_FILES                                                                               \
    "a.npy a.dds a.ktx2 zstd.ktx2 mips.dds zstd-mips.ktx2 a.png godot.png a.exr godot.exr a.nrrd " \
    "a.vf a.vdb a.nfw"

const job file_jobs[] = {
    {"bake to", bake_to_file, "box.off", VOLUME_FILES, bake_to_file},
    {"bake to", bake_to_file, "leaf.png", "a.png alpha.png a.exr mips.ktx2", bake_to_file},
    {"save a grid", save_grid, "f32.vdb", "a.dds mips.ktx2 a.vdb", save_grid},
    {"save a grid", save_grid, "u8.ktx2", "a.png", save_grid},
    {"save arrays", save_arrays, NULL, "distances.npy depths.npy", save_arrays},
    {"save pictures", save_pictures, NULL, "a.gif a.apng frame.png", save_pictures},
    {"save pictures", save_pictures, NULL, "still.png", bake_in_the_way},
    {"extract to", extract_to_file, "solid.glsl", "a.glb a.obj a.stl a.ply a.vox", extract_to_file},
    {"extract to", extract_to_file, "box.off", "a.npy", bake_in_the_way},
    {"extract to", extract_to_file, "flat.glsl", "a.svg", extract_to_file},
    {"save a page", save_page, "flat.glsl nodes.json box.off", NULL, save_page},
    {"show live", show_live, "disc.hlsl", NULL, show_live},
    {"save a shader", save_shader, "flat.glsl solid.glsl", "glsl godot", save_shader},
    {"save Unreal's library", save_unreal_library, NULL, NULL, save_unreal_library},
    {"save an atlas", save_atlas, DEJAVU, "text.png xml.png json.png plain.bin", save_atlas},
    {"save an atlas", save_atlas, DEJAVU, "unity.png", save_larger_atlas},
    {"save an atlas", save_atlas, DEJAVU, "plain.png", bake_in_the_way},
    {"pack", pack, "level.obj", "plain budget", pack},
    {"pack a field", pack_field, "box.off volume.nfw world.nfw", NULL, pack_field},
    {"save a world", save_world, "world.nfw volume.nfw", NULL, save_world},
    {"export a world", export_world, "world.nfw", NULL, export_world},
    {"search a folder", search_folder},
    {"bake a batch", bake_batch, NULL, NULL, bake_batch, .keeps_progress = true},
    {0},
};
