// An SVG file in librsvg's hands: its page, and that page drawn as pixels or as plain curves.
#ifndef NF_IO_SVG_DOCUMENT_H
#define NF_IO_SVG_DOCUMENT_H

#include "io/svg/svg_library.h"
#include "io/text.h"

#include <nearfield/raster.h>

/// The longer side of the page in a drawing. cairo rounds to 1/256 of these units.
#define NF_SVG_DRAWING_SIDE 32768

/// A drawing starts with a wash of this opacity over the page, which is no part of the document.
#define NF_SVG_WASH 0.005

#include <nearfield/file.h>

typedef struct nf_svg_document {
    nf_svg_library library;
    RsvgHandle *handle;
    nf_box page;            ///< The viewBox.
    bool is_sized;          ///< It has a viewBox or a size, so librsvg scales it to any viewport.
    bool has_crowded_layer; ///< cairo would take too long to write its curves.
} nf_svg_document;

/// Close the document afterwards, unless this fails.
bool nf_svg_open(nf_svg_document *document, const char *path, const nf_load_options *options,
                 nf_arena *scratch, nf_error *error);
void nf_svg_close(nf_svg_document *document);

/// Draws the page with `side` pixels along its longer side, as RGBA over black: premultiplied.
/// The pixels are in `arena`, which takes the error.
bool nf_svg_draw_pixels(const nf_svg_document *document, int side, nf_image *image,
                        nf_arena *arena);

/// Has cairo write the page as an SVG of its own, with styles, text, markers and the like turned
/// into paths, and y down from the page's corner. Returns false if it cannot.
bool nf_svg_draw_curves(const nf_svg_document *document, nf_buffer *drawing);

/// Refuses a document whose references would take librsvg too long, or too deep, to follow.
/// Also finds whether it draws thousands of elements as one layer, as it does to fade them.
bool nf_svg_check_expansion(nf_span text, bool *has_crowded_layer, nf_arena *scratch);

/// Refuses a document, read from `path`, whose style sheets or includes never end.
bool nf_svg_check_imports(const char *path, nf_span text, const nf_arena *scratch);

#endif
