// Each target reads one kind of input, and then uses what it read a little. An input's size picks
// among the ways to do so, which leaves its bytes those of a real file.
#include "fuzz.h"

#include "io/batch/batch_record.h"
#include "io/svg/svg_document.h"
#include "io/svg/svg_paint.h"
#include "io/world/nfw_file.h"

#include <math.h>
#include <nearfield/nearfield.h>

static bool one_in(const fuzz_input *input, size_t count)
{
    return input->files[0].size % count == 0;
}

static void sample(const nf_field *field, const nf_host *host)
{
    enum { COUNT = 5 };
    static const double shares[COUNT] = {0, 0.31, 0.5, 1, 1.7};
    nf_box box = nf_field_bounds(field);
    int dimension = nf_field_dimension(field);
    double coordinates[3 * COUNT];
    for (int i = 0; i < dimension * COUNT; i++) {
        double low = box.min[i % dimension], high = box.max[i % dimension];
        coordinates[i] = low + (high - low) * shares[i % COUNT];
    }
    nf_points points = {coordinates, COUNT, NF_DOUBLE};
    float distances[COUNT], vectors[3 * COUNT];
    nf_sample(field, points, distances, vectors, host, NULL);
    nf_sample_attribute(field, points, vectors, host, NULL);
}

/// Frees the field. Returns whether there was one.
static bool use(fuzz_input *input, nf_field *field)
{
    if (!field)
        return false;
    sample(field, &input->options.host);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = 6;
    options.format = one_in(input, 3) ? NF_FORMAT_U8 : NF_FORMAT_F32;
    options.host = input->options.host;
    nf_grid_free(nf_bake(field, &options, NULL));
    nf_field_free(field);
    return true;
}

static bool read_field(fuzz_input *input)
{
    return use(input, nf_load(input->path, &input->options, &input->error));
}

/// Finding a formula's box takes far longer than reading it, so most are given one.
static nf_formula_options formula_options(const fuzz_input *input)
{
    return (nf_formula_options){.has_bounds = !one_in(input, 61),
                                .bounds = {{-1, -1, -1}, {1, 1, 1}},
                                .host = input->options.host};
}

static bool use_formula(fuzz_input *input, nf_field *field)
{
    if (field && one_in(input, 2)) {
        int targets = 1;
        while (nf_shader_target_at(targets))
            targets++;
        nf_shader_options options = nf_shader_defaults();
        options.target = nf_shader_target_at((int)(input->files[0].size / 2) % targets)->name;
        options.textures.resolution = 6;
        options.host = input->options.host;
        nf_shader_free(nf_shader_print(field, &options, NULL));
    }
    return use(input, field);
}

static bool read_formula(fuzz_input *input)
{
    nf_source source = {input->path, (const char *)input->files[0].data, input->files[0].size};
    input->options.formula = formula_options(input);
    return use_formula(input, nf_load_text(source, &input->options, &input->error));
}

static bool read_graph(fuzz_input *input)
{
    input->options.formula = formula_options(input);
    return use_formula(input, nf_load(input->path, &input->options, &input->error));
}

static bool read_listing(fuzz_input *input)
{
    nf_formula_options options = formula_options(input);
    nf_graph *graph = nf_graph_create(&options.host, &input->error);
    if (!graph)
        return false;
    nf_node result =
        nf_graph_read_vm(graph, (const char *)input->files[0].data, input->files[0].size);
    return use_formula(input, nf_graph_compile(graph, result, &options, &input->error));
}

static bool read_charset(fuzz_input *input)
{
    nf_charset *set = nf_charset_create(&input->options.host, &input->error);
    if (!set)
        return false;
    nf_charset_add_item_file(set, input->path, NULL);
    nf_charset_add_text_file(set, input->path, NULL);
    nf_charset_add_text(set, (const char *)input->files[0].data, input->files[0].size, NULL);
    bool read = nf_charset_add_file(set, input->path, &input->error);
    fuzz_require(nf_charset_next(set, NF_MAX_CHARACTER + 1) < 0, "a character past the last");
    nf_charset_free(set);
    return read;
}

/// A volume, a mask or a list of points.
static bool read_array(fuzz_input *input)
{
    nf_points points;
    int dimension;
    bool has_points = nf_load_points(input->path, &points, &dimension, &input->options.host, NULL);
    if (has_points)
        nf_points_free(&points, &input->options.host);
    return read_field(input) || has_points;
}

static void cast_rays(const nf_world *world, nf_box box, const nf_host *host)
{
    nf_ray rays[2] = {{.reach = INFINITY}, {.reach = INFINITY, .radius = 0.1}};
    for (int axis = 0; axis < 3; axis++) {
        rays[0].origin[axis] = rays[1].origin[axis] = box.min[axis];
        rays[0].direction[axis] = rays[1].direction[axis] = box.max[axis] - box.min[axis];
    }
    nf_ray_hit hits[2];
    nf_world_cast(world, rays, 2, hits, host, NULL);
}

static bool read_world(fuzz_input *input)
{
    const nf_host *host = &input->options.host;
    if (one_in(input, 5)) { // As a pack reads its last output.
        nf_arena store = {.allocator = host->allocator, .error = &input->error};
        nf_nfw_contents contents;
        nf_nfw_load_contents(input->path, host, &store, &contents);
        nf_nfw_free_volumes(&contents);
        nf_arena_clear(&store);
    }
    nf_field *field = nf_load(input->path, &input->options, &input->error);
    if (field && nf_field_world(field))
        cast_rays(nf_field_world(field), nf_field_bounds(field), host);
    return use(input, field);
}

/// Repair takes far longer than reading, so most meshes are only posed.
static bool read_mesh(fuzz_input *input)
{
    nf_bake_options grid = nf_bake_defaults();
    grid.resolution = 8;
    input->options.asset =
        (nf_asset_options){.animation = one_in(input, 2) ? "" : NULL, .grid = &grid};
    nf_asset *asset = nf_asset_open(input->path, &input->options, &input->error);
    nf_box box;
    bool read = asset && nf_asset_bounds(asset, 0.4, &box, &input->error) &&
                (!one_in(input, 3) || use(input, nf_asset_field(asset, 0.4, NULL, &input->error)));
    nf_asset_free(asset);
    return read;
}

/// An atlas is laid out and kerned, and one of its glyphs baked.
static bool read_font(fuzz_input *input)
{
    const nf_host *host = &input->options.host;
    nf_font *font = nf_font_open_memory(input->files[0].data, input->files[0].size,
                                        &(nf_font_options){.host = *host}, &input->error);
    if (!font)
        return false;
    nf_atlas_variant variant = {.sources = &(nf_atlas_source){.font = font}, .source_count = 1};
    nf_atlas_options options = nf_atlas_defaults(NF_ATLAS_PLAIN);
    options.size = 8;
    options.host = *host;
    nf_atlas *atlas = nf_atlas_create(&variant, 1, &options, &input->error);
    bool read = atlas;
    nf_atlas_free(atlas);
    use(input, nf_font_field(font, 1, host, NULL));
    nf_font_free(font);
    return read;
}

/// Our own two readers of SVG, without librsvg: the check of what goes in, and that of what comes
/// out.
static bool read_svg(fuzz_input *input)
{
    const nf_host *host = &input->options.host;
    const char *start = (const char *)input->files[0].data;
    nf_span text = {start, start + input->files[0].size};
    nf_arena scratch = {.allocator = host->allocator, .error = &input->error};
    nf_svg_painting painting = {.rule = {NF_CHANNEL_ALPHA, 0.5, false}};
    nf_box page = {{0, 0}, {24, 24}};
    bool is_crowded, read = nf_svg_check_expansion(text, &is_crowded, &scratch);
    if (read && nf_svg_read_drawing(&painting, text, &page, &scratch))
        use(input, nf_svg_painting_to_field(&painting, &page, host, &input->error));
    nf_arena_clear(&scratch);
    return read;
}

static bool read_atlas(fuzz_input *input)
{
    nf_string_options options = {.font.host = input->options.host, .resolution = 16};
    return use(input, nf_load_string(input->path, "AB\nBA", &options, &input->error));
}

/// Accepts a record in which some line counts.
static bool read_record(fuzz_input *input)
{
    const nf_host *host = &input->options.host;
    nf_arena store = {.allocator = host->allocator, .error = &input->error};
    nf_dictionary entries = {.arena = &store};
    nf_auditor auditor = {.folders = nf_folder_cache_create(host, NULL)};
    nf_record_read(input->path, &entries);
    for (int i = 0; i < entries.pairs.count; i++) {
        const nf_record_entry *entry = entries.pairs.items[i].value;
        nf_receipt_holds(&auditor, entry->receipt, entry->source, entry->output);
    }
    nf_folder_cache_free(auditor.folders);
    nf_arena_clear(&store);
    input->error = (nf_error){NF_ERROR_INPUT, "no line counts", ""};
    return entries.pairs.count > 0;
}

const fuzz_target *fuzz_target_named(const char *name)
{
    static const fuzz_target targets[] = {
        {"formula", ".glsl .hlsl .t3d ", read_formula},
        {"graph", ".json ", read_graph},
        {"vm", ".vm ", read_listing},
        {"charset", ".txt .json ", read_charset},
        {"dds", ".dds ", read_field},
        {"ktx2", ".ktx2 ", read_field},
        {"npy", ".npy ", read_array},
        {"nfw", ".nfw ", read_world},
        {"sidecar", ".dds .png .npy ", read_field},
        {"volume", ".nrrd .vf .vdb .exr .png ", read_field},
        {"image", ".png .jpg .tga ", read_field},
        {"mesh", ".obj .stl .ply .off ", read_mesh},
        {"gltf", ".gltf .glb ", read_mesh},
        {"fbx", ".fbx ", read_mesh},
        {"font", ".ttf ", read_font},
        {"svg", ".svg ", read_svg},
        {"atlas", ".json ", read_atlas},
        {"record", ".record ", read_record},
    };
    const fuzz_target *target = targets;
    while (strcmp(target->name, name) != 0)
        fuzz_require(++target < targets + sizeof targets / sizeof *targets, "no such target");
    return target;
}
