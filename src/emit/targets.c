// The list of targets.
#include "emit/target.h"

static const nf_target *const targets[] = {
    &nf_glsl_target,      &nf_hlsl_target,        &nf_wgsl_target,          &nf_c_target,
    &nf_opencl_target,    &nf_shadertoy_target,   &nf_godot_target,         &nf_unity_target,
    &nf_unity_urp_target, &nf_unity_graph_target, &nf_unreal_custom_target, &nf_unreal_nodes_target,
};

const nf_shader_target *nf_shader_target_at(int index)
{
    return (size_t)index < sizeof targets / sizeof(void *) ? &targets[index]->shown : NULL;
}

const nf_shader_target *nf_shader_target_named(const char *name)
{
    const nf_shader_target *target = NULL;
    for (int i = 0; name && (target = nf_shader_target_at(i)); i++) {
        if (strcmp(target->name, name) == 0)
            break;
    }
    return target;
}
