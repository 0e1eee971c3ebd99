// What cairo drew, as parts of an outline, and the colour that they add up to at any place.
#ifndef NF_IO_SVG_PAINT_H
#define NF_IO_SVG_PAINT_H

#include "base/list.h"
#include "io/text.h"

#include <nearfield/outline.h>
#include <nearfield/raster.h>

/// Which pixels are inside.
typedef struct nf_svg_rule {
    nf_channel channel; ///< Never NF_CHANNEL_AUTO.
    double threshold;
    bool invert;
} nf_svg_rule;

/// A colour, reduced to the rule's channel. A gradient gives the ranges of its stops.
typedef struct nf_svg_ink {
    nf_interval value; ///< Premultiplied.
    nf_interval alpha;
} nf_svg_ink;

/// Parts that are painted together, then clipped and faded. Group 0 is the page.
typedef struct nf_svg_group {
    uint32_t parent;
    uint32_t end;  ///< The index after its last part.
    uint32_t clip; ///< The part that it is clipped to.
    double opacity;
} nf_svg_group;

typedef struct nf_svg_coat {
    uint32_t group;
    nf_svg_ink ink; ///< Zero for a clip.
} nf_svg_coat;

/// Part 0 is the page's rectangle.
typedef struct nf_svg_painting {
    nf_svg_rule rule;
    nf_list parts;  ///< Of nf_outline_part, from the bottom up.
    nf_list coats;  ///< Of nf_svg_coat, for each part.
    nf_list groups; ///< Of nf_svg_group.
} nf_svg_painting;

/// Reads what nf_svg_draw_curves wrote into a painting whose rule is set, upright on `page`.
/// Returns false if it holds anything but curves, or with the arena's error if memory runs out.
bool nf_svg_read_drawing(nf_svg_painting *painting, nf_span drawing, const nf_box *page,
                         nf_arena *arena);

/// Returns NULL, with NF_ERROR_INPUT or NF_ERROR_LIMIT, if the shape is empty, has an edge within
/// a gradient, or is too tangled.
nf_field *nf_svg_painting_to_field(const nf_svg_painting *painting, const nf_box *page,
                                   const nf_host *host, nf_error *error);

/// A channel of red, green, blue and alpha, with brightness weighted as for images.
static inline double nf_svg_channel(nf_channel channel, const double rgba[4])
{
    if (channel == NF_CHANNEL_BRIGHTNESS)
        return 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2];
    return rgba[channel == NF_CHANNEL_ALPHA ? 3 : channel - NF_CHANNEL_RED];
}

#endif
