// What the command line asks of fonts, atlases and strings.
#ifndef NF_CLI_ATLAS_REQUEST_H
#define NF_CLI_ATLAS_REQUEST_H

#include <nearfield/atlas.h>
#include <nearfield/lettering.h>

enum { MAX_AXES = 32, AXIS_NAME_BYTES = 64, MAX_CHARACTER_OPTIONS = 512, MAX_FALLBACKS = 32 };

typedef enum character_source {
    FROM_CHARS,
    FROM_UNICODES,
    FROM_CHARSET,
    FROM_TEXT
} character_source;

/// A number that is 0 was not given.
typedef struct font_request {
    int face;
    struct {
        char name[AXIS_NAME_BYTES];
        double value;
    } axes[MAX_AXES];
    size_t axis_count;

    struct {
        character_source source;
        const char *text;
    } characters[MAX_CHARACTER_OPTIONS];
    size_t character_count;
    bool has_text, has_type, power_of_two, no_kerning, y_down;
    size_t inputs_before_text;
    nf_atlas_type type;
    nf_atlas_format format;
    double size, range;
    int page_size, spacing;

    const char *string;
    const char *fallbacks[MAX_FALLBACKS];
    size_t fallback_count;
    nf_shaping_options shaping;
} font_request;

#endif
