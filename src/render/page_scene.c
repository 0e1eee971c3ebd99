// What the viewer's page is told of a field: its shader, and the picture to start out as.
#include "base/geometry.h"
#include "emit/emit.h"
#include "emit/viewer.h"
#include "field/field.h"
#include "render/page.h"
#include "render/script_json.h"

#include <nearfield/formula.h>
#include <nearfield/outline.h>
#include <nearfield/raster.h>
#include <nearfield/world.h>

enum {
    USUAL_CELLS = 3 << 20,    // Of a mesh or a world.
    MOST_OWN_CELLS = 1 << 24, // A grid or an image with more is resampled.
    MOST_SIDE_3D = 1024,      // What GPUs hold, with room to spare.
    MOST_SIDE_2D = 4096,
    OUTLINE_RESOLUTION = 640,
};

typedef struct scene {
    const nf_field *field;
    const nf_page_options *options;
    nf_view view;
    nf_grid *resampled;
    nf_shader *shader, *debug_style;
    int own_count; ///< The shader's first parameters are the formula's.
} scene;

/// 0 where the field's own cells, or a bake's usual ones, will do.
static int fitting_resolution(const nf_field *field, const nf_layout *usual)
{
    const int *size = usual->size;
    int longest = nf_max_int(size[0], nf_max_int(size[1], size[2]));
    int most = field->dimension == 3 ? MOST_SIDE_3D : MOST_SIDE_2D;
    double cells = (double)size[0] * size[1] * size[2];
    bool keeps_cells = nf_field_grid(field) || field->dimension == 2;
    if (keeps_cells && cells <= MOST_OWN_CELLS && longest <= most)
        return 0;
    double growth =
        pow((keeps_cells ? MOST_OWN_CELLS : USUAL_CELLS) / cells, 1.0 / field->dimension);
    return (int)nf_min(longest * growth, most);
}

static bool plan_textures(const scene *self, nf_bake_options *bake, nf_error *error)
{
    const nf_field *field = self->field;
    bake->host = self->options->host;
    bake->format = NF_FORMAT_F16;
    bake->normalize = true; // Halves then hold a field of any size.
    bake->resolution = self->options->resolution;
    if (nf_field_is_outline(field)) {
        bake->type = NF_MTSDF;
        bake->resolution = bake->resolution ? bake->resolution : OUTLINE_RESOLUTION;
        bake->padding = bake->resolution / 10;
    }
    if (nf_field_is_formula(field) || nf_field_is_outline(field))
        return true;
    nf_grid_info usual;
    if (!nf_bake_plan(field, bake, &usual, error))
        return false;
    if (bake->resolution == 0)
        bake->resolution = fitting_resolution(field, &usual.layout);
    // A shape that fills its image to the edge ends there, which only a margin can show.
    int longest = nf_max_int(usual.layout.size[0], usual.layout.size[1]);
    if (nf_field_image(field) && field->dimension == 2)
        bake->padding = bake->resolution ? bake->resolution / 16 : longest / 16 + 1;
    return true;
}

static bool check_textures(const nf_shader *shader, nf_error *error)
{
    size_t bytes = 0;
    for (int i = 0; i < shader->texture_count; i++)
        bytes += nf_grid_bytes(nf_grid_describe(shader->textures[i].grid));
    return bytes <= NF_MAX_PAGE_TEXTURE_BYTES ||
           NF_FAIL(error, NF_ERROR_LIMIT,
                   "a page holds at most %d MB of textures; bake at a lower resolution",
                   NF_MAX_PAGE_TEXTURE_BYTES >> 20);
}

/// Refuses before the work, where a resolution was asked for.
static bool check_resolution(const scene *self, const nf_bake_options *bake, nf_error *error)
{
    nf_grid_info planned;
    if (bake->resolution == 0 || nf_field_is_formula(self->field))
        return true;
    return nf_bake_plan(self->field, bake, &planned, error) &&
           (nf_grid_bytes(&planned) <= NF_MAX_PAGE_TEXTURE_BYTES ||
            NF_FAIL(error, NF_ERROR_LIMIT,
                    "a resolution of %d is past the %d MB of textures that a page holds; lower it",
                    bake->resolution, NF_MAX_PAGE_TEXTURE_BYTES >> 20));
}

static bool print_shaders(scene *self, nf_error *error)
{
    nf_shader_options options = nf_shader_defaults();
    options.host = self->options->host;
    options.material.space = NF_SHADER_SPACE_WORLD;
    if (!plan_textures(self, &options.textures, error) || !nf_emit_check(&options, error) ||
        !check_resolution(self, &options.textures, error))
        return false;
    const nf_field *shown = self->field;
    if (nf_field_grid(shown) && options.textures.resolution != 0) {
        if (!(self->resampled = nf_bake(shown, &options.textures, error)))
            return false;
        shown = nf_grid_field(self->resampled);
    }
    return (self->shader = nf_emit_viewer(shown, &options, &self->view, &self->own_count, error)) &&
           check_textures(self->shader, error) &&
           (self->debug_style = nf_emit_debug_style(&options, error));
}

/// The view is the shaded one, as the page can change between the styles.
static bool plan_view(scene *self, nf_error *error)
{
    nf_render_options look = self->options->look;
    if (look.style > NF_STYLE_DEBUG)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a page has only the shaded and debug styles");
    if (self->field && self->field->dimension == 2)
        look.style = NF_STYLE_SHADED;
    look.host = self->options->host;
    look.host.progress = NULL;
    return nf_render_plan(self->field, &look, &self->view, error);
}

static void put_parameter(nf_chars *text, const nf_shader_parameter *listed)
{
    const nf_parameter *parameter = &listed->parameter;
    const float *value = parameter->value;
    nf_json_open(text, NULL, '{');
    nf_json_put_string(text, "name", parameter->name);
    nf_json_put_string(text, "uniform", listed->identifier);
    nf_json_put_numbers(text, "value", (double[]){value[0], value[1], value[2], value[3]},
                        parameter->width);
    if (parameter->has_range)
        nf_json_put_numbers(text, "range", (double[]){parameter->low, parameter->high}, 2);
    nf_json_put_truth(text, "isColor", parameter->is_color && parameter->width >= 3);
    nf_json_close(text, '}');
}

static void put_texture(nf_chars *text, const nf_shader_texture *texture)
{
    const nf_grid_info *info = nf_grid_describe(texture->grid);
    const int *size = info->layout.size;
    nf_json_open(text, NULL, '{');
    nf_json_put_string(text, "uniform", texture->identifier);
    nf_json_put_numbers(text, "size", (double[]){size[0], size[1], size[2]},
                        nf_layout_dimension(&info->layout));
    nf_json_put_string(text, "format", nf_format_name(info->encoding.format));
    nf_json_put_number(text, "channels", nf_distance_type_channels(info->encoding.type));
    nf_json_put_base64(text, "texels", nf_grid_texels(texture->grid), nf_grid_bytes(info));
    nf_json_close(text, '}');
}

static void put_shader(nf_chars *text, const scene *self)
{
    const nf_shader *shader = self->shader;
    nf_json_open(text, "code", '[');
    nf_json_put_string(text, NULL, shader->text);
    nf_json_put_string(text, NULL, self->debug_style->text);
    nf_json_put_string(text, NULL, nf_embedded_find(nf_viewer_files, "views.glsl")->text);
    nf_json_close(text, ']');
    nf_json_put_truth(text, "isAnimated", shader->time != NULL);
    nf_json_open(text, "parameters", '[');
    for (int i = 0; i < self->own_count; i++)
        put_parameter(text, &shader->parameters[i]);
    nf_json_close(text, ']');
    nf_json_open(text, "material", '[');
    for (int i = self->own_count; i < shader->parameter_count; i++)
        put_parameter(text, &shader->parameters[i]);
    nf_json_close(text, ']');
    nf_json_open(text, "textures", '[');
    for (int i = 0; i < shader->texture_count; i++)
        put_texture(text, &shader->textures[i]);
    nf_json_close(text, ']');
}

static void put_shot(nf_chars *text, const scene *self)
{
    const nf_shot *shot = &self->view.shot;
    const nf_render_options *asked = &self->options->look;
    nf_json_open(text, "shot", '{');
    nf_json_put_numbers(text, "eye", shot->camera.eye, 3);
    nf_json_put_numbers(text, "look", shot->camera.look, 3);
    nf_json_put_number(text, "fov", shot->camera.fov);
    nf_json_put_numbers(text, "up", shot->up, 3);
    nf_json_put_numbers(text, "sun", shot->sun, 3);
    nf_json_put_truth(text, "sunIsFixed", asked->shot.has_sun);
    nf_json_put_number(text, "samples", shot->samples);
    nf_json_put_truth(text, "isEndless", shot->is_endless);
    nf_json_put_truth(text, "isCut",
                      asked->has_bounds ||
                          (nf_formula_is_endless(self->field) && !shot->is_endless));
    nf_json_put_number(text, "far", asked->shot.depth_limit);
    nf_json_put_number(text, "shadowReach", shot->shadow_reach);
    nf_json_put_number(text, "occlusion", shot->occlusion_reach);
    nf_json_put_truth(text, "hasSky", shot->has_sky);
    if (shot->has_floor)
        nf_json_put_number(text, "floor", shot->floor_level);
    nf_json_close(text, '}');
}

static void put_view(nf_chars *text, const scene *self)
{
    const nf_view *view = &self->view;
    nf_color behind = view->paint.background;
    nf_json_put_number(text, "dimension", self->field->dimension);
    nf_json_put_numbers(text, "low", view->bounds.min, 3);
    nf_json_put_numbers(text, "high", view->bounds.max, 3);
    nf_json_put_number(text, "aspect", (double)view->picture.width / view->picture.height);
    nf_json_put_numbers(text, "background",
                        (double[]){behind.red, behind.green, behind.blue, behind.alpha}, 4);
    nf_json_put_truth(text, "startsInDebug", self->options->look.style == NF_STYLE_DEBUG);
    nf_json_put_number(text, "time", self->options->time);
    if (self->field->dimension == 3)
        put_shot(text, self);
}

static void put_scene(nf_chars *text, const scene *self)
{
    const nf_page_options *options = self->options;
    const char *title = options->title ? options->title : "";
    nf_json_open(text, NULL, '{');
    nf_json_put_string(text, "title", title);
    nf_json_open(text, "arguments", '[');
    for (size_t i = 0; i < options->argument_count; i++)
        nf_json_put_string(text, NULL, options->arguments[i]);
    if (options->argument_count == 0)
        nf_json_put_string(text, NULL, title);
    // `render` tints a world's meshes. Baked into one, they have nf_plain_color.
    if (nf_field_world(self->field) && !options->look.paint.overrides_color)
        nf_json_put_string(text, NULL, "--fill=dead80");
    nf_json_close(text, ']');
    put_view(text, self);
    put_shader(text, self);
    nf_json_finish(text);
}

bool nf_put_page_scene(nf_chars *text, const nf_field *field, const nf_page_options *options,
                       nf_error *error)
{
    scene self = {.field = field, .options = options};
    bool done = plan_view(&self, error) && print_shaders(&self, error);
    if (done)
        put_scene(text, &self);
    nf_shader_free(self.debug_style);
    nf_shader_free(self.shader);
    nf_grid_free(self.resampled);
    return done;
}
