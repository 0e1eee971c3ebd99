/// Shaders into files, and an atlas as the input of a material.
#ifndef NEARFIELD_SHADER_FILE_H
#define NEARFIELD_SHADER_FILE_H

#include <nearfield/shader.h>

/// Writes the text to `path`, and beside it each texture under its `file` name, with its sidecar
/// and in the layout that the target's engine imports. All the files are replaced, or none.
/// `host` may be NULL.
NF_API bool nf_save_shader(const nf_shader *shader, const char *path, const nf_host *host,
                           nf_error *error);

/// Whether `path` is a PNG with an atlas's JSON layout beside it, and no sidecar of its own, or
/// is such a layout, which stands for its first page.
NF_API bool nf_is_atlas_page(const char *path);

/// Such a page as a grid, whose units are its texels. `host` may be NULL.
NF_API nf_field *nf_load_atlas_page(const char *path, const nf_host *host, nf_error *error);

#endif
