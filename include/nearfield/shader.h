/// Shaders: a field as source code, or as a complete material for an engine.
#ifndef NEARFIELD_SHADER_H
#define NEARFIELD_SHADER_H

#include <nearfield/bake.h>
#include <nearfield/graph.h>
#include <nearfield/render.h>
#include <nearfield/unreal.h>

#define NF_MAX_SHADER_TEXTURES 16

typedef struct nf_shader_target {
    const char *name;      ///< Such as "glsl".
    const char *summary;   ///< One line.
    const char *extension; ///< The usual one, with its dot.
    bool gives_function;   ///< It can give the bare distance.
    bool gives_material;   ///< It can give a complete material.
} nf_shader_target;

/// The targets in turn, from 0, then NULL.
NF_API const nf_shader_target *nf_shader_target_at(int index);

/// NULL if no target has this name.
NF_API const nf_shader_target *nf_shader_target_named(const char *name);

/// Where a material finds the field's point.
typedef enum nf_shader_space {
    NF_SHADER_SPACE_UV,       ///< UV shows the field's box, in the middle and in proportion.
    NF_SHADER_SPACE_CENTERED, ///< UV spans -1 to 1, with the origin in the middle.
    NF_SHADER_SPACE_WORLD,    ///< The point is the position in the world.
} nf_shader_space;

/// The layers that a 2D material can have besides its fill.
enum { NF_LAYER_OUTLINE = 1, NF_LAYER_GLOW = 2, NF_LAYER_SHADOW = 4, NF_ALL_LAYERS = 7 };

typedef struct nf_material_options {
    nf_shader_space space;
    /// The picture that the material starts out as: its box, style, paint and camera. Its pixels
    /// give effects their sizes. Its host is not used. By default it has no background.
    nf_render_options look;
    unsigned layers;       ///< Those to build in. One of size 0 is there, ready to be turned up.
    const nf_field *morph; ///< Optional: a second 2D field, which a property blends in.
} nf_material_options;

typedef struct nf_shader_options {
    const char *target; ///< A target's name.
    const char *name;   ///< The material's, and the start of the names of the textures' files.
    /// Starts the name of each function, so that several outputs can share a program: "nf" gives
    /// nf_scene. Up to 32 letters, digits and single underscores, starting with a letter.
    const char *prefix;
    bool constants; ///< Print the parameters' values in their place.
    /// For a target that can give either: the complete material in place of the distance.
    bool wants_material;
    nf_material_options material;
    /// For the textures that stand for meshes, images and outlines. Its host is not used.
    nf_bake_options textures;
    nf_unreal_options unreal;
    nf_host host;
} nf_shader_options;

/// GLSL, named "nearfield", with the prefix "nf".
NF_API nf_shader_options nf_shader_defaults(void);

typedef struct nf_shader_parameter {
    nf_parameter parameter; ///< With its present value, under the name that its author gave it.
    const char *identifier; ///< Its name in the code.
} nf_shader_parameter;

/// A texture that the code reads. Upload the grid's texels in their order, as linear data, and
/// filter them linearly.
typedef struct nf_shader_texture {
    const char *identifier; ///< Its name in the code.
    const char *source;     ///< What field() calls it, or NULL for a field that was given directly.
    const char *file;       ///< The name to save it under, beside the code.
    const nf_grid *grid;    ///< Borrowed from the field, if that holds this very grid.
} nf_shader_texture;

/// Lists only what the code uses. Use it no longer than the field that it was printed from.
typedef struct nf_shader {
    const nf_shader_target *target;
    const char *text; ///< UTF-8, ending with a NUL.
    size_t length;
    int dimension;
    nf_attribute attribute;
    const nf_shader_parameter *parameters;
    int parameter_count;
    const nf_shader_texture *textures;
    int texture_count;
    const char *time; ///< The name in the code of the time in seconds, or NULL if it is not used.
} nf_shader;

/// Prints a formula as code. Any other field, be it `field` itself or one that the formula reads,
/// is baked and becomes a texture. `options` may be NULL. Returns NULL on failure.
///
/// The function targets define `float nf_scene(p)` and, by the field's attribute, a 3-vector
/// `nf_scene_color(p)` or `float nf_scene_material(p)`. "glsl" has no #version line, and suits 3.30
/// and ES 3.00. In "opencl" each takes `__global const float *nf_data` first, which holds the time
/// and each parameter in 4 floats apiece, then the texels of each texture as floats.
NF_API nf_shader *nf_shader_print(const nf_field *field, const nf_shader_options *options,
                                  nf_error *error);

/// Accepts NULL.
NF_API void nf_shader_free(nf_shader *shader);

#endif
