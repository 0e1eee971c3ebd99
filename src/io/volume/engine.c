// The sources for these facts are listed in docs/engines.md.
#include "io/volume/engine.h"

static const nf_engine_rules engines[] = {
    [NF_ENGINE_NONE] = {.extensions = {{NULL}, {NULL}}},
    [NF_ENGINE_UNREAL] = {.space = {{NF_AXIS_X, NF_AXIS_Z, NF_AXIS_Y}, 0.01},
                          .extensions = {{".png", ".exr", ".dds"}, {".dds", ".png", ".exr"}},
                          .prefers_f16 = true,
                          .top_row_is_lowest_y = true,
                          .most_sheet_slices = 512},
    [NF_ENGINE_UNITY] = {.space = {{-NF_AXIS_X, NF_AXIS_Y, NF_AXIS_Z}, 1},
                         .extensions = {{".png", ".exr"}, {".vf", ".png", ".exr"}},
                         .normalizes = true,
                         .applies_png_gamma = true,
                         .prefers_f16 = true},
    [NF_ENGINE_GODOT] = {.space = {{NF_AXIS_X, NF_AXIS_Y, NF_AXIS_Z}, 1},
                         .extensions = {{".png", ".exr"}, {".exr", ".png"}},
                         .prefers_f16 = true,
                         .top_row_is_lowest_y = true,
                         .applies_png_gamma = true,
                         .stacks_slices = true},
    [NF_ENGINE_THREE] = {.space = {{NF_AXIS_X, NF_AXIS_Y, NF_AXIS_Z}, 1},
                         .extensions = {{".png", ".ktx2"}, {".ktx2"}},
                         .prefers_f16 = true},
    [NF_ENGINE_BLENDER] = {.space = {{NF_AXIS_X, NF_AXIS_Z, -NF_AXIS_Y}, 1},
                           .extensions = {{".exr", ".png"}, {".vdb"}}},
    [NF_ENGINE_HOUDINI] = {.space = {{NF_AXIS_X, NF_AXIS_Y, NF_AXIS_Z}, 1},
                           .extensions = {{".exr", ".png"}, {".vdb"}}},
};

const nf_engine_rules *nf_engine_rules_of(nf_engine engine)
{
    return (size_t)engine < sizeof engines / sizeof *engines ? &engines[engine] : NULL;
}

void nf_engine_preset(nf_engine engine, const nf_field *field, nf_bake_options *bake,
                      nf_save_options *save)
{
    if (engine == NF_ENGINE_NONE)
        return;
    save->engine = engine; // An unknown one is refused when the file is written.
    const nf_engine_rules *rules = nf_engine_rules_of(engine);
    if (!rules || nf_field_dimension(field) == 2)
        return;
    bake->space = rules->space;
    bake->normalize = bake->normalize || rules->normalizes;
    bake->keep_thin = bake->keep_thin || nf_field_is_mesh(field);
}

const char *nf_engine_extension(nf_engine engine, int dimension)
{
    const nf_engine_rules *rules = nf_engine_rules_of(engine);
    return rules ? rules->extensions[dimension == 3][0] : NULL;
}

bool nf_engine_imports(nf_engine engine, const char *path, int dimension)
{
    const nf_engine_rules *rules = nf_engine_rules_of(engine);
    for (int i = 0; rules && rules->extensions[dimension == 3][i]; i++)
        if (nf_path_has_extension(path, rules->extensions[dimension == 3][i]))
            return true;
    return false;
}
