// What strings from fonts and from atlases share.
#ifndef NF_TEXT_LETTERING_H
#define NF_TEXT_LETTERING_H

#include "base/arena.h"

#include <nearfield/lettering.h>

/// The box of a string's field, from that of its ink.
nf_box nf_string_box(nf_box ink);

/// The longer side of the picture that a string's box gets by default, in pixels.
int nf_string_resolution(const nf_box *box);

/// Returns NULL.
nf_field *nf_fail_as_blank_string(nf_error *error);

/// One glyph of an atlas, in its place. Boxes are left, bottom, right and top.
typedef struct nf_quad {
    double plane[4];  ///< In ems.
    double texels[4]; ///< From the page's top left corner.
    int page;
} nf_quad;

typedef struct nf_quads {
    const nf_quad *items;
    size_t count;
    bool has_median;      ///< Else a page's last channel holds the distance.
    double range, middle; ///< In texels: the span of the stored values, and what one half means.
    /// Gives a page of 8-bit texels, which stays valid until the next call.
    bool (*load_page)(void *user, int page, nf_image *image, nf_error *error);
    void *user;
} nf_quads;

/// The field of the edge that the quads draw.
nf_field *nf_quads_field(const nf_quads *quads, int resolution, const nf_host *host,
                         nf_arena *scratch);

#endif
