// Jobs that make a field, or read something else, from a file or from memory.
#include "jobs.h"

#include "../core/drawing.h"
#include "../core/shapes.h"

#include <stdio.h>

static bool load(trial *self)
{
    nf_load_options options = nf_load_defaults();
    options.host = self->host;
    options.asset.animation = "";
    options.image.tile = strcmp(self->variant, "tile") == 0;
    options.image.as_distance = strcmp(self->variant, "distance") == 0;
    return note_field(self, nf_load(self->input->path, &options, &self->error));
}

static bool load_custom_node(trial *self)
{
    nf_shader *node = print_shader(&(trial){.input = self->input}, "unreal-custom", false);
    nf_field *field = nf_load_text((nf_source){NULL, node->text, node->length},
                                   &(nf_load_options){.host = self->host}, &self->error);
    nf_shader_free(node);
    return note_field(self, field);
}

static void ignore_search(void *user, const char *path)
{
    (void)user, (void)path;
}

static bool open_asset(trial *self)
{
    nf_load_options options = {.on_search = ignore_search, .host = self->host};
    options.asset.exclude = (nf_names){(const char *[]){"sail", "absent*"}, 2};
    options.folders = nf_folder_cache_create(&self->host, &self->error);
    nf_asset *asset =
        options.folders ? nf_asset_open(self->input->path, &options, &self->error) : NULL;
    nf_box box;
    bool done = asset && nf_asset_bounds(asset, 0, &box, &self->error) && NOTE(self, box) &&
                NOTE(self, nf_asset_describe(asset)->missing_count) &&
                NOTE(self, nf_asset_describe(asset)->nodes.count);
    nf_asset_free(asset);
    nf_folder_cache_free(options.folders);
    return done;
}

static bool pose(trial *self)
{
    return note_field(self, nf_asset_field(self->input->asset, 0.5, NULL, &self->error));
}

static bool load_image(trial *self)
{
    nf_image image;
    if (!nf_load_image(self->input->path, &image, &self->host, &self->error))
        return false;
    note(self, image.pixels, (size_t)image.size[0] * image.size[1] * image.channels);
    nf_image_free(&image, &self->host);
    return true;
}

static bool load_points(trial *self)
{
    nf_points points;
    if (!nf_load_points(self->input->path, &points, &(int){0}, &self->host, &self->error))
        return false;
    note(self, points.coordinates, points.count * 3 * sizeof(float));
    nf_points_free(&points, &self->host);
    return true;
}

/// In need of every step of the repair. With a larger side, each of them runs in parallel.
static soup dirty_mesh(int side)
{
    soup mesh = {0};
    add_wreck(&mesh, 3 * side, 2 * side);
    // Over a gap between two blocks lies a floor, and on one stands a low prop with no bottom.
    add_box(&mesh, (nf_box){{2, 0, 0}, {3, 1, 1}});
    add_box(&mesh, (nf_box){{3.05, 0, 0}, {4, 1, 1}});
    add_triangle(&mesh, (double[]){2, 0, 1}, (double[]){4, 0, 1}, (double[]){4, 1, 1});
    add_triangle(&mesh, (double[]){2, 0, 1}, (double[]){4, 1, 1}, (double[]){2, 1, 1});
    const double feet[4][3] = {{2.2, 0.2, 1}, {2.8, 0.2, 1}, {2.5, 0.8, 1}, {2.2, 0.2, 1}};
    for (int i = 0; i < 3; i++)
        add_triangle(&mesh, feet[i], feet[i + 1], (double[]){2.5, 0.4, 1.02});
    for (int i = 0; i < side * side / 6; i++)
        add_box(&mesh, (nf_box){{5, 0.01 * i, 0}, {5.1, 0.01 * i + 0.005, 0.1}});
    return mesh;
}

static bool mend_and_zoom(trial *self)
{
    soup mesh = dirty_mesh(self->side);
    nf_field *field =
        nf_mesh_create(triangles_of(&mesh), &(nf_mesh_options){.host = self->host}, &self->error);
    free(mesh.corners);
    // Cells this small make the bake build zoomed surfaces.
    nf_bake_options options =
        options_for((nf_layout){{9, 9, 9}, {{0.8, 0, 0}, {0.801, 0.001, 0.001}}});
    options.host = self->host;
    options.keep_thin = true;
    if (field && note_field(self, nf_grid_field(nf_bake(field, &options, &self->error))))
        return note_field(self, field);
    nf_field_free(field);
    return false;
}

static bool merge_outlines(trial *self)
{
    drawing shape = {0};
    draw_circle(&shape, 0, 0, 1, 0);
    draw_rectangle(&shape, 0, 0, 3, 3);
    nf_stroke pen = {.width = 2.5, .dashes = (double[]){2, 1}, .dash_count = 2};
    nf_outline_part parts[] = {{.path = path_of(&shape)},
                               {.path = path_of(&shape), .stroke = &pen}};
    nf_outline_options options = nf_outline_defaults();
    options.host = self->host;
    return note_field(self, nf_outline_create(parts, 2, &options, &self->error));
}

static bool transform(trial *self)
{
    bool is_flat = strcmp(self->variant, "2D") == 0;
    int size[3] = {4 * self->side, (is_flat ? 16 : 4) * self->side, is_flat ? 0 : 8};
    size_t count = (size_t)size[0] * size[1] * (is_flat ? 1 : size[2]);
    uint8_t *mask = malloc(count);
    float *distances = malloc(count * sizeof *distances);
    for (size_t i = 0; i < count; i++)
        mask[i] = i % 89 < 9;
    nf_transform_options options = {.tile = is_flat, .host = self->host};
    bool done =
        nf_distance_transform(mask, size, distances, &options, &self->error) &&
        note(self, distances, count * sizeof *distances) &&
        note_field(self,
                   nf_array_create(&(nf_image){mask, {size[0], size[1], size[2]}, 1, NF_FORMAT_U8},
                                   0, NULL, &self->host, &self->error));
    free(mask);
    free(distances);
    return done;
}

static bool copy_grid(trial *self)
{
    const nf_grid *grid = nf_field_grid(self->input->field);
    return note_field(self,
                      nf_grid_field(nf_grid_create(nf_grid_describe(grid), nf_grid_texels(grid),
                                                   &self->host, &self->error)));
}

static bool build_graph(trial *self)
{
    nf_graph *graph = nf_graph_create(&self->host, &self->error);
    if (!graph || !nf_graph_use_library(graph, &self->host, &self->error)) {
        nf_graph_free(graph);
        return false;
    }
    nf_node point = nf_graph_point(graph, 2), size = nf_graph_placeholder(graph, 1);
    nf_node body = nf_graph_binary(graph, NF_OP_MULTIPLY, size, nf_graph_number(graph, 2));
    nf_graph_define(graph, &(nf_function){"twice", &(nf_graph_input){"x", size, 0}, 1, body, 0});
    nf_node radius = nf_graph_parameter(graph, &(nf_parameter){"r", 1, .value = {0.3f}});
    radius = nf_graph_call(graph, "twice", &(nf_argument){NULL, radius}, 1);
    nf_node disc =
        nf_graph_call(graph, "sd_circle", (nf_argument[]){{NULL, point}, {NULL, radius}}, 2);
    nf_graph_add_field(graph, "input", nf_load(self->input->path, NULL, NULL));
    nf_node both =
        nf_graph_binary(graph, NF_OP_MIN, disc, nf_graph_field_fit(graph, "input", point));
    return note_field(self, nf_graph_compile(graph, both, &(nf_formula_options){.host = self->host},
                                             &self->error));
}

static bool move_formula(trial *self)
{
    nf_field *field = nf_load(self->input->path, NULL, NULL);
    nf_render_options options = nf_render_defaults();
    options.size[0] = self->side;
    options.host = self->host;
    nf_view view;
    bool done;
    while (!(done = nf_render_plan_motion(field, &options, 0, 1, 2, &view, &self->error)) &&
           try_again(self))
        continue;
    nf_formula_set_time(field, 2);
    while (done && !nf_formula_find_bounds(field, &self->host, &self->error))
        done = try_again(self);
    return note_field(self, field) && done && NOTE(self, view.bounds);
}

static void note_function(void *self, const nf_library_function *function)
{
    note(self, function->name, strlen(function->name));
    for (int i = 0; i < function->input_count; i++)
        NOTE(self, function->inputs[i].value);
}

static bool list_library(trial *self)
{
    return nf_library_list(note_function, self, &self->host, &self->error);
}

static bool read_charsets(trial *self)
{
    nf_error *error = &self->error;
    nf_charset *set = nf_charset_create(&self->host, error);
    bool done = set && nf_charset_add_unicodes(set, "20-7E,U+4E??", error) &&
                nf_charset_add_items(set, "0x10000, \"ab\"", error) &&
                nf_charset_add_file(set, TESTS "/jobs/inputs/set.txt", error) &&
                nf_charset_add_item_file(set, TESTS "/jobs/inputs/items.txt", error) &&
                nf_charset_add_text_file(set, TESTS "/jobs/inputs/strings.json", error) &&
                note(self, &(size_t){nf_charset_count(set)}, sizeof(size_t));
    nf_charset_free(set);
    return done;
}

static bool open_font(trial *self)
{
    nf_font_options options = {.axes = &(nf_axis_setting){"wght", 700},
                               .axis_count = 1,
                               .nearest_axes = true,
                               .host = self->host};
    nf_font *font = nf_font_open(self->input->path, &options, &self->error);
    bool done = font && note_field(self, nf_font_field(font, nf_font_glyph(font, '&'), &self->host,
                                                       &self->error));
    nf_font_free(font);
    return done;
}

static bool load_string(trial *self)
{
    nf_string_options options = {.font.host = self->host, .resolution = 32};
    return note_field(self, nf_load_string(self->input->path, "AV", &options, &self->error));
}

#define MESHES                                                                                     \
    "level.obj rig.gltf draco.glb card.fbx rig.fbx text.stl binary.stl text.ply binary.ply "       \
    "box.off"
#define FORMULAS "flat.glsl solid.glsl syntax.glsl disc.hlsl nodes.json corner.vm"
#define VOLUMES                                                                                    \
    "f32.npy f16.dds u8.ktx2 f16-zstd.ktx2 u8-mips.ktx2 u16.png f16-godot.exr u16.nrrd f32.vf "    \
    "f32.vdb volume.nfw world.nfw"

const job source_jobs[] = {
    {"load", load, MESHES " " FORMULAS " " VOLUMES " badge.svg blur.svgz disc.jpg"},
    {"load", load, "leaf.png mask.png voxels.npy", "plain tile distance"},
    {"load", load, "atlas.png atlas.json " DEJAVU "?text=Ab"},
    {"load a custom node", load_custom_node, "disc.hlsl"},
    {"open an asset", open_asset, "level.obj"},
    {"pose", pose, "level.obj rig.gltf"},
    {"load an image", load_image, "leaf.png disc.jpg"},
    {"load points", load_points, "points.npy"},
    {"mend and zoom", mend_and_zoom},
    {"merge outlines", merge_outlines},
    {"transform", transform, NULL, "2D 3D"},
    {"copy a grid", copy_grid, "f32.npy"},
    {"build a graph", build_graph, "mask.png"},
    {"move a formula", move_formula, "flat.glsl solid.glsl"},
    {"list the library", list_library},
    {"read charsets", read_charsets},
    {"open a font", open_font, DEJAVU},
    {"load a string", load_string, DEJAVU " atlas.json"},
    {0},
};
