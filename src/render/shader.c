// A material starts out as the picture that the renderer would draw, so its view is planned here.
#include "base/error.h"
#include "emit/emit.h"

#include <math.h>
#include <nearfield/formula.h>

nf_shader_options nf_shader_defaults(void)
{
    nf_shader_options options = {
        .target = "glsl",
        .name = "nearfield",
        .prefix = "nf",
        .material = {.layers = NF_ALL_LAYERS, .look = nf_render_defaults()},
        .textures = nf_bake_defaults(),
    };
    options.material.look.paint.background.alpha = 0;
    return options;
}

static bool plan_view(const nf_field *field, const nf_material_options *material, nf_view *view,
                      nf_error *error)
{
    const nf_field *other = material->morph;
    bool is_flat = nf_field_dimension(field) == 2;
    if (other && (!is_flat || nf_field_dimension(other) != 2))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a material can morph only between 2D shapes");
    if (!is_flat && material->look.style != NF_STYLE_SHADED)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a 3D material has only the shaded style");
    const nf_paint *paint = &material->look.paint;
    if (!is_flat && (paint->outline != 0 || paint->glow != 0 || paint->shadow != 0))
        return NF_FAIL(
            error, NF_ERROR_ARGUMENT,
            "an outline, a glow and a shadow are for 2D, and this is 3D; leave them out");
    if (!nf_render_plan(field, &material->look, view, error))
        return false;
    if (!nf_field_is_formula(field) || !nf_field_is_formula(other))
        return true;
    // Two formulas stay where they are, so the view must hold both.
    nf_view second;
    if (!nf_render_plan(other, &material->look, &second, error))
        return false;
    nf_render_options both = material->look;
    both.has_bounds = true;
    for (int axis = 0; axis < 2; axis++) {
        both.bounds.min[axis] = fmin(view->bounds.min[axis], second.bounds.min[axis]);
        both.bounds.max[axis] = fmax(view->bounds.max[axis], second.bounds.max[axis]);
    }
    return nf_render_plan(field, &both, view, error);
}

nf_shader *nf_shader_print(const nf_field *field, const nf_shader_options *options, nf_error *error)
{
    nf_shader_options chosen = options ? *options : nf_shader_defaults();
    if (!nf_emit_check(&chosen, error))
        return NULL;
    chosen.wants_material =
        chosen.wants_material || !nf_shader_target_named(chosen.target)->gives_function;
    if (!chosen.wants_material)
        return nf_emit(field, &chosen, NULL, error);
    nf_view view;
    chosen.material.look.host = chosen.host;
    if (!plan_view(field, &chosen.material, &view, error))
        return NULL;
    return nf_emit(field, &chosen, &view, error);
}
