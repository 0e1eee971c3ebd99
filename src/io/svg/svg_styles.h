// Which of an SVG's CSS rules may apply to an element. A selector is judged by one part of its
// last step alone, so more rules are found than apply, and never fewer.
#ifndef NF_IO_SVG_STYLES_H
#define NF_IO_SVG_STYLES_H

#include "io/xml.h"

/// Borrows from the text.
typedef struct nf_svg_styles {
    nf_list rules;
} nf_svg_styles;

/// Reads the <style> elements of `xml`, which was scanned from `text`. Fails if memory runs out.
bool nf_svg_styles_read(nf_svg_styles *styles, const nf_xml *xml, nf_span text, nf_arena *arena);

/// Returns false to stop.
typedef bool nf_svg_style_fn(void *user, nf_span declarations);

/// Visits what stands between the braces of each rule. Returns false if it was stopped.
bool nf_svg_styles_visit(const nf_svg_styles *styles, const nf_xml_element *element,
                         nf_svg_style_fn *visit, void *user);

#endif
