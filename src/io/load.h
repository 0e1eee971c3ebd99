// Which files nf_load knows.
#ifndef NF_IO_LOAD_H
#define NF_IO_LOAD_H

#include <stdbool.h>

/// Whether the extension is that of a mesh, a formula, an image or a baked file.
bool nf_is_field_path(const char *path);

#endif
