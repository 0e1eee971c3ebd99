// BMFont's text, XML and JSON forms. They hold the same records, whose fields keep their customary
// order, since libGDX reads them by position.
#include "base/utf8.h"
#include "io/font/atlas_file.h"

#include <stdio.h>

enum { ALL_CHANNELS = 15 };

typedef struct writer {
    nf_buffer *text;
    nf_atlas_format form;
    bool is_first; ///< The next field is, in its record.
} writer;

static bool is_json(const writer *self)
{
    return self->form == NF_ATLAS_BMFONT_JSON;
}

static void add(const writer *self, const char *as_text, const char *as_xml, const char *as_json)
{
    nf_buffer_add_text(self->text, is_json(self)                       ? as_json
                                   : self->form == NF_ATLAS_BMFONT_XML ? as_xml
                                                                       : as_text);
}

/// In JSON a record has no name of its own, and `before` goes ahead of it.
static void begin(writer *self, const char *name, const char *before)
{
    add(self, "", "  <", before);
    add(self, name, name, "{");
    self->is_first = true;
}

static void end(const writer *self)
{
    add(self, "\n", "/>\n", "}");
}

static void add_key(writer *self, const char *key)
{
    add(self, " ", " ", self->is_first ? "\"" : ",\"");
    add(self, key, key, key);
    add(self, "=", "=\"", "\":");
    self->is_first = false;
}

/// Only JSON's readers keep fractions.
static double as_stored(const writer *self, double number)
{
    return is_json(self) ? number : round(number);
}

static void add_number(writer *self, const char *key, double number)
{
    add_key(self, key);
    nf_add_number(self->text, "", as_stored(self, number));
    add(self, "", "\"", "");
}

static void add_repeated(writer *self, const char *key, double number, int count)
{
    add_key(self, key);
    for (int i = 0; i < count; i++)
        nf_add_number(self->text, i ? "," : is_json(self) ? "[" : "", as_stored(self, number));
    add(self, "", "\"", "]");
}

static void add_string(writer *self, const char *key, const char *string)
{
    add_key(self, key);
    if (is_json(self)) {
        nf_add_json_string(self->text, "", string);
        return;
    }
    add(self, "\"", "", "");
    for (const char *last = string + strlen(string); string < last;) {
        uint32_t code;
        size_t bytes = nf_utf8_read(string, (size_t)(last - string), &code);
        // The text form has no escapes.
        if (bytes == 0 || code < ' ' || code == 0xFFFE || code == 0xFFFF)
            add(self, "?", "?", "");
        else if (code == '"')
            add(self, "'", "&quot;", "");
        else if (code == '&' || code == '<')
            add(self, code == '&' ? "&" : "<", code == '&' ? "&amp;" : "&lt;", "");
        else
            nf_buffer_add(self->text, string, bytes);
        string += bytes ? bytes : 1;
    }
    add(self, "\"", "\"", "");
}

/// Starts a run of records.
static void begin_list(writer *self, const char *name, size_t count)
{
    add(self, "", "  <", ",\"");
    add(self, name, name, name);
    if (!is_json(self))
        add_number(self, "count", (double)count);
    add(self, "\n", ">\n", "\":[");
}

static void write_info(writer *self, const nf_atlas *atlas)
{
    const nf_atlas_table *table = atlas->tables;
    begin(self, "info", "\"info\":");
    add_string(self, "face", table->name ? table->name : *table->family ? table->family : "icons");
    add_number(self, "size", atlas->info.size);
    add_number(self, "bold", 0);
    add_number(self, "italic", 0);
    add_string(self, "charset", "");
    add_number(self, "unicode", 1);
    add_number(self, "stretchH", 100);
    add_number(self, "smooth", 1);
    add_number(self, "aa", 1);
    // libGDX takes this off each tile to find the height of capitals.
    add_repeated(self, "padding", atlas->info.range / 2 + atlas->options.padding, 4);
    add_repeated(self, "spacing", atlas->options.spacing, 2);
    add_number(self, "outline", 0);
    end(self);
}

/// From the top of a line to its baseline, in texels.
static double base_of(const nf_atlas *atlas)
{
    return round(atlas->tables->metrics.ascender * atlas->info.size);
}

static void write_common(writer *self, const nf_atlas *atlas)
{
    static const char *const zeros[] = {"packed", "alphaChnl", "redChnl", "greenChnl", "blueChnl"};
    const nf_atlas_info *info = &atlas->info;
    begin(self, "common", ",\"common\":");
    add_number(self, "lineHeight", atlas->tables->metrics.line_height * info->size);
    add_number(self, "base", base_of(atlas));
    add_number(self, "scaleW", info->page.width);
    add_number(self, "scaleH", info->page.height);
    add_number(self, "pages", info->page_count);
    for (size_t i = 0; i < sizeof zeros / sizeof *zeros; i++)
        add_number(self, zeros[i], 0);
    end(self);
}

static void write_pages(writer *self, nf_layout_file *file)
{
    if (is_json(self)) {
        nf_add_page_names(file, ",\"pages\":");
        return;
    }
    add(self, "", "  <pages>\n", "");
    for (int page = 0; page < file->atlas->info.page_count; page++) {
        nf_path path;
        if (!nf_atlas_page_path(file->image, page, &path, NULL))
            continue;
        begin(self, "page", "");
        add_number(self, "id", page);
        add_string(self, "file", nf_path_name(path.text));
        end(self);
    }
    add(self, "", "  </pages>\n", "");
}

static void write_field(writer *self, const nf_atlas_info *info)
{
    if (nf_atlas_is_mask(info->type))
        return;
    begin(self, "distanceField", ",\"distanceField\":");
    add_string(self, "fieldType",
               info->type == NF_ATLAS_MSDF || info->type == NF_ATLAS_MTSDF ? "msdf" : "sdf");
    add_number(self, "distanceRange", info->range);
    end(self);
}

/// PixiJS needs the character itself past U+FFFF.
static void add_character(writer *self, uint32_t code)
{
    char spelled[16];
    if (code <= 0xFFFF)
        snprintf(spelled, sizeof spelled, "\"\\u%04x\"", (unsigned)code);
    else if (is_json(self))
        snprintf(spelled, sizeof spelled, "\"\\u%04x\\u%04x\"", 0xD7C0 + (code >> 10 & 0x7FF),
                 0xDC00 + (code & 0x3FF));
    else
        snprintf(spelled, sizeof spelled, "&#x%X;\"", (unsigned)code);
    if (is_json(self) || (self->form == NF_ATLAS_BMFONT_XML && code > 0xFFFF)) {
        add_key(self, "char");
        nf_buffer_add_text(self->text, spelled);
    }
}

static void write_characters(writer *self, const nf_atlas *atlas)
{
    begin_list(self, "chars", atlas->count);
    for (size_t i = 0; i < atlas->count; i++) {
        const nf_atlas_glyph *glyph = &atlas->glyphs[i];
        begin(self, "char", i ? "," : "");
        add_number(self, "id", glyph->code);
        add_number(self, "x", glyph->at[0]);
        add_number(self, "y", glyph->at[1]);
        add_number(self, "width", glyph->size[0]);
        add_number(self, "height", glyph->size[1]);
        add_number(self, "xoffset", glyph->corner[0]);
        add_number(self, "yoffset", base_of(atlas) - glyph->corner[1] - glyph->size[1]);
        add_number(self, "xadvance", glyph->advance * atlas->info.size);
        add_number(self, "page", glyph->page);
        add_number(self, "chnl", ALL_CHANNELS);
        if (is_json(self))
            add_number(self, "index", atlas->cells[i].glyph);
        if (!atlas->tables->by_glyph)
            add_character(self, glyph->code);
        end(self);
    }
    add(self, "", "  </chars>\n", "]");
}

static void write_kerning(writer *self, const nf_atlas *atlas)
{
    const nf_kerning_pair *pairs = atlas->tables->kerning;
    size_t all = atlas->tables->kerning_count, count = 0;
    for (size_t i = 0; i < all; i++)
        count += as_stored(self, pairs[i].advance * atlas->info.size) != 0;
    begin_list(self, "kernings", count);
    for (size_t i = 0, written = 0; i < all; i++) {
        double amount = as_stored(self, pairs[i].advance * atlas->info.size);
        if (amount == 0)
            continue;
        begin(self, "kerning", written++ ? "," : "");
        add_number(self, "first", pairs[i].first);
        add_number(self, "second", pairs[i].second);
        add_number(self, "amount", amount);
        end(self);
    }
    add(self, "", "  </kernings>\n", "]");
}

void nf_write_bmfont(nf_layout_file *file)
{
    const nf_atlas *atlas = file->atlas;
    writer self = {.text = &file->text, .form = atlas->options.format};
    add(&self, "", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<font>\n", "{");
    write_info(&self, atlas);
    write_common(&self, atlas);
    write_pages(&self, file);
    write_field(&self, &atlas->info);
    write_characters(&self, atlas);
    write_kerning(&self, atlas);
    add(&self, "", "</font>\n", "}\n");
}
