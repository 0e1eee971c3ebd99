#include "text/font.h"

#include "base/error.h"
#include "base/list.h"

enum { USUAL_VERBS = 256 };

struct nf_glyph_pen {
    nf_list verbs;       ///< Of uint8_t.
    nf_list coordinates; ///< Of double.
};

nf_font *nf_font_create(const nf_font_source *source, const nf_font_info *info, const nf_host *host,
                        nf_error *error)
{
    if (!source || !info || !source->glyph || !source->advance || !source->draw) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "a font needs its info, and a source with glyph, advance and draw");
        return NULL;
    }
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_font *font = nf_allocate(allocator, 1, sizeof *font, error);
    if (font)
        *font = (nf_font){*source, *info, *allocator};
    return font;
}

void nf_font_free(nf_font *font)
{
    if (!font)
        return;
    if (font->source.release)
        font->source.release(font->source.user);
    nf_allocator allocator = font->allocator;
    nf_release(&allocator, font);
}

const nf_font_info *nf_font_describe(const nf_font *font)
{
    return &font->info;
}

uint32_t nf_font_glyph(const nf_font *font, uint32_t code_point)
{
    uint32_t glyph = font->source.glyph(font->source.user, code_point);
    return glyph < font->info.glyph_count ? glyph : 0;
}

double nf_font_advance(const nf_font *font, uint32_t glyph)
{
    return glyph < font->info.glyph_count ? font->source.advance(font->source.user, glyph) : 0;
}

bool nf_fonts_check(const nf_font *const *fonts, size_t count, nf_error *error)
{
    bool valid = fonts && count > 0;
    for (size_t i = 0; valid && i < count; i++)
        valid = fonts[i] != NULL;
    return valid ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "give at least one font, and none that is NULL");
}

void nf_glyph_pen_add(nf_glyph_pen *pen, nf_verb verb, const double *coordinates)
{
    size_t points = verb == NF_VERB_MOVE ? 1 : verb < NF_VERB_CLOSE ? (size_t)verb : 0;
    NF_PUSH(&pen->verbs, &(uint8_t){(uint8_t)verb});
    for (size_t i = 0; i < 2 * points; i++)
        NF_PUSH(&pen->coordinates, &coordinates[i]);
}

bool nf_font_draw(const nf_font *font, uint32_t glyph, nf_outline_path *path, nf_arena *scratch)
{
    if (glyph >= font->info.glyph_count)
        return NF_FAIL(scratch->error, NF_ERROR_ARGUMENT, "there is no glyph %lu; the font has %lu",
                       (unsigned long)glyph, (unsigned long)font->info.glyph_count);
    nf_glyph_pen pen = {NF_LIST(uint8_t, scratch), NF_LIST(double, scratch)};
    nf_error unread;
    if (!nf_list_reserve(&pen.verbs, USUAL_VERBS) ||
        !nf_list_reserve(&pen.coordinates, (size_t)4 * USUAL_VERBS) ||
        !font->source.draw(font->source.user, glyph, &pen,
                           scratch->error ? scratch->error : &unread))
        return false;
    *path = (nf_outline_path){pen.verbs.items, pen.verbs.count, pen.coordinates.items,
                              pen.coordinates.count / 2};
    return !pen.verbs.failed && !pen.coordinates.failed;
}

nf_field *nf_font_field(const nf_font *font, uint32_t glyph, const nf_host *host, nf_error *error)
{
    nf_outline_options options = nf_outline_defaults();
    options.host = *nf_host_or_default(host);
    nf_arena scratch = {.allocator = options.host.allocator, .error = error};
    nf_outline_part part = {0};
    nf_field *field = nf_font_draw(font, glyph, &part.path, &scratch)
                          ? nf_outline_create(&part, 1, &options, error)
                          : NULL;
    nf_arena_clear(&scratch);
    return field;
}
