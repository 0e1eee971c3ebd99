// A material starts out as the picture that the renderer would draw, so its view is planned here.
#include "emit/emit.h"

nf_shader_options nf_shader_defaults(void)
{
    nf_shader_options options = {
        .target = "glsl",
        .name = "nearfield",
        .prefix = "nf",
        .material = {.layers = NF_ALL_LAYERS, .look = nf_render_defaults()},
        .textures = nf_bake_defaults(),
        .unreal_version = 5,
    };
    options.material.look.paint.background.alpha = 0;
    return options;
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
    if (!nf_render_plan(field, &chosen.material.look, &view, error))
        return NULL;
    return nf_emit(field, &chosen, &view, error);
}
