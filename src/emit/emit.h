// The way into this folder.
#ifndef NF_EMIT_EMIT_H
#define NF_EMIT_EMIT_H

#include <nearfield/shader.h>

/// Fails if no field could be printed with these options.
bool nf_emit_check(const nf_shader_options *options, nf_error *error);

/// nf_shader_print, with options that have been checked. For a material, `view` is the picture that
/// it is to match. Else it is NULL.
nf_shader *nf_emit(const nf_field *field, const nf_shader_options *options, const nf_view *view,
                   nf_error *error);

#endif
