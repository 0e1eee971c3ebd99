// Reading msdf-atlas-gen's JSON layout, and finding the pages that go with it.
#ifndef NF_IO_ATLAS_LAYOUT_H
#define NF_IO_ATLAS_LAYOUT_H

#include "io/path.h"

#include <jansson.h>
#include <nearfield/host.h>

typedef struct nf_atlas_layout {
    const char *given; ///< The layout's path, or a page's.
    int given_page;    ///< Which page that is, or -1.
    nf_path path;
    json_t *document;    ///< The caller's to release.
    const json_t *atlas; ///< Its object of that name, or NULL.
} nf_atlas_layout;

/// Reads OUT.json, given itself, OUT.png or OUT.page1.png. With `is_guess`, a text that cannot be a
/// layout is not parsed. Errors leave it to the caller to name `given`.
bool nf_atlas_layout_read(nf_atlas_layout *layout, const char *given, bool is_guess,
                          const nf_allocator *allocator, nf_error *error);

bool nf_atlas_layout_page(const nf_atlas_layout *layout, int page, nf_path *path, nf_error *error);

/// Calls `on_file`, which may be NULL, with the layout's path and each page's.
void nf_atlas_layout_files(const nf_atlas_layout *layout,
                           void (*on_file)(void *user, const char *path), void *user);

#endif
