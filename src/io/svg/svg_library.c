#include "io/svg/svg_library.h"

#include "base/error.h"
#include "io/platform/platform.h"

#include <stdio.h>

bool nf_svg_library_open(nf_svg_library *library, nf_error *error)
{
    static const char *const names[] = {NF_SVG_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    return nf_shared_library_open(NF_LIBRARY_FILE("librsvg-2", 2), names, library,
                                  "reading SVG needs librsvg 2.52 or newer", error);
}

/// librsvg works out these filters on a pool of threads, which it starts once and keeps.
static bool needs_threads(nf_span document)
{
    static const char *const filters[] = {"feGaussianBlur",     "feDropShadow", "feDiffuseLighting",
                                          "feSpecularLighting", "blur(",        "drop-shadow("};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        if (nf_span_pass(&(nf_span){document.start, document.end}, filters[i]))
            return true;
    return false;
}

// A fork inherits the pool without its threads, and would wait on them for ever. Which process
// started it is noted in GLib's table of names, which is inherited along with it.
bool nf_svg_library_can_draw(const nf_svg_library *library, nf_span document, nf_error *error)
{
    if (!needs_threads(document))
        return true;
    static const char started[] = "nearfield-svg-threads";
    char started_here[sizeof started + 24];
    snprintf(started_here, sizeof started_here, "%s-%lu", started, nf_os_process());
    if (library->g_quark_try_string(started) && !library->g_quark_try_string(started_here))
        return NF_FAIL(error, NF_ERROR_FILE,
                       "librsvg cannot blur after a fork if it did so before; load such files only "
                       "in the workers, or start those afresh, as with Python's 'spawn' method");
    library->g_quark_from_string(started_here);
    library->g_quark_from_string(started);
    return true;
}
