// Setting a string in a font file, or handing it to an atlas.
#include "io/font/string_file.h"

#include "base/error.h"
#include "base/utf8.h"
#include "io/font/font_path.h"
#include "io/font/string_atlas.h"
#include "text/charset.h"
#include "text/lettering.h"

#include <string.h>

/// Opens the font of this place in the order, where the fallbacks count from 1.
static nf_font *open_font(const char *path, size_t place, const nf_string_options *options,
                          nf_error *error)
{
    nf_font_options own = options->font;
    if (place > 0) {
        path = options->fallbacks.items[place - 1];
        own.face = 0;
        own.nearest_axes = true;
    }
    nf_font_path named;
    if (!nf_font_path_parse(path, &named, error))
        return NULL;
    if (options->on_file)
        options->on_file(own.host.user, named.file.text);
    return nf_font_path_open(&named, &own, error);
}

static nf_field *shape(nf_shaper *shaper, const char *text, const nf_string_options *options,
                       nf_error *error)
{
    size_t length = strlen(text);
    nf_shaped_text shaped;
    if (!nf_shaper_run(shaper, text, length, &options->shaping, &shaped, error))
        return NULL;
    for (size_t i = 0; options->missing && i < shaped.count; i++) {
        uint32_t code, offset = shaped.glyphs[i].offset;
        if (shaped.glyphs[i].glyph == 0 && nf_utf8_read(text + offset, length - offset, &code))
            nf_charset_add_drawn(options->missing, code);
    }
    return nf_shaped_field(&shaped, &options->font.host, error);
}

static nf_field *load_font_string(const char *path, const char *text,
                                  const nf_string_options *options, nf_error *error)
{
    const nf_host *host = &options->font.host;
    size_t wanted = 1 + options->fallbacks.count, count = 0;
    nf_font **fonts = (nf_font **)nf_allocate(&host->allocator, wanted, sizeof(nf_font *), error);
    while (fonts && count < wanted && (fonts[count] = open_font(path, count, options, error)))
        count++;
    nf_shaper *shaper = count == wanted
                            ? nf_shaper_create((const nf_font *const *)fonts, count, host, error)
                            : NULL;
    nf_field *field = shaper ? shape(shaper, text, options, error) : NULL;
    nf_shaper_free(shaper);
    while (count > 0)
        nf_font_free(fonts[--count]);
    nf_release(&host->allocator, (void *)fonts);
    return field;
}

nf_field *nf_load_string(const char *path, const char *text, const nf_string_options *options,
                         nf_error *error)
{
    static const nf_string_options defaults;
    options = options ? options : &defaults;
    if (!nf_check_text(text, strlen(text), error)) {
        nf_error_locate(error, "the string");
        return NULL;
    }
    if (!nf_path_has_extension(path, ".json") && !nf_path_has_extension(path, ".png"))
        return load_font_string(path, text, options, error);
    nf_field *field = nf_load_atlas_string(path, text, options, error);
    if (!field)
        nf_error_locate(error, path);
    return field;
}

/// Where "?text=" or, after other settings, "&text=" starts. NULL if there is none.
static const char *find_text(const char *path)
{
    const char *first = strstr(path, "?text="), *settings = strchr(path, '?');
    const char *later = settings ? strstr(settings, "&text=") : NULL;
    return later && (!first || later < first) ? later : first;
}

bool nf_path_has_text(const char *path)
{
    return find_text(path) && !nf_file_exists(path);
}

nf_field *nf_load_path_text(const char *path, const nf_load_options *options, nf_error *error)
{
    const char *setting = find_text(path);
    nf_path file;
    if (!nf_path_append(path, "", &file, error))
        return NULL;
    file.text[setting - path] = '\0';
    nf_string_options string = {.font.host = options->host,
                                .missing = nf_charset_create(&options->host, error),
                                .on_file = options->on_file};
    if (!string.missing)
        return NULL;
    nf_field *field = nf_load_string(file.text, setting + strlen("?text="), &string, error);
    int32_t missing = nf_charset_next(string.missing, 0);
    nf_charset_free(string.missing);
    if (missing < 0)
        return field;
    nf_field_free(field);
    nf_error_set(error, NF_ERROR_INPUT, "%s: it has no U+%04X; use a font that has all of the text",
                 file.text, (unsigned)missing);
    return NULL;
}
