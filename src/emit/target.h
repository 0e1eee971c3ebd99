// The targets. To add one, define its nf_target, declare it below and list it in targets.c.
#ifndef NF_EMIT_TARGET_H
#define NF_EMIT_TARGET_H

#include "emit/language.h"

struct nf_target {
    nf_shader_target shown;
    const nf_language *language;  ///< Says which names are reserved, even if no code is printed.
    const char *reserved;         ///< Optional: more words, each between spaces.
    const char *parameter_prefix; ///< Optional: starts the names of parameters and textures.
    const char *time;             ///< Optional: the engine's name for the time in seconds.
    /// Optional: how to reach the texture named $a, and its sampler.
    const char *texture, *sampler;
    bool reserves_capitals;            ///< Any word in capitals may be a macro or a built-in name.
    bool inlines;                      ///< Its drafts have no calls.
    bool textures_run_up;              ///< The engine puts the bottom row of a 2D texture at v = 0.
    const char *texture_extensions[2]; ///< For floats in 2D and 3D.
    /// Optional, where functions cannot read globals: sets the draft's context, for a function that
    /// reads only the first so many of the parameters that are used. It runs last for them all.
    void (*plan_context)(nf_draft *draft, int parameter_count);
    /// Builds on the draft and puts the whole text. To report a failure it fails the draft.
    void (*write)(nf_draft *draft, nf_chars *text);
};

extern const nf_target nf_glsl_target, nf_hlsl_target, nf_wgsl_target, nf_c_target,
    nf_opencl_target;
extern const nf_target nf_shadertoy_target, nf_godot_target, nf_unity_target, nf_unity_urp_target,
    nf_unity_graph_target, nf_unreal_custom_target, nf_unreal_nodes_target;

#endif
