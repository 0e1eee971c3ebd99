// The options of nearfield atlas, and those of fonts.
#include "atlas.h"
#include "options.h"
#include "values.h"

#include <string.h>

static bool read_face(request *asked, argument given)
{
    return read_whole(given, 0, UINT16_MAX, &asked->font.face);
}

static bool read_axis(request *asked, argument given)
{
    font_request *font = &asked->font;
    for (const char *at = given.text;; at++) {
        at += strspn(at, " ");
        size_t name = strcspn(at, "=,"), length = strcspn(at, ",");
        char number[AXIS_NAME_BYTES];
        if (font->axis_count == MAX_AXES)
            return REFUSE("--axis takes at most %d axes", MAX_AXES);
        if (name == 0 || name == length || length >= AXIS_NAME_BYTES)
            break;
        snprintf(number, sizeof number, "%.*s", (int)(length - name - 1), at + name + 1);
        if (!scan_numbers(number, &font->axes[font->axis_count].value, 1))
            break;
        snprintf(font->axes[font->axis_count++].name, AXIS_NAME_BYTES, "%.*s", (int)name, at);
        at += length;
        if (!*at)
            return true;
    }
    return refuse_value(given, "an axis and its value, such as wght=700 or Weight=700");
}

void list_axes(const font_request *asked, nf_axis_setting axes[MAX_AXES])
{
    for (size_t i = 0; i < asked->axis_count; i++)
        axes[i] = (nf_axis_setting){asked->axes[i].name, asked->axes[i].value};
}

const option font_options[] = {
    {"--face", NULL, "N", "Which font of a .ttc collection, from 0 (0)", read_face, 0},
    {"--axis", NULL, "AXIS=VALUE",
     "For a variable font, by tag or name: wght=700. One\n"
     "font's own settings follow it: 'Noto.ttc?face=2'",
     read_axis, 0},
    {0},
};

static bool add_characters(font_request *font, character_source source, const char *text)
{
    if (font->character_count == MAX_CHARACTER_OPTIONS)
        return REFUSE("characters may come from %d options; name many files after one --text",
                      MAX_CHARACTER_OPTIONS);
    font->characters[font->character_count].source = source;
    font->characters[font->character_count++].text = text;
    return true;
}

static bool read_chars(request *asked, argument given)
{
    return add_characters(&asked->font, FROM_CHARS, given.text);
}

static bool read_unicodes(request *asked, argument given)
{
    return add_characters(&asked->font, FROM_UNICODES, given.text);
}

static bool read_charset(request *asked, argument given)
{
    const char *path;
    return read_path(given, &path) && add_characters(&asked->font, FROM_CHARSET, path);
}

static bool read_text(request *asked, argument given)
{
    const char *path;
    if (!asked->font.has_text)
        asked->font.inputs_before_text = asked->input_count;
    asked->font.has_text = true;
    return read_path(given, &path) && add_characters(&asked->font, FROM_TEXT, path);
}

const option character_options[] = {
    {"--chars", NULL, "TEXT", "The characters of TEXT", read_chars, 0},
    {"--unicodes", NULL, "RANGES", "Hexadecimal codes, such as 20-7E,4E00-9FFF", read_unicodes, 0},
    {"--charset", NULL, "FILE", "In msdf-atlas-gen's syntax, or a plain list", read_charset, 0},
    {"--text", NULL, "FILE...", "All that the game's own text files use", read_text, 0},
    {0},
};

static bool read_type(request *asked, argument given)
{
    option choices = {.name = given.option->name, .value = "sdf|msdf|mtsdf|psdf|softmask|hardmask"};
    int index;
    if (!read_choice((argument){&choices, given.text}, &index))
        return false;
    asked->font.type = (nf_atlas_type)index;
    return asked->font.has_type = true;
}

static bool read_size(request *asked, argument given)
{
    return read_positive(given, "texels to the em, such as 48", &asked->font.size);
}

static bool read_span(request *asked, argument given)
{
    return read_positive(given, "a span in texels, such as 8", &asked->font.range);
}

static bool read_page_size(request *asked, argument given)
{
    return read_whole(given, 1, NF_MAX_PAGE_SIDE, &asked->font.page_size);
}

static bool read_spacing(request *asked, argument given)
{
    return read_whole(given, 0, NF_MAX_PAGE_SIDE, &asked->font.spacing);
}

static bool set_format(request *asked, nf_atlas_format format)
{
    if (asked->font.format != NF_ATLAS_PLAIN && asked->font.format != format)
        return REFUSE("--for and --bmfont ask for two layouts, which need different pages; make an "
                      "atlas for each");
    asked->font.format = format;
    return true;
}

static bool read_bmfont(request *asked, argument given)
{
    int index;
    return read_choice(given, &index) && set_format(asked, NF_ATLAS_BMFONT_TEXT + index);
}

static bool read_consumer(request *asked, argument given)
{
    static const nf_atlas_format formats[] = {NF_ATLAS_UNITY, NF_ATLAS_BMFONT_TEXT,
                                              NF_ATLAS_BMFONT_JSON, NF_ATLAS_BMFONT_XML,
                                              NF_ATLAS_BMFONT_TEXT};
    int index;
    return read_choice(given, &index) && set_format(asked, formats[index]);
}

const option atlas_options[] = {
    {"--output", "-o", "OUT", "The first page, a .png. The layout goes to OUT.json", read_output,
     0},
    {"--type", NULL, "sdf|msdf|mtsdf", "Also psdf, softmask and hardmask (msdf)", read_type, 0},
    {"--size", NULL, "PX_PER_EM", "(32)", read_size, 0},
    {"--range", NULL, "R", "Texels from black to white, across the edge (4)", read_span, 0},
    {"--page-size", NULL, "N", "The side of a page. A lone page shrinks to fit (4096)",
     read_page_size, 0},
    {"--power-of-two", NULL, NULL, "Shrink it only to sides that are powers of two", NULL,
     offsetof(request, font.power_of_two)},
    {"--spacing", NULL, "N", "Empty texels between tiles, as for mipmaps (0)", read_spacing, 0},
    {"--no-kerning", NULL, NULL, "Leave out the kerning pairs", NULL,
     offsetof(request, font.no_kerning)},
    {"--y-down", NULL, NULL, "Count the layout's y from the top", NULL,
     offsetof(request, font.y_down)},
    {"--bmfont", NULL, "text|xml|json", "Also write OUT.fnt, OUT.xml or OUT.fnt.json", read_bmfont,
     0},
    {"--for", NULL, "unity|godot|three|pixi|libgdx",
     "The BMFont that it reads or, for Unity, alpha pages\n"
     "and a script that makes a TextMeshPro font asset",
     read_consumer, 0},
    {0},
};
