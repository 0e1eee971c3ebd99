#include "io/font/font_path.h"

#include "base/decimal.h"
#include "base/error.h"
#include "io/text.h"
#include "text/charset.h"

static bool read_setting(nf_font_path *named, char *setting)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return false;
    *equals = '\0';
    nf_span name = {setting, equals}, value = nf_span_of(equals + 1);
    if (nf_span_is(name, "code")) {
        (void)(nf_span_skip(&value, "U+") || nf_span_skip(&value, "0x"));
        nf_take_code(&value.start, value.end, 16, 8, &named->code);
        return value.start == value.end && named->code > 0 && named->code <= NF_MAX_CHARACTER;
    }
    if (nf_span_is(name, "face")) {
        uint64_t face;
        named->has_face = nf_span_count(value, &face) && face <= UINT16_MAX;
        named->face = named->has_face ? (int)face : 0;
        return named->has_face;
    }
    if (named->axis_count == NF_MOST_PATH_AXES)
        return false;
    nf_axis_setting *axis = &named->axes[named->axis_count++];
    axis->axis = setting;
    return nf_read_decimal(value.start, nf_span_length(value), &axis->value);
}

bool nf_font_path_parse(const char *path, nf_font_path *named, nf_error *error)
{
    *named = (nf_font_path){0};
    if (!nf_path_append(path, "", &named->file, error))
        return false;
    char *next = nf_file_exists(path) ? NULL : strrchr(named->file.text, '?');
    if (!next || !(next[1] == '\0' || strchr(next, '=')))
        return true;
    for (*next++ = '\0'; *next;) {
        char *setting = next;
        next += strcspn(next, "&");
        if (*next)
            *next++ = '\0';
        if (!read_setting(named, setting))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "%s: cannot read the setting '%s'; write them as ?wght=700&face=2, or "
                           "?code=E100 for an icon",
                           path, setting);
    }
    return true;
}

nf_font *nf_font_path_open(const nf_font_path *named, const nf_font_options *options,
                           nf_error *error)
{
    if (named->code) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "%s: only an icon takes a code; leave it out",
                     named->file.text);
        return NULL;
    }
    nf_font_options own = *options;
    own.face = named->has_face ? named->face : own.face;
    if (named->axis_count > 0) {
        own.axes = named->axes;
        own.axis_count = named->axis_count;
        own.nearest_axes = false;
    }
    return nf_font_open(named->file.text, &own, error);
}
