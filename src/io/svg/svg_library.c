#include "io/svg/svg_library.h"

bool nf_svg_library_open(nf_svg_library *library, nf_error *error)
{
    static const char *const names[] = {NF_SVG_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    return nf_shared_library_open(NF_LIBRARY_FILE("librsvg-2", 2), names, library,
                                  "reading SVG needs librsvg 2.52 or newer", error);
}
