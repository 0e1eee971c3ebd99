/// Shaders into files.
#ifndef NEARFIELD_SHADER_FILE_H
#define NEARFIELD_SHADER_FILE_H

#include <nearfield/shader.h>

/// Writes the text to `path`, and beside it each texture under its `file` name, with its sidecar
/// and in the layout that the target's engine imports. All the files are replaced, or none.
/// `host` may be NULL.
NF_API bool nf_save_shader(const nf_shader *shader, const char *path, const nf_host *host,
                           nf_error *error);

#endif
