// librsvg, and the parts of cairo and GLib that go with it. They bring in some fifty libraries,
// which would slow the start of every command, so they are opened only when an SVG is read.
#ifndef NF_IO_SVG_LIBRARY_H
#define NF_IO_SVG_LIBRARY_H

#include "base/shared_library.h"
#include "io/xml.h"

#include <cairo-svg.h>
#include <librsvg/rsvg.h>

#define NF_SVG_FUNCTIONS(X)                                                                        \
    X(cairo_create)                                                                                \
    X(cairo_destroy)                                                                               \
    X(cairo_image_surface_create_for_data)                                                         \
    X(cairo_paint_with_alpha)                                                                      \
    X(cairo_scale)                                                                                 \
    X(cairo_surface_destroy)                                                                       \
    X(cairo_surface_finish)                                                                        \
    X(cairo_surface_set_device_scale)                                                              \
    X(cairo_surface_status)                                                                        \
    X(cairo_svg_surface_create_for_stream)                                                         \
    X(g_converter_convert)                                                                         \
    X(g_error_free)                                                                                \
    X(g_file_new_for_path)                                                                         \
    X(g_memory_input_stream_new_from_data)                                                         \
    X(g_object_unref)                                                                              \
    X(g_quark_from_string)                                                                         \
    X(g_quark_try_string)                                                                          \
    X(g_zlib_decompressor_new)                                                                     \
    X(rsvg_handle_get_geometry_for_layer)                                                          \
    X(rsvg_handle_get_intrinsic_dimensions)                                                        \
    X(rsvg_handle_get_intrinsic_size_in_pixels)                                                    \
    X(rsvg_handle_new_from_stream_sync)                                                            \
    X(rsvg_handle_render_document)                                                                 \
    X(rsvg_handle_set_dpi)

typedef struct nf_svg_library {
    NF_SVG_FUNCTIONS(NF_FUNCTION_MEMBER)
} nf_svg_library;

bool nf_svg_library_open(nf_svg_library *library, nf_error *error);

/// Call it before drawing a document. Fails if that would hang, because this process is a fork.
bool nf_svg_library_can_draw(const nf_svg_library *library, nf_span document, nf_error *error);

#endif
