// Jobs that use a field, a font or a world, and keep their results in memory.
#include "jobs.h"

#include "../core/support.h"

static bool is_variant(const trial *self, const char *name)
{
    return strcmp(self->variant, name) == 0;
}

/// Spread over the field's box. Free them with free().
static double *scatter_points(const nf_field *field, size_t count)
{
    int dimension = nf_field_dimension(field);
    nf_box box = nf_field_bounds(field);
    double *points = calloc(count * 3, sizeof *points);
    uint64_t seed = 1;
    for (size_t i = 0; i < count * dimension; i++) {
        size_t axis = i % dimension;
        points[i] = random_between(&seed, box.min[axis], box.max[axis]);
    }
    return points;
}

static bool sample(trial *self)
{
    const nf_field *field = self->input->field;
    size_t count = is_variant(self, "few") ? 3 : (size_t)self->side * self->side * 12;
    double *coordinates = scatter_points(field, count);
    nf_points points = {coordinates, count, NF_DOUBLE};
    float *values = calloc(7 * count, sizeof *values);
    bool done =
        nf_sample(field, points, values, values + count, &self->host, &self->error) &&
        (nf_field_attribute(field) == NF_ATTRIBUTE_NONE ||
         nf_sample_attribute(field, points, values + 4 * count, &self->host, &self->error)) &&
        note(self, values, 7 * count * sizeof *values);
    free(coordinates);
    free(values);
    return done;
}

static bool bake(trial *self)
{
    nf_bake_options options = bake_options(self);
    options.mask = is_variant(self, "mask");
    options.type = is_variant(self, "mtsdf") ? NF_MTSDF : NF_SDF;
    if (is_variant(self, "shared")) {
        options.format = NF_FORMAT_U8;
        options.range = NF_RANGE_FULL;
        options.space.unit = nf_field_dimension(self->input->field) == 3 ? 0.01 : 0;
        if (!nf_bake_share(&(const nf_field *){self->input->field}, 1, &options, &self->error))
            return false;
    }
    nf_grid *grid = nf_bake(self->input->field, &options, &self->error);
    bool done = grid && note(self, nf_grid_texels(grid), nf_grid_bytes(nf_grid_describe(grid)));
    nf_grid_free(grid);
    return done;
}

static bool bake_window(trial *self)
{
    const nf_field *field = self->input->field;
    nf_bake_options options = bake_options(self);
    options.resolution = 0;
    memcpy(options.size, (int[]){8 * self->side, 8, nf_field_dimension(field) == 3 ? 8 : 0},
           sizeof options.size);
    options.has_bounds = true;
    options.bounds = nf_field_bounds(field);
    nf_window window = {{1, 1, 0}, {7 * self->side, 2, 1}};
    nf_grid_info info;
    int block[3];
    size_t bytes = (size_t)window.size[0] * window.size[1] * sizeof(float);
    float *texels = malloc(bytes);
    bool done = nf_bake_plan(field, &options, &info, &self->error) &&
                nf_bake_block_size(field, &options, &info, block, &self->error) &&
                nf_bake_window(field, &options, &info, window, texels, &self->error) &&
                NOTE(self, block) && note(self, texels, bytes);
    free(texels);
    return done;
}

static bool bake_bricks(trial *self)
{
    nf_bake_options options = bake_options(self);
    return note_field(self, nf_bake_bricks(self->input->field, &options, &self->error));
}

static bool note_picture(trial *self, const nf_field *field, nf_style style, nf_view *view)
{
    uint8_t *pixels = draw_picture(self, field, style, view);
    bool done = pixels && note(self, pixels, nf_picture_bytes(&view->picture));
    free(pixels);
    return done;
}

static bool render(trial *self)
{
    const nf_field *field = self->input->field;
    nf_style style = is_variant(self, "tiles") ? NF_STYLE_TILES : NF_STYLE_SHADED;
    nf_view view;
    if (!note_picture(self, field, style, &view))
        return false;
    if (nf_field_dimension(field) == 2)
        return true;
    size_t bytes = (size_t)view.picture.width * view.picture.height * sizeof(float);
    float *depths = malloc(bytes);
    bool done = nf_render_depth(field, &view, depths, &self->host, &self->error) &&
                note(self, depths, bytes);
    free(depths);
    return done;
}

static bool slice(trial *self)
{
    nf_field *plane = nf_field_slice(self->input->field, 1, 0.3, &self->host, &self->error);
    bool done = plane && note_picture(self, plane, NF_STYLE_DEBUG, &(nf_view){0}) &&
                note_picture(self, plane, NF_STYLE_SHADED, &(nf_view){0});
    nf_field_free(plane);
    return done;
}

static bool morph(trial *self)
{
    subject other = open_subject("disc.hlsl");
    nf_morph_options options = nf_morph_defaults();
    options.resolution = 2 * self->side;
    options.host = self->host;
    nf_morph *made = nf_morph_create(self->input->field, other.field, &options, &self->error);
    bool done = made && note_field(self, nf_morph_at(made, 0.4, &self->host, &self->error));
    nf_morph_free(made);
    close_subject(&other);
    return done;
}

static bool extract_surface(trial *self)
{
    nf_extract_options options = extract_options(self);
    nf_isosurface *surface = nf_extract_surface(self->input->field, &options, &self->error);
    bool done = surface &&
                note(self, surface->positions, 3 * surface->vertex_count * sizeof(float)) &&
                note(self, surface->normals, 3 * surface->vertex_count * sizeof(float)) &&
                note(self, surface->indices, 3 * surface->triangle_count * sizeof(uint32_t));
    nf_isosurface_free(surface);
    return done;
}

static bool extract_contour(trial *self)
{
    nf_extract_options options = extract_options(self);
    nf_isolines *lines = nf_extract_contour(self->input->field, &options, &self->error);
    bool done = lines && note(self, lines->points, 2 * lines->point_count * sizeof(double));
    nf_isolines_free(lines);
    return done;
}

static bool print(trial *self)
{
    bool is_material = strchr(self->variant, '+');
    nf_shader *shader = print_shader(self, self->variant + is_material, is_material);
    bool done = shader && note(self, shader->text, shader->length);
    for (int i = 0; done && i < shader->texture_count; i++) {
        const nf_grid *grid = shader->textures[i].grid;
        note(self, nf_grid_texels(grid), nf_grid_bytes(nf_grid_describe(grid)));
    }
    nf_shader_free(shader);
    return done;
}

static bool fill_atlas(trial *self)
{
    nf_atlas_options options = nf_atlas_defaults(NF_ATLAS_PLAIN);
    options.grows = is_variant(self, "growing");
    options.one_page = options.grid.is_uniform = is_variant(self, "uniform");
    options.type = is_variant(self, "mask") ? NF_ATLAS_SOFT_MASK : NF_ATLAS_MTSDF;
    nf_atlas *atlas = make_atlas(self, options);
    bool done = atlas != NULL;
    for (int page = 0; done && page < nf_atlas_describe(atlas)->page_count; page++) {
        const nf_atlas_info *info = nf_atlas_describe(atlas);
        uint8_t texels[64 * 64 * 4];
        while (done && !nf_atlas_page(atlas, page, texels, &self->host, &self->error))
            done = try_again(self);
        done = done && note(self, texels, nf_picture_bytes(&info->page)) &&
               NOTE(self, info->tables->kerning_count);
    }
    nf_atlas_free(atlas);
    return done;
}

static bool draw_text(trial *self, const nf_shaped_text *shaped)
{
    nf_glyph_cache_options options = {
        .style = {NF_MSDF, 10, 2}, .size = {96, 96}, .host = self->host};
    nf_glyph_cache *cache =
        nf_glyph_cache_create(&(const nf_font *){self->input->font}, 1, &options, &self->error);
    nf_glyph_quad quads[16];
    bool done = cache && shaped->count <= COUNT_OF(quads);
    while (done && !nf_glyph_cache_quads(cache, shaped->glyphs, shaped->count, quads, &self->error))
        done = try_again(self);
    // A glyph that failed may have left a gap, so only the shapes of the quads are compared.
    for (size_t i = 0; done && i < shaped->count; i++)
        note(self, &quads[i], 4 * sizeof(float));
    nf_glyph_cache_free(cache);
    return done;
}

static bool set_text(trial *self)
{
    static const char text[] = "fi V\n\xD7\x90\xD7\x91";
    nf_shaper *shaper =
        nf_shaper_create(&(const nf_font *){self->input->font}, 1, &self->host, &self->error);
    nf_shaping_options options = {.width = 1, .features = "-kern", .language = "en"};
    nf_shaped_text shaped;
    bool done = shaper != NULL;
    while (done && !nf_shaper_run(shaper, text, strlen(text), &options, &shaped, &self->error))
        done = try_again(self);
    done = done && (is_variant(self, "cache")
                        ? draw_text(self, &shaped)
                        : note_field(self, nf_shaped_field(&shaped, &self->host, &self->error)));
    nf_shaper_free(shaper);
    return done;
}

static bool edit_world(trial *self)
{
    nf_world *world = nf_world_create(&self->host, &self->error);
    bool done = world != NULL;
    while (done &&
           nf_world_add_volume(world, nf_load(self->input->path, NULL, NULL), &self->error) != 0)
        done = try_again(self);
    for (int i = 0; done && i < 40; i++) {
        nf_transform place = {{{1, 0, 0, i % 7}, {0, 1, 0, i % 3}, {0, 0, 1, 0}}};
        while (done && nf_world_add(world, 0, &place, &self->error) != i)
            done = try_again(self);
    }
    done = done && nf_world_remove(world, 3, &self->error) &&
           nf_world_move(world, 4, &NF_IDENTITY, &self->error);
    return note_field(self, world ? nf_world_field(world) : NULL) && done;
}

static bool cast_rays(trial *self)
{
    size_t count = (size_t)NF_FEW_RAYS * self->side;
    double *origins = scatter_points(self->input->field, count);
    nf_ray *rays = malloc(count * sizeof *rays);
    nf_ray_hit *hits = malloc(count * sizeof *hits);
    for (size_t i = 0; i < count; i++) {
        rays[i] = (nf_ray){.direction = {0.1, -1, 0}, .reach = INFINITY};
        memcpy(rays[i].origin, origins + 3 * i, sizeof rays[i].origin);
    }
    const nf_world *world = nf_field_world(self->input->field);
    bool done = nf_world_cast(world, rays, count, hits, &self->host, &self->error);
    for (size_t i = 0; done && i < count; i++) {
        NOTE(self, hits[i].distance);
        note(self, &(float){nf_world_distance(world, rays[i].origin, NULL, NULL)}, sizeof(float));
    }
    free(origins);
    free(rays);
    free(hits);
    return done;
}

static bool cast_shadows(trial *self)
{
    size_t count = (size_t)4 * self->side * self->side;
    double *points = scatter_points(self->input->field, count);
    float *positions = malloc(5 * count * sizeof *positions), *shade = positions + 3 * count;
    for (size_t i = 0; i < 3 * count; i++)
        positions[i] = (float)points[i];
    nf_receivers seen = {2 * self->side, 2 * self->side, positions, .eye = {0, 9, 9}};
    nf_shadow_options options = nf_shadow_defaults();
    options.host = self->host;
    bool done = nf_world_shadows(nf_field_world(self->input->field), &seen, &options,
                                 &(nf_shadow_results){shade, shade + count, NULL}, &self->error) &&
                note(self, shade, 2 * count * sizeof *shade);
    free(points);
    free(positions);
    return done;
}

static bool follow_with_clipmaps(trial *self)
{
    nf_clipmap_options options = {2, self->side, 0.3, 2, self->host};
    nf_clipmaps *clipmaps = nf_clipmaps_create(nf_field_world(self->input->field),
                                               (double[]){0, 0, 0}, &options, &self->error);
    bool done = clipmaps != NULL;
    while (done && !nf_clipmaps_update(clipmaps, (double[]){1, -1, 2}, &self->host, &self->error))
        done = try_again(self);
    for (int level = 0; done && level < 2; level++)
        note(self, nf_clipmaps_level(clipmaps, level)->texels,
             (size_t)self->side * self->side * self->side);
    nf_clipmaps_free(clipmaps);
    return done;
}

/// A field of every kind.
#define FLAT "leaf.png mask.png badge.svg flat.glsl"
#define SOLID "level.obj voxels.npy solid.glsl f32.vdb volume.nfw world.nfw"

const job consumer_jobs[] = {
    {"sample", sample, FLAT " " SOLID, "few many"},
    {"bake", bake, FLAT " " SOLID, "plain mask"},
    {"bake", bake, "level.obj mask.png nodes.json", "shared"},
    {"bake", bake, "badge.svg leaf.png", "mtsdf"},
    {"bake a window", bake_window, FLAT " " SOLID},
    {"bake bricks", bake_bricks, SOLID},
    {"render", render, FLAT " " SOLID " nodes.json"},
    {"render", render, "world.nfw", "tiles"},
    {"slice", slice, "level.obj solid.glsl world.nfw"},
    {"morph", morph, "badge.svg flat.glsl"},
    {"extract a surface", extract_surface, SOLID},
    {"extract a contour", extract_contour, FLAT},
    {"print", print, "flat.glsl",
     "glsl hlsl wgsl c opencl +godot +unity +unity-urp unity-graph unreal-custom +unreal-custom "
     "unreal-nodes +unreal-nodes"},
    {"print", print, "solid.glsl badge.svg", "shadertoy"},
    {"fill an atlas", fill_atlas, DEJAVU, "plain growing uniform mask"},
    {"set text", set_text, DEJAVU, "cache field"},
    {"edit a world", edit_world, "volume.nfw"},
    {"cast rays", cast_rays, "world.nfw"},
    {"cast shadows", cast_shadows, "world.nfw"},
    {"follow with clipmaps", follow_with_clipmaps, "world.nfw"},
    {0},
};
