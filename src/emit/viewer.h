// The GLSL that the viewer's own shaders call: see viewer/views.glsl.
#ifndef NF_EMIT_VIEWER_H
#define NF_EMIT_VIEWER_H

#include <nearfield/shader.h>

/// Prints nf_value_at and, in 3D, the ray marcher or, in 2D, nf_material, which takes the field's
/// point and gives sRGB. The formula's parameters are listed first, then the material's.
/// `own_count` gets how many are the formula's.
nf_shader *nf_emit_viewer(const nf_field *field, const nf_shader_options *options,
                          const nf_view *view, int *own_count, nf_error *error);

/// Prints the debug style as `vec4 nf_debug_style(float d, float edge, float band_spacing)`, in
/// names that no formula can take.
nf_shader *nf_emit_debug_style(const nf_shader_options *options, nf_error *error);

#endif
