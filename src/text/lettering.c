#include "text/lettering.h"

#include "base/error.h"
#include "base/parallel.h"
#include "outline/outline.h"
#include "text/font.h"

/// In ems. The margin has room for the effects.
#define MARGIN 0.35
#define OUTLINE 0.045
#define GLOW 0.28
#define SHADOW 0.1

enum { PIXELS_PER_EM = 128, MOST_DEFAULT_SIDE = 4096 };

nf_box nf_string_box(nf_box ink)
{
    return nf_box_grown(ink, 2, MARGIN);
}

int nf_string_resolution(const nf_box *box)
{
    return (int)nf_min(ceil(PIXELS_PER_EM * nf_box_longest_side(box)), MOST_DEFAULT_SIDE);
}

nf_field *nf_fail_as_blank_string(nf_error *error)
{
    nf_error_set(error, NF_ERROR_INPUT,
                 "the string has nothing to draw: its characters are blank or missing");
    return NULL;
}

static nf_field *merge_glyphs(const nf_shaped_text *shaped, const nf_host *host, nf_arena *scratch)
{
    nf_outline_part *parts = nf_arena_take(scratch, shaped->count + 1, sizeof *parts);
    double(*places)[6] = nf_arena_take(scratch, shaped->count + 1, sizeof *places);
    if (!parts || !places)
        return NULL;
    size_t count = 0;
    for (const nf_placed_glyph *each = shaped->glyphs; each < shaped->glyphs + shaped->count;
         each++) {
        memcpy(places[count], (double[]){1, 0, 0, 1, each->x, each->y}, sizeof *places);
        parts[count] = (nf_outline_part){.transform = places[count]};
        if (!nf_font_draw(each->font, each->glyph, &parts[count].path, scratch))
            return NULL;
        count += parts[count].path.verb_count > 0;
    }
    if (count == 0)
        return nf_fail_as_blank_string(scratch->error);
    nf_outline_options options = nf_outline_defaults();
    options.host = *host;
    nf_field *field = nf_outline_create(parts, count, &options, scratch->error);
    if (field) {
        field->bounds = nf_string_box(field->bounds);
        field->is_page = true;
    }
    return field;
}

nf_field *nf_shaped_field(const nf_shaped_text *shaped, const nf_host *host, nf_error *error)
{
    host = nf_host_or_default(host);
    nf_arena scratch = {.allocator = host->allocator, .error = error};
    nf_field *field =
        shaped->count ? merge_glyphs(shaped, host, &scratch) : nf_fail_as_blank_string(error);
    nf_arena_clear(&scratch);
    return field;
}

void nf_string_render_options(const nf_field *string, nf_render_options *options)
{
    const nf_box *box = options->has_bounds ? &options->bounds : &string->bounds;
    if (options->size[0] == 0 && options->size[1] == 0)
        options->size[nf_box_side(box, 1) > nf_box_side(box, 0)] = nf_string_resolution(box);
    double em = INFINITY;
    for (int axis = 0; axis < 2; axis++)
        if (options->size[axis] > 0)
            em = nf_min(em, options->size[axis] / nf_box_side(box, axis));
    nf_paint *paint = &options->paint;
    paint->outline = paint->outline == NF_EFFECT_AUTO ? nf_max(OUTLINE * em, 1) : paint->outline;
    paint->glow = paint->glow == NF_EFFECT_AUTO ? nf_max(GLOW * em, 1) : paint->glow;
    paint->shadow = paint->shadow == NF_EFFECT_AUTO ? nf_max(SHADOW * em, 1) : paint->shadow;
}
