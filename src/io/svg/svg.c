// librsvg draws the document twice: as a small picture, and as curves. The picture settles which
// channel holds the shape, and then vouches for the outline that the curves make. If it does not,
// or they make none, a large picture is traced instead.
#include "io/svg/svg.h"

#include "base/error.h"
#include "field/field.h"
#include "io/svg/svg_document.h"
#include "io/svg/svg_paint.h"
#include "raster/image.h"

/// In pixels, along the longer side.
enum { PROOF_SIDE = 256, TRACE_SIDE = 2048 };

/// A pixel is held against an outline only if it is this many pixels from the edge, and its value
/// this far from the threshold.
#define CLEAR_DISTANCE 1.5
#define CLEAR_VALUE 0.1

typedef struct loading {
    nf_svg_document document;
    const nf_load_options *options;
    nf_svg_rule rule;
    nf_arena scratch;
    nf_error error;
} loading;

bool nf_is_svg_path(const char *path)
{
    return nf_path_has_extension(path, ".svg") || nf_path_has_extension(path, ".svgz");
}

static double pixel_value(const nf_image *picture, size_t index, nf_channel channel)
{
    const uint8_t *pixel = (const uint8_t *)picture->pixels + 4 * index;
    return nf_svg_channel(channel, (double[]){pixel[0], pixel[1], pixel[2], pixel[3]}) / 255;
}

/// The ground counts as opaque if alpha would put the whole page inside. Seams between the parts
/// of a ground are faintly transparent, and so do not count against it.
static nf_svg_rule choose_rule(const nf_image *picture, const nf_image_options *options)
{
    nf_svg_rule rule = {options->channel, options->has_threshold ? options->threshold : 0.5,
                        options->invert};
    for (size_t i = 0; rule.channel == NF_CHANNEL_AUTO && i < nf_size_pixels(picture->size); i++)
        if (pixel_value(picture, i, NF_CHANNEL_ALPHA) <= 0.5)
            rule.channel = NF_CHANNEL_ALPHA;
    if (rule.channel == NF_CHANNEL_AUTO)
        rule.channel = NF_CHANNEL_BRIGHTNESS;
    return rule;
}

static bool agrees_with(loading *work, const nf_field *outline, const nf_image *picture)
{
    int width = picture->size[0], height = picture->size[1];
    nf_layout layout = {{width, height, 1}, work->document.page};
    nf_block block = {.layout = &layout, .size = {width, height, 1}, .row_stride = PROOF_SIDE};
    block.values = nf_arena_take(&work->scratch, (size_t)PROOF_SIDE * PROOF_SIDE, sizeof(float));
    double pixel = nf_max(nf_layout_spacing(&layout, 0), nf_layout_spacing(&layout, 1));
    nf_need need = {2 * CLEAR_DISTANCE * pixel, pixel / 10};
    if (!block.values || !nf_field_fill_channels(outline, &block, 1, need, &work->scratch))
        return false;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double distance = nf_block_row(&block, height - 1 - y, 0)[x];
            double excess =
                pixel_value(picture, (size_t)y * (size_t)width + (size_t)x, work->rule.channel) -
                work->rule.threshold;
            if (fabs(distance) > CLEAR_DISTANCE * pixel && fabs(excess) > CLEAR_VALUE &&
                (distance < 0) != ((excess > 0) != work->rule.invert))
                return false;
        }
    }
    return true;
}

static nf_field *read_curves(loading *work, const nf_image *proof)
{
    const nf_box *page = &work->document.page;
    nf_buffer drawing = {.allocator = &work->scratch.allocator};
    nf_svg_painting painting = {.rule = work->rule};
    bool read = nf_svg_draw_curves(&work->document, &drawing) &&
                nf_buffer_check(&drawing, &work->error) &&
                nf_svg_read_drawing(&painting, nf_span_of_text(&drawing), page, &work->scratch);
    nf_buffer_free(&drawing);
    nf_field *field =
        read ? nf_svg_painting_to_field(&painting, page, &work->options->host, &work->error) : NULL;
    if (field && agrees_with(work, field, proof))
        return field;
    nf_field_free(field);
    return NULL;
}

static nf_field *trace(loading *work)
{
    nf_image picture;
    if (!nf_host_continues(&work->options->host, &work->error) ||
        !nf_svg_draw_pixels(&work->document, TRACE_SIDE, &picture, &work->scratch))
        return NULL;
    nf_image_options options = work->options->image;
    options.channel = work->rule.channel;
    options.has_bounds = true;
    options.bounds = work->document.page;
    nf_field *field = nf_image_create(&picture, &options, &work->options->host, &work->error);
    if (field)
        field->is_page = true;
    return field;
}

static nf_field *read_document(loading *work)
{
    const nf_image_options *options = &work->options->image;
    nf_image proof;
    if (!nf_svg_draw_pixels(&work->document, PROOF_SIDE, &proof, &work->scratch))
        return NULL;
    work->rule = choose_rule(&proof, options);
    // The tracer is also the one to refuse options that make no sense.
    bool wants_pixels = options->tile || options->as_distance || work->document.has_crowded_layer ||
                        (unsigned)work->rule.channel > NF_CHANNEL_BLUE ||
                        !(work->rule.threshold >= 0 && work->rule.threshold <= 1);
    nf_field *field = wants_pixels ? NULL : read_curves(work, &proof);
    nf_status status = work->error.status;
    return field || status == NF_ERROR_MEMORY || status == NF_ERROR_CANCELLED ? field : trace(work);
}

nf_field *nf_load_svg(const char *path, const nf_load_options *options, nf_error *error)
{
    loading work = {.options = options};
    work.scratch = (nf_arena){.allocator = options->host.allocator, .error = &work.error};
    nf_field *field = NULL;
    if (nf_svg_open(&work.document, path, options, &work.scratch, &work.error)) {
        field = read_document(&work);
        nf_svg_close(&work.document);
    }
    nf_arena_clear(&work.scratch);
    if (!field && error)
        *error = work.error;
    return field;
}
