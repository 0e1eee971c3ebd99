// --string: text in a font or an atlas, as INPUT.
#include "atlas.h"
#include "system.h"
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
    {"--string", NULL, "TEXT", "Draw TEXT. INPUT is a font, or an atlas's .json or .png",
     read_string, 0},
    {"--fallback", NULL, "FONT", "For characters that the fonts before it lack", read_fallback, 0},
    {"--align", NULL, "left|center|right", "Of its lines (the side that they start on)",
     read_alignment, 0},
    {"--wrap", NULL, "EMS", "Break lines that are longer than this", read_wrap, 0},
    {0},
};

bool wants_string(const request *asked)
{
    const font_request *font = &asked->font;
    return font->string || font->fallback_count || font->axis_count || font->face ||
           font->shaping.alignment || font->shaping.width > 0 || nf_is_font_path(asked->input);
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

typedef struct guard {
    const request *asked;
    bool is_safe; ///< The output is none of the files that were read.
} guard;

static void guard_file(void *user, const char *path)
{
    guard *self = user;
    self->is_safe = self->is_safe && require_frames_spare(self->asked, path, "part of the input");
}

exit_status load_string(job *work)
{
    const request *asked = work->asked;
    const font_request *font = &asked->font;
    if (!font->string) {
        COMPLAIN("%s: fonts and their options are for 'nearfield atlas', and for 'nearfield render "
                 "FONT --string TEXT'",
                 asked->input);
        return STATUS_USAGE;
    }
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;
    double start = nf_system_seconds();
    nf_error error;
    nf_axis_setting axes[MAX_AXES];
    list_axes(font, axes);
    const int *size = asked->render.size;
    guard files = {asked, true};
    nf_string_options options = {.font = {font->face, axes, font->axis_count,
                                          .host = {.threads = asked->threads, .user = &files}},
                                 .fallbacks = {font->fallbacks, font->fallback_count},
                                 .shaping = font->shaping,
                                 .resolution = size[0] > size[1] ? size[0] : size[1],
                                 .on_file = guard_file,
                                 .missing = nf_charset_create(NULL, &error)};
    work->field =
        options.missing ? nf_load_string(asked->input, font->string, &options, &error) : NULL;
    work->seconds.load += nf_system_seconds() - start;
    if (options.missing && !asked->quiet)
        warn_of_set(options.missing);
    nf_charset_free(options.missing);
    return !work->field ? complain_of(&error) : files.is_safe ? STATUS_DONE : STATUS_USAGE;
}
