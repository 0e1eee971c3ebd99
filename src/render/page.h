// The two parts of the viewer's page: the scene, and the document around it.
#ifndef NF_RENDER_PAGE_H
#define NF_RENDER_PAGE_H

#include "base/embedded.h"
#include "emit/code.h"

#include <nearfield/page.h>

/// What build.cmake makes of viewer/.
extern const nf_embedded nf_viewer_files[];

/// Puts a JSON object with all that the page knows of a field. A failure to allocate is left in
/// the text.
bool nf_put_page_scene(nf_chars *text, const nf_field *field, const nf_page_options *options,
                       nf_error *error);

/// Puts the document up to its scene, and from there on. A live page has no scene, and may load
/// the scripts that are beside it.
void nf_put_page_start(nf_chars *text, bool is_live);
void nf_put_page_end(nf_chars *text);

#endif
