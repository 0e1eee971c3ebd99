// One page of an atlas as a grid, by msdf-atlas-gen's layout beside it.
#ifndef NF_IO_ATLAS_PAGE_H
#define NF_IO_ATLAS_PAGE_H

#include <nearfield/file.h>

/// Returns false, and sets nothing, unless `path` is a PNG with an atlas's layout beside it and no
/// sidecar of its own, or is such a layout, which stands for its first page. Else `page` is a grid
/// whose units are its texels or, on failure, NULL. Errors leave it to the caller to name the file.
bool nf_try_atlas_page(const char *path, const nf_load_options *options, nf_field **page,
                       nf_error *error);

#endif
