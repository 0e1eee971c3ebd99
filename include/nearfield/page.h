/// The viewer: a field as one interactive HTML page, which needs WebGL 2 and no network.
#ifndef NEARFIELD_PAGE_H
#define NEARFIELD_PAGE_H

#include <nearfield/bake.h>
#include <nearfield/render.h>

/// The most that the textures of a page may hold together.
#define NF_MAX_PAGE_TEXTURE_BYTES (256 << 20)

typedef struct nf_page_options {
    const char *title; ///< Any text. It is shown as it is.
    /// What follows `nearfield render` in the command line that the page copies, before the view:
    /// the input, and the options that say how to read it. With none, the title stands for it.
    const char *const *arguments;
    size_t argument_count;

    /// The picture that the page starts out as, in the shaded or, in 2D, the debug style. Its size
    /// gives the framing and the sizes of effects; the page fills its window. Its host is not used.
    nf_render_options look;
    double time; ///< Where the clock starts, in seconds: the time that a formula was given.
    /// Whatever is not a formula is baked, with this many cells along its longest side.
    /// 0: as many as make a page of a few megabytes, and a grid or an image keeps its own.
    int resolution;
    nf_host host;
} nf_page_options;

NF_API nf_page_options nf_page_defaults(void);

typedef struct nf_page {
    const char *text; ///< A whole HTML document, in ASCII, ending with a NUL.
    size_t length;
} nf_page;

/// The page does not borrow the field. To show it within another page, as in a notebook, make it
/// the `srcdoc` of an iframe. `options` may be NULL. Returns NULL on failure.
NF_API nf_page *nf_page_create(const nf_field *field, const nf_page_options *options,
                               nf_error *error);

/// Accepts NULL.
NF_API void nf_page_free(nf_page *page);

#endif
