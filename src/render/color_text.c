// Colours as people type them.
#include "base/ascii.h"

#include <nearfield/render.h>
#include <stdlib.h>

static bool is_name(const char *text, const char *name)
{
    for (; *name && nf_lower_case(*text) == *name; text++)
        name++;
    return !*name && !*text;
}

/// CSS's basic colours, in its hexadecimal.
static const char *hex_for_name(const char *text)
{
    static const char *const named[][2] = {
        {"none", "0000"},   {"transparent", "0000"}, {"black", "000"},     {"white", "fff"},
        {"gray", "808080"}, {"grey", "808080"},      {"red", "f00"},       {"orange", "ffa500"},
        {"yellow", "ff0"},  {"lime", "0f0"},         {"green", "008000"},  {"cyan", "0ff"},
        {"blue", "00f"},    {"navy", "000080"},      {"purple", "800080"}, {"magenta", "f0f"}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (is_name(text, named[i][0]))
            return named[i][1];
    return text + (*text == '#');
}

bool nf_color_from_text(const char *text, nf_color *color)
{
    const char *hex = hex_for_name(text);
    size_t length = strlen(hex), digits = length > 4 ? 2 : 1;
    if (strspn(hex, "0123456789abcdefABCDEF") != length ||
        (length != 3 && length != 4 && length != 6 && length != 8))
        return false;
    float parts[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < length / digits; i++) {
        char pair[] = {hex[i * digits], hex[i * digits + digits - 1], '\0'};
        parts[i] = (float)strtol(pair, NULL, 16) / 255;
    }
    *color = (nf_color){parts[0], parts[1], parts[2], parts[3]};
    return true;
}
