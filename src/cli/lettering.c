// --string: text in a font or an atlas, as INPUT.
#include "atlas.h"
#include "values.h"

#include <stdlib.h>

static bool read_string(request *asked, argument given)
{
    asked->font.string = given.text;
    return true;
}

static bool read_fallback(request *asked, argument given)
{
    font_request *font = &asked->font;
    return font->fallback_count < MAX_FALLBACKS
               ? read_path(given, &font->fallbacks[font->fallback_count++])
               : REFUSE("--fallback takes at most %d fonts", MAX_FALLBACKS);
}

static bool read_alignment(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->font.shaping.alignment = (nf_text_alignment)(NF_ALIGN_LEFT + index);
    return true;
}

static bool read_wrap(request *asked, argument given)
{
    return read_positive(given, "a width in ems, such as 12", &asked->font.shaping.width);
}

const option string_options[] = {
    {"--string", NULL, "TEXT", "The shape is TEXT, in ems. INPUT is a font or an atlas",
     read_string, 0},
    {"--fallback", NULL, "FONT", "For characters that the fonts before it lack", read_fallback, 0},
    {"--align", NULL, "left|center|right", "Of its lines (the side that they start on)",
     read_alignment, 0},
    {"--wrap", NULL, "EMS", "Break lines that are longer than this", read_wrap, 0},
    {0},
};

bool check_string_options(const request *asked)
{
    const font_request *font = &asked->font;
    if (font->string)
        return true;
    if (nf_is_font_path(asked->input) && nf_file_exists(asked->input))
        return REFUSE("%s: a font is many shapes; choose some with --string TEXT or as "
                      "'%s?text=Hello', or bake them all with 'nearfield atlas'",
                      asked->input, asked->input);
    bool has_options = font->fallback_count || font->axis_count || font->face ||
                       font->shaping.alignment || font->shaping.width > 0;
    return !has_options || REFUSE("%s: --face, --axis, --fallback, --align and --wrap are for "
                                  "text; add --string TEXT, or leave them out",
                                  asked->input);
}

static void warn_of_set(const nf_charset *missing)
{
    uint32_t *codes = malloc((nf_charset_count(missing) + 1) * sizeof *codes);
    size_t count = 0;
    for (int32_t at = nf_charset_next(missing, 0); codes && at >= 0;
         at = nf_charset_next(missing, at + 1))
        codes[count++] = (uint32_t)at;
    warn_of_missing(codes, count, "missing from INPUT");
    free(codes);
}

nf_field *load_string(const request *asked, const nf_load_options *loading, nf_error *error)
{
    const font_request *font = &asked->font;
    nf_axis_setting axes[MAX_AXES];
    list_axes(font, axes);
    const int *size = asked->render.size;
    nf_string_options options = {
        .font = {font->face, axes, font->axis_count, .host = loading->host},
        .fallbacks = {font->fallbacks, font->fallback_count},
        .shaping = font->shaping,
        .resolution = size[0] > size[1] ? size[0] : size[1],
        .on_file = loading->on_file,
        .missing = nf_charset_create(NULL, error)};
    if (!options.missing)
        return NULL;
    nf_field *field = nf_load_string(asked->input, font->string, &options, error);
    if (!asked->quiet)
        warn_of_set(options.missing);
    nf_charset_free(options.missing);
    return field;
}
