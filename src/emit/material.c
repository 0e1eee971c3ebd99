#include "emit/material.h"

#include "emit/color.h"
#include "emit/copy.h"
#include "emit/files.h"
#include "emit/portable.h"
#include "emit/scene.h"
#include "emit/target.h"
#include "emit/texture.h"
#include "field/field.h"
#include "field/texels.h"

#include <nearfield/language.h>

enum { MOST_ARGUMENTS = 24, DEBUG_BANDS = 24 };

typedef struct material {
    nf_draft *draft;
    nf_graph *graph;
    nf_canvas canvas;
    /// A baked input is drawn as any texture is: the UV is its own, so a mesh can pick out a glyph.
    bool is_direct;
    nf_node point;
    nf_node morph, threshold;
    int functions[2]; ///< By nf_part: 1 + the index of the scene's function, or 0.
    nf_argument arguments[MOST_ARGUMENTS];
    int argument_count;
} material;

static nf_node number(const material *self, double value)
{
    return nf_graph_number(self->graph, (float)value);
}

static nf_node pair(const material *self, double x, double y)
{
    return nf_graph_constant(self->graph, (float[]){(float)x, (float)y}, 2);
}

static nf_node apply(const material *self, nf_op op, nf_node a, nf_node b)
{
    return nf_graph_binary(self->graph, op, a, b);
}

/// a * scale + shift
static nf_node affine(const material *self, nf_node a, nf_node scale, nf_node shift)
{
    return apply(self, NF_OP_ADD, apply(self, NF_OP_MULTIPLY, a, scale), shift);
}

static nf_node supply(material *self, const char *name, nf_node node)
{
    nf_graph_label(self->graph, node, name);
    self->arguments[self->argument_count++] = (nf_argument){name, node};
    return node;
}

/// Three digits: the rest would only clutter a default.
static float tidy(double value)
{
    return nf_tidy(value, 3);
}

static nf_node slider(material *self, const char *name, double value, double low, double high)
{
    nf_parameter property = {.name = name, .width = 1, .value = {(float)value}, .has_range = true};
    property.low = fminf(tidy(low), property.value[0]);
    property.high = fmaxf(tidy(high), property.value[0]);
    return supply(self, name, nf_draft_add_parameter(self->draft, property));
}

static nf_node color_property(const material *self, const char *name, nf_color color)
{
    nf_parameter property = {.name = name, .width = 4, .is_color = true};
    const float parts[] = {color.red, color.green, color.blue, color.alpha};
    for (int i = 0; i < 4; i++)
        property.value[i] = tidy(parts[i]);
    return nf_draft_add_color(self->draft, property);
}

/// A box that was found has many digits which say nothing. Its corners move by under a thousandth
/// of its size.
static nf_box tidy_box(nf_box box)
{
    double unit = pow(10, floor(log10(nf_box_longest_side(&box))) - 3);
    for (int axis = 0; axis < 2; axis++) {
        box.min[axis] = round(box.min[axis] / unit) * unit;
        box.max[axis] = round(box.max[axis] / unit) * unit;
    }
    return box;
}

static nf_node fit_to_box(material *self, nf_box box)
{
    nf_node aspect = self->canvas.aspect;
    if (!aspect)
        aspect = nf_draft_add_parameter(self->draft,
                                        (nf_parameter){.name = "aspect", .width = 1, .value = {1}});
    nf_node height = apply(self, NF_OP_MAX,
                           apply(self, NF_OP_DIVIDE, number(self, nf_box_side(&box, 0)), aspect),
                           number(self, nf_box_side(&box, 1)));
    nf_node shape = nf_graph_join(
        self->graph, (nf_node[]){aspect, number(self, self->canvas.runs_down ? -1 : 1)}, 2);
    nf_point centre = nf_box_centre(&box);
    return affine(self, apply(self, NF_OP_SUBTRACT, self->canvas.place, number(self, 0.5)),
                  apply(self, NF_OP_MULTIPLY, shape, height),
                  pair(self, centre.at[0], centre.at[1]));
}

/// The field's point or, for a direct texture, that up to a shift and a flip.
static nf_node find_point(material *self)
{
    const nf_box *own = &self->draft->field->bounds;
    if (self->is_direct)
        return apply(self, NF_OP_MULTIPLY, self->canvas.place,
                     pair(self, nf_box_side(own, 0), nf_box_side(own, 1)));
    switch (self->draft->options.material.space) {
    case NF_SHADER_SPACE_WORLD:
        return apply(self, NF_OP_MULTIPLY, self->canvas.place,
                     pair(self, 1, self->canvas.runs_down ? -1 : 1));
    case NF_SHADER_SPACE_CENTERED:
        return fit_to_box(self, (nf_box){{-1, -1, 0}, {1, 1, 0}});
    default:
        return fit_to_box(self, self->draft->options.material.look.has_bounds
                                    ? self->draft->view->bounds
                                    : tidy_box(self->draft->view->bounds));
    }
}

static const nf_encoding *encoding_of(const material *self, int texture)
{
    return &nf_grid_describe(self->draft->textures[texture].shown.grid)->encoding;
}

/// The second texture's value, as the first would store it if both covered the same box.
static nf_node second_texel(const material *self, int first, nf_node place, bool wants_true)
{
    nf_draft *draft = self->draft;
    const nf_field *other = draft->options.material.morph;
    int second = nf_draft_texture_of(draft, other, NULL);
    if (second < 0)
        return 0;
    const nf_encoding *to = encoding_of(self, first), *from = encoding_of(self, second);
    double ratio = nf_box_longest_side(&draft->field->bounds) / nf_box_longest_side(&other->bounds);
    return affine(self, nf_draft_texel(draft, second, place, wants_true),
                  number(self, from->scale * ratio / to->scale),
                  number(self, (from->offset * ratio - to->offset) / to->scale));
}

static nf_node direct_distance(material *self, nf_node offset, bool wants_true)
{
    nf_draft *draft = self->draft;
    const nf_box *box = &draft->field->bounds;
    int texture = nf_draft_texture_of(draft, draft->field, NULL);
    if (texture < 0)
        return 0;
    const nf_encoding *encoding = encoding_of(self, texture);
    if (!self->threshold) {
        bool is_integer = nf_format_is_integer(encoding->format);
        double surface = -encoding->offset / encoding->scale;
        double reach = nf_box_longest_side(box) / 8 / fabs(encoding->scale);
        self->threshold = slider(self, "threshold", surface, is_integer ? 0 : surface - reach,
                                 is_integer ? 1 : surface + reach);
    }
    double up = self->canvas.runs_down ? -1 : 1;
    nf_node size = pair(self, nf_box_side(box, 0), up * nf_box_side(box, 1));
    nf_node place =
        apply(self, NF_OP_SUBTRACT, self->canvas.place, apply(self, NF_OP_DIVIDE, offset, size));
    if (self->canvas.runs_down == draft->target->textures_run_up)
        place = affine(self, place, pair(self, 1, -1), pair(self, 0, 1));
    // An engine may wrap a texture around, and so blend its opposite edges.
    const int *texels = nf_grid_describe(draft->textures[texture].shown.grid)->layout.size;
    nf_node limits[] = {place, pair(self, 0.5 / texels[0], 0.5 / texels[1]),
                        pair(self, 1 - 0.5 / texels[0], 1 - 0.5 / texels[1])};
    place = nf_portable_apply(self->graph, NF_OP_CLAMP, limits, 3);
    nf_node value = nf_draft_texel(draft, texture, place, wants_true);
    if (self->morph)
        value = nf_graph_ternary(self->graph, NF_OP_MIX, value,
                                 second_texel(self, texture, place, wants_true), self->morph);
    return apply(self, NF_OP_MULTIPLY, apply(self, NF_OP_SUBTRACT, value, self->threshold),
                 number(self, encoding->scale));
}

static nf_node scene_at(material *self, nf_part part, nf_node point)
{
    nf_draft *draft = self->draft;
    if (draft->inlines)
        return nf_draft_field(draft, draft->field, part, point);
    if (!self->functions[part])
        self->functions[part] = 1 + nf_define_scene(draft, part);
    return nf_draft_call(draft, self->functions[part] - 1, &point);
}

/// Two formulas stay where they are. Otherwise the second is fitted to the box of the first.
static nf_node second_distance(const material *self, nf_node point, bool wants_true)
{
    const nf_field *first = self->draft->field, *other = self->draft->options.material.morph;
    if (nf_field_is_formula(first) && nf_field_is_formula(other))
        return nf_draft_field(self->draft, other, NF_PART_DISTANCE, point);
    double ratio = nf_box_longest_side(&other->bounds) / nf_box_longest_side(&first->bounds);
    nf_point from = nf_box_centre(&first->bounds), to = nf_box_centre(&other->bounds);
    nf_node moved =
        affine(self, point, number(self, ratio),
               pair(self, to.at[0] - from.at[0] * ratio, to.at[1] - from.at[1] * ratio));
    nf_node distance = nf_draft_field(
        self->draft, wants_true ? nf_field_true_distance(other) : other, NF_PART_DISTANCE, moved);
    return apply(self, NF_OP_DIVIDE, distance, number(self, ratio));
}

/// The distance at the point less `offset`.
static nf_node distance_at(material *self, nf_node offset, bool wants_true)
{
    if (self->is_direct)
        return direct_distance(self, offset, wants_true);
    const nf_field *field = self->draft->field, *truer = nf_field_true_distance(field);
    nf_node point = apply(self, NF_OP_SUBTRACT, self->point, offset);
    nf_node distance = wants_true && truer != field
                           ? nf_draft_field(self->draft, truer, NF_PART_DISTANCE, point)
                           : scene_at(self, NF_PART_DISTANCE, point);
    return self->morph ? nf_graph_ternary(self->graph, NF_OP_MIX, distance,
                                          second_distance(self, point, wants_true), self->morph)
                       : distance;
}

/// The length of a value's steps across and down the screen, put end to end.
static nf_node change_per_pixel(const material *self, nf_node value)
{
    nf_node steps[] = {nf_draft_probe(self->draft, NF_PROBE_DDX, value),
                       nf_draft_probe(self->draft, NF_PROBE_DDY, value)};
    return nf_graph_unary(self->graph, NF_OP_LENGTH, nf_graph_join(self->graph, steps, 2));
}

static void bind_distances(material *self)
{
    nf_node here = number(self, 0), distance = supply(self, "d", distance_at(self, here, false));
    supply(self, "reach", distance_at(self, here, true));
    nf_node pixel =
        apply(self, NF_OP_MULTIPLY, change_per_pixel(self, self->point), number(self, 0.7071));
    supply(self, "pixel", pixel);
    // A formula may be flatter than a distance. Where it seems much steeper, it has a jump.
    supply(self, "edge",
           !nf_field_is_formula(self->draft->field)
               ? pixel
               : apply(self, NF_OP_MIN, change_per_pixel(self, distance),
                       apply(self, NF_OP_MULTIPLY, pixel, number(self, 2))));
}

/// A formula's own colours are tinted by the fill.
static void bind_fill(material *self)
{
    const nf_paint *paint = &self->draft->view->paint;
    if (nf_field_attribute(self->draft->field) != NF_ATTRIBUTE_COLOR || paint->overrides_color) {
        supply(self, "fill_color", color_property(self, "fill_color", paint->fill));
        return;
    }
    nf_node own =
        nf_graph_unary(self->graph, NF_OP_SATURATE, scene_at(self, NF_PART_ATTRIBUTE, self->point));
    nf_node parts[] = {nf_draft_from_srgb(self->draft, own), number(self, 1)};
    supply(self, "fill_color",
           apply(self, NF_OP_MULTIPLY, nf_graph_join(self->graph, parts, 2),
                 color_property(self, "fill_color", (nf_color){1, 1, 1, 1})));
}

static bool has_layer(material *self, const char *flag, bool is_there)
{
    supply(self, flag, number(self, is_there));
    return is_there;
}

static void bind_layers(material *self)
{
    const nf_view *view = self->draft->view;
    const nf_paint *paint = &view->paint;
    unsigned layers = self->draft->options.material.layers;
    double pixel = nf_box_side(&view->bounds, 0) / view->picture.width;
    double most = nf_box_longest_side(&view->bounds) / 4;
    slider(self, "softness", 0, 0, most);
    if (has_layer(self, "has_outline", layers & NF_LAYER_OUTLINE || paint->outline > 0)) {
        slider(self, "outline_width", tidy(paint->outline * pixel), 0, most);
        supply(self, "outline_color", color_property(self, "outline_color", paint->outline_color));
    }
    if (has_layer(self, "has_glow", layers & NF_LAYER_GLOW || paint->glow > 0)) {
        slider(self, "glow_size", tidy(paint->glow * pixel), 0, most);
        supply(self, "glow_color", color_property(self, "glow_color", paint->glow_color));
    }
    if (has_layer(self, "has_shadow", layers & NF_LAYER_SHADOW || paint->shadow > 0)) {
        slider(self, "shadow_blur", tidy(paint->shadow * pixel), 0, most);
        nf_parameter offset = {.name = "shadow_offset", .width = 2};
        offset.value[0] = tidy(paint->shadow_offset[0] * pixel);
        offset.value[1] = tidy(-paint->shadow_offset[1] * pixel);
        nf_node shift = supply(self, offset.name, nf_draft_add_parameter(self->draft, offset));
        supply(self, "behind", distance_at(self, shift, true));
        supply(self, "shadow_color", color_property(self, "shadow_color", paint->shadow_color));
    }
    if (has_layer(self, "has_background", paint->background.alpha > 0))
        supply(self, "background_color",
               color_property(self, "background_color", paint->background));
}

nf_node nf_draft_paint(nf_draft *draft, const char *entry, nf_node point,
                       const nf_argument *arguments, int count)
{
    const nf_embedded *file = nf_embedded_find(nf_emit_files, "paint.glsl");
    nf_text_options options = {.entry = entry, .formula.host.allocator = draft->arena.allocator};
    nf_node result, parameters[MOST_ARGUMENTS];
    nf_error error;
    nf_graph *template = nf_graph_from_text((nf_source){file->name, file->text, file->length},
                                            &options, &result, &error);
    if (!template)
        return nf_graph_fail(draft->graph, &error);
    for (int i = 0; i < template->parameters.count; i++)
        parameters[i] = nf_graph_number(draft->graph, 0);
    for (int i = 0; i < count; i++) {
        int index = nf_graph_find_parameter(template, arguments[i].name);
        if (index >= 0)
            parameters[index] = arguments[i].node;
    }
    nf_node color = nf_draft_copy(draft, template, result, point, parameters);
    nf_graph_free(template);
    return color;
}

static nf_node paint_with(const material *self, const char *entry)
{
    return nf_draft_paint(self->draft, entry, self->point, self->arguments, self->argument_count);
}

nf_node nf_draft_material(nf_draft *draft, nf_canvas canvas)
{
    const nf_material_options *options = &draft->options.material;
    const nf_field *other = options->morph;
    material self = {draft, draft->graph, canvas,
                     .is_direct = nf_field_grid(draft->field) && (!other || nf_field_grid(other)) &&
                                  options->space == NF_SHADER_SPACE_UV &&
                                  !options->look.has_bounds && !canvas.aspect};
    nf_draft_declare(draft, draft->field);
    if (other) {
        nf_draft_declare(draft, other);
        self.morph = slider(&self, "morph", 0, 0, 1);
    }
    self.point = find_point(&self);
    nf_graph_label(self.graph, self.point, "p");
    bind_distances(&self);
    if (draft->view->style == NF_STYLE_MASK)
        return paint_with(&self, "mask");
    if (draft->view->style == NF_STYLE_DEBUG) {
        double side = nf_box_longest_side(&draft->view->bounds);
        slider(&self, "band_spacing", tidy(side / DEBUG_BANDS), 0, side / 4);
        return nf_draft_from_srgb(draft, paint_with(&self, "debug"));
    }
    bind_fill(&self);
    bind_layers(&self);
    return paint_with(&self, "shaded");
}
