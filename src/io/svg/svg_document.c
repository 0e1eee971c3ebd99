#include "io/svg/svg_document.h"

#include "base/error.h"
#include "base/geometry.h"
#include "io/find_file.h"
#include "io/svg/svg_variables.h"

#define MOST_BYTES ((size_t)256 << 20)
#define CSS_DPI 96

/// librsvg draws this many times smaller than cairo records. At full size, fonts would overflow and
/// each mask or filter would take gigabytes.
#define MAGNIFICATION 128.0

/// Takes over `cause`.
static bool fail_with(const nf_svg_library *library, GError *cause, const char *what,
                      nf_error *error)
{
    const char *message = cause ? cause->message : "no cause was given";
    const char *place = strstr(message, " on line ");
    if (strncmp(message, "XML parse error", 15) == 0 && place)
        message = place + 4;
    nf_error_set(error, NF_ERROR_INPUT, "%s (%.*s)", what, (int)strcspn(message, "\r\n"), message);
    if (cause)
        library->g_error_free(cause);
    return false;
}

/// Replaces gzip data, as in an .svgz file, with what it holds.
static bool inflate(const nf_svg_library *library, nf_buffer *file, nf_error *error)
{
    GZlibDecompressor *inflater = library->g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    nf_buffer text = {.allocator = file->allocator};
    GConverterResult result = G_CONVERTER_CONVERTED;
    GError *cause = NULL;
    for (size_t used = 0; result == G_CONVERTER_CONVERTED && text.size <= MOST_BYTES &&
                          nf_buffer_reserve(&text, 1 << 20);) {
        gsize read = 0, written = 0;
        result = library->g_converter_convert((GConverter *)inflater, file->data + used,
                                              file->size - used, text.data + text.size, 1 << 20,
                                              G_CONVERTER_INPUT_AT_END, &read, &written, &cause);
        used += read;
        text.size += written;
    }
    library->g_object_unref(inflater);
    nf_buffer_free(file);
    *file = text;
    if (result == G_CONVERTER_ERROR)
        return fail_with(library, cause, "the compressed SVG is cut off or damaged", error);
    return nf_buffer_check(&text, error);
}

/// An XML declaration that names UTF-16 is false once the text is decoded, and .NET writes one
/// into UTF-8 files too. Without it, the text is read as UTF-8.
static void drop_wide_declaration(nf_buffer *text)
{
    nf_span rest = nf_span_of_text(text), declaration = rest;
    char *start = text->data + (rest.start - text->data);
    if (!nf_span_skip(&rest, "<?xml ") || !nf_span_pass(&rest, "?>"))
        return;
    declaration.end = rest.start;
    if (nf_span_pass(&declaration, "-16"))
        memset(start, ' ', (size_t)(rest.start - start));
}

static bool read_text(const nf_svg_library *library, const char *path, nf_buffer *text,
                      nf_error *error)
{
    if (!nf_buffer_load_within(text, path, MOST_BYTES, error))
        return false;
    if (text->size > 2 && memcmp(text->data, "\x1F\x8B", 2) == 0 && !inflate(library, text, error))
        return false;
    if (text->size <= MOST_BYTES &&
        (!nf_text_decode(text, error) || !nf_svg_resolve_variables(text, MOST_BYTES, error)))
        return false;
    drop_wide_declaration(text);
    return text->size <= MOST_BYTES ||
           NF_FAIL(error, NF_ERROR_LIMIT, "unpacked, the SVG is over %zu MiB; simplify it",
                   MOST_BYTES >> 20);
}

/// librsvg reads only what lies in the base file's folder or below it, and never the network.
static bool parse(nf_svg_document *document, const char *path, nf_span text, nf_error *error)
{
    const nf_svg_library *library = &document->library;
    GInputStream *stream = library->g_memory_input_stream_new_from_data(
        text.start, (gssize)nf_span_length(text), NULL);
    GFile *base = library->g_file_new_for_path(path);
    GError *cause = NULL;
    document->handle = library->rsvg_handle_new_from_stream_sync(
        stream, base, RSVG_HANDLE_FLAGS_NONE, NULL, &cause);
    library->g_object_unref(base);
    library->g_object_unref(stream);
    return document->handle ||
           fail_with(library, cause, "the file is cut off, damaged or not SVG", error);
}

/// The viewBox, else the stated size, else as much as is drawn to the right of and below 0.
static bool find_page(nf_svg_document *document, nf_error *error)
{
    const nf_svg_library *library = &document->library;
    gboolean has_view_box;
    RsvgRectangle view = {0};
    library->rsvg_handle_set_dpi(document->handle, CSS_DPI);
    library->rsvg_handle_get_intrinsic_dimensions(document->handle, NULL, NULL, NULL, NULL,
                                                  &has_view_box, &view);
    document->is_sized = has_view_box || library->rsvg_handle_get_intrinsic_size_in_pixels(
                                             document->handle, &view.width, &view.height);
    if (!document->is_sized) {
        RsvgRectangle ink, browser = {0, 0, 300, 150};
        GError *cause = NULL;
        if (!library->rsvg_handle_get_geometry_for_layer(document->handle, NULL, &browser, &ink,
                                                         NULL, &cause))
            return fail_with(library, cause, "the SVG cannot be drawn", error);
        view = (RsvgRectangle){0, 0, ink.x + ink.width, ink.y + ink.height};
    }
    nf_point low = {{view.x, view.y}}, high = {{view.x + view.width, view.y + view.height}};
    document->page = (nf_box){{low.at[0], low.at[1]}, {high.at[0], high.at[1]}};
    return (low.at[0] < high.at[0] && low.at[1] < high.at[1] && nf_point_in_range(low) &&
            nf_point_in_range(high)) ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "the SVG's page is %g x %g; give it a viewBox with a width and a height",
                   view.width, view.height);
}

bool nf_svg_open(nf_svg_document *document, const char *path, const nf_load_options *options,
                 nf_arena *scratch, nf_error *error)
{
    nf_buffer file = {.allocator = &scratch->allocator};
    bool read = nf_svg_library_open(&document->library, error) &&
                read_text(&document->library, path, &file, error);
    nf_span text = read ? (nf_span){file.data, file.data + file.size} : (nf_span){0};
    bool parsed = read && nf_svg_check_imports(path, text, scratch) &&
                  nf_svg_check_expansion(text, &document->has_crowded_layer, scratch) &&
                  nf_svg_library_can_draw(&document->library, text, error) &&
                  parse(document, path, text, error);
    if (parsed && options->on_search)
        nf_skim_links(path, text, NF_LINK_HREF, options->on_search, options->host.user);
    nf_buffer_free(&file);
    if (!parsed)
        return false;
    if (find_page(document, error))
        return true;
    nf_svg_close(document);
    return false;
}

void nf_svg_close(nf_svg_document *document)
{
    document->library.g_object_unref(document->handle);
}

/// Stretches the page over a surface of this size, which it then finishes and destroys.
static bool draw(const nf_svg_document *document, cairo_surface_t *surface, double width,
                 double height, nf_error *error)
{
    const nf_svg_library *library = &document->library;
    double zoom =
        document->is_sized ? nf_max(width, height) / nf_box_longest_side(&document->page) : 1;
    RsvgRectangle viewport = {0, 0, zoom * nf_box_side(&document->page, 0),
                              zoom * nf_box_side(&document->page, 1)};
    cairo_t *context = library->cairo_create(surface);
    library->cairo_scale(context, width / viewport.width, height / viewport.height);
    GError *cause = NULL;
    bool drawn = library->rsvg_handle_render_document(document->handle, context, &viewport, &cause);
    library->cairo_destroy(context);
    library->cairo_surface_finish(surface);
    drawn = drawn && library->cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
    library->cairo_surface_destroy(surface);
    return drawn || fail_with(library, cause, "the SVG cannot be drawn", error);
}

static double scaled_side(const nf_svg_document *document, int axis, int longer)
{
    return longer * (nf_box_side(&document->page, axis) / nf_box_longest_side(&document->page));
}

bool nf_svg_draw_pixels(const nf_svg_document *document, int side, nf_image *image, nf_arena *arena)
{
    int width = nf_max_int((int)lround(scaled_side(document, 0, side)), 1);
    int height = nf_max_int((int)lround(scaled_side(document, 1, side)), 1);
    size_t count = (size_t)width * (size_t)height;
    uint32_t *pixels = nf_arena_take(arena, count, sizeof *pixels);
    if (!pixels)
        return false;
    memset(pixels, 0, count * sizeof *pixels);
    cairo_surface_t *surface = document->library.cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
    if (!draw(document, surface, width, height, arena->error))
        return false;
    for (size_t i = 0; i < count; i++) // cairo has blue in the lowest byte.
        pixels[i] = (pixels[i] & 0xFF00FF00) | (pixels[i] >> 16 & 0xFF) | (pixels[i] & 0xFF) << 16;
    *image = (nf_image){pixels, {width, height}, 4, NF_FORMAT_U8};
    return true;
}

static cairo_status_t gather(void *buffer, const unsigned char *data, unsigned size)
{
    nf_buffer_add(buffer, data, size);
    return CAIRO_STATUS_SUCCESS;
}

bool nf_svg_draw_curves(const nf_svg_document *document, nf_buffer *drawing)
{
    // cairo's script surface would be simpler to read, but it strokes a filled path that runs
    // along the axes as closed boxes.
    double width = scaled_side(document, 0, NF_SVG_DRAWING_SIDE);
    double height = scaled_side(document, 1, NF_SVG_DRAWING_SIDE);
    cairo_surface_t *surface =
        document->library.cairo_svg_surface_create_for_stream(gather, drawing, width, height);
    document->library.cairo_surface_set_device_scale(surface, MAGNIFICATION, MAGNIFICATION);

    // cairo keeps the region drawn so far, in time that grows faster than the square of the number
    // of small shapes: minutes for 30,000. After a wash, that region is one rectangle.
    cairo_t *context = document->library.cairo_create(surface);
    document->library.cairo_paint_with_alpha(context, NF_SVG_WASH);
    document->library.cairo_destroy(context);
    return draw(document, surface, width / MAGNIFICATION, height / MAGNIFICATION, NULL);
}
