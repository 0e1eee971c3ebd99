// msdf-atlas-gen's JSON and CSV. They are written directly: as a tree of JSON values, a large
// atlas would take longer to describe than to pack.
#include "base/decimal.h"
#include "base/utf8.h"
#include "io/font/atlas_file.h"

#include <stdio.h>

void nf_add_number(nf_buffer *text, const char *before, double number)
{
    double size = nf_min(fabs(number), 1e18);
    // Twelve decimals, where 64 bits have room for them.
    int places = size < 1e7 && size != floor(size) ? 12 : 0;
    uint64_t whole = (uint64_t)size, scale = places ? UINT64_C(1000000000000) : 1;
    uint64_t digits = whole * scale + (uint64_t)((size - (double)whole) * (double)scale + 0.5);
    char written[32] = "-";
    char *end = nf_write_fixed(written + (number < 0 && digits > 0), digits, places);
    nf_buffer_add_text(text, before);
    nf_buffer_add(text, written, (size_t)(end - written));
}

void nf_add_json_string(nf_buffer *text, const char *before, const char *string)
{
    nf_buffer_add_text(text, before);
    nf_buffer_add_text(text, "\"");
    for (const char *end = string + strlen(string); string < end;) {
        uint32_t code;
        size_t bytes = nf_utf8_read(string, (size_t)(end - string), &code);
        if (bytes == 0 || code < ' ' || code == '"' || code == '\\') {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u%04x", bytes ? (unsigned)code : 0xFFFD);
            nf_buffer_add_text(text, escape);
        } else {
            nf_buffer_add(text, string, bytes);
        }
        string += bytes ? bytes : 1;
    }
    nf_buffer_add_text(text, "\"");
}

void nf_add_page_names(nf_layout_file *file, const char *before)
{
    nf_buffer_add_text(&file->text, before);
    for (int page = 0; page < file->atlas->info.page_count; page++) {
        nf_path path;
        if (nf_atlas_page_path(file->image, page, &path, NULL))
            nf_add_json_string(&file->text, page ? "," : "[", nf_path_name(path.text));
    }
    nf_buffer_add_text(&file->text, "]");
}

/// Left, the lesser y, right and the greater y. Both run between the centres of the outer texels.
typedef struct bounds {
    double plane[4], atlas[4];
} bounds;

static bounds bounds_of(const nf_layout_file *file, const nf_atlas_glyph *glyph)
{
    const nf_atlas_info *info = &file->atlas->info;
    bounds result = {{0}, {0}};
    for (int axis = 0; glyph->size[0] > 0 && axis < 2; axis++) {
        double side = glyph->size[axis], corner = glyph->corner[axis], at = glyph->at[axis];
        if (axis == 1 && file->y_down)
            corner = -(corner + side);
        else if (axis == 1)
            at = info->page.height - (at + side);
        result.plane[axis] = (corner + 0.5) / info->size;
        result.plane[axis + 2] = (corner + side - 0.5) / info->size;
        result.atlas[axis] = at + 0.5;
        result.atlas[axis + 2] = at + side - 0.5;
    }
    return result;
}

static void add_bounds(nf_layout_file *file, const char *before, const double sides[4])
{
    nf_buffer_add_text(&file->text, before);
    nf_add_number(&file->text, "{\"left\":", sides[0]);
    nf_add_number(&file->text, file->y_down ? ",\"top\":" : ",\"bottom\":", sides[1]);
    nf_add_number(&file->text, ",\"right\":", sides[2]);
    nf_add_number(&file->text, file->y_down ? ",\"bottom\":" : ",\"top\":", sides[3]);
    nf_buffer_add_text(&file->text, "}");
}

static void add_glyph(nf_layout_file *file, const nf_atlas_glyph *glyph, bool by_glyph)
{
    nf_buffer *text = &file->text;
    nf_add_number(text, by_glyph ? "{\"index\":" : "{\"unicode\":", glyph->code);
    if (glyph->name)
        nf_add_json_string(text, ",\"name\":", glyph->name);
    nf_add_number(text, ",\"advance\":", glyph->advance);
    if (glyph->size[0] > 0) {
        bounds both = bounds_of(file, glyph);
        add_bounds(file, ",\"planeBounds\":", both.plane);
        add_bounds(file, ",\"atlasBounds\":", both.atlas);
    }
    nf_add_number(text, ",\"page\":", glyph->page);
    nf_buffer_add_text(text, "}");
}

static void add_metrics(nf_layout_file *file, const nf_atlas_table *table)
{
    nf_buffer *text = &file->text;
    const nf_font_metrics *metrics = &table->metrics;
    double up = file->y_down ? -1 : 1;
    nf_add_number(text, "\"metrics\":{\"emSize\":", table->scale);
    nf_add_number(text, ",\"lineHeight\":", metrics->line_height);
    nf_add_number(text, ",\"ascender\":", up * metrics->ascender);
    nf_add_number(text, ",\"descender\":", up * metrics->descender);
    nf_add_number(text, ",\"underlineY\":", up * metrics->underline_y);
    nf_add_number(text, ",\"underlineThickness\":", metrics->underline_thickness);
    if (file->atlas->options.format == NF_ATLAS_UNITY) {
        nf_add_number(text, ",\"capHeight\":", up * metrics->cap_height);
        nf_add_number(text, ",\"xHeight\":", up * metrics->x_height);
    }
    nf_buffer_add_text(text, "}");
}

static void add_table(nf_layout_file *file, const nf_atlas_table *table)
{
    nf_buffer *text = &file->text;
    if (table->name) {
        nf_add_json_string(text, "\"name\":", table->name);
        nf_buffer_add_text(text, ",");
    }
    add_metrics(file, table);
    nf_buffer_add_text(text, ",\"glyphs\":[");
    for (size_t i = 0; i < table->glyph_count; i++) {
        nf_buffer_add_text(text, i ? "," : "");
        add_glyph(file, &table->glyphs[i], table->by_glyph);
    }
    nf_buffer_add_text(text, file->atlas->options.no_kerning ? "" : "],\"kerning\":[");
    for (size_t i = 0; i < table->kerning_count; i++) {
        const nf_kerning_pair *pair = &table->kerning[i];
        nf_buffer_add_text(text, i ? "," : "");
        nf_add_number(text, table->by_glyph ? "{\"index1\":" : "{\"unicode1\":", pair->first);
        nf_add_number(text, table->by_glyph ? ",\"index2\":" : ",\"unicode2\":", pair->second);
        nf_add_number(text, ",\"advance\":", pair->advance);
        nf_buffer_add_text(text, "}");
    }
    nf_buffer_add_text(text, "]");
}

/// An origin is the pen's place, in ems from the corner at which a quad's bounds are least.
static void add_grid(nf_layout_file *file)
{
    const nf_atlas *atlas = file->atlas;
    const nf_atlas_grid_info *grid = &atlas->info.grid;
    nf_buffer *text = &file->text;
    nf_add_number(text, ",\"grid\":{\"cellWidth\":", grid->cell[0]);
    nf_add_number(text, ",\"cellHeight\":", grid->cell[1]);
    nf_add_number(text, ",\"columns\":", grid->columns);
    nf_add_number(text, ",\"rows\":", grid->rows);
    nf_atlas_glyph any = {
        .size = {grid->cell[0] - atlas->options.spacing, grid->cell[1] - atlas->options.spacing},
        .corner = {grid->corner[0], grid->corner[1]}};
    for (int axis = 0; axis < 2; axis++)
        if (atlas->options.grid.fixed_origin[axis])
            nf_add_number(
                text, axis ? ",\"originY\":" : ",\"originX\":", -bounds_of(file, &any).plane[axis]);
    nf_buffer_add_text(text, "}");
}

static void add_description(nf_layout_file *file)
{
    const nf_atlas_info *info = &file->atlas->info;
    nf_buffer *text = &file->text;
    nf_add_json_string(text, "\"atlas\":{\"type\":", nf_atlas_type_name(info->type));
    if (!nf_atlas_is_mask(info->type)) {
        nf_add_number(text, ",\"distanceRange\":", info->range);
        nf_add_number(text, ",\"distanceRangeMiddle\":", 0);
    }
    nf_add_number(text, ",\"size\":", info->size);
    nf_add_number(text, ",\"width\":", info->page.width);
    nf_add_number(text, ",\"height\":", info->page.height);
    nf_add_json_string(text, ",\"yOrigin\":", file->y_down ? "top" : "bottom");
    if (file->atlas->options.grid.is_uniform)
        add_grid(file);
    nf_atlas_format format = file->atlas->options.format;
    nf_path path;
    if (file->image)
        nf_add_page_names(file, ",\"pages\":");
    if (format != NF_ATLAS_PLAIN && nf_atlas_format_path(file->image, format, &path, NULL))
        nf_add_json_string(text, ",\"companion\":", nf_path_name(path.text));
    nf_buffer_add_text(text, "},");
}

void nf_write_atlas_json(nf_layout_file *file)
{
    const nf_atlas_info *info = &file->atlas->info;
    bool has_variants = info->table_count > 1;
    nf_buffer_add_text(&file->text, "{");
    add_description(file);
    for (size_t i = 0; i < info->table_count; i++) {
        nf_buffer_add_text(&file->text, i ? "},{" : has_variants ? "\"variants\":[{" : "");
        add_table(file, &info->tables[i]);
    }
    nf_buffer_add_text(&file->text, has_variants ? "}]}\n" : "}\n");
}

void nf_write_atlas_csv(nf_layout_file *file)
{
    const nf_atlas_info *info = &file->atlas->info;
    for (size_t variant = 0; variant < info->table_count; variant++) {
        const nf_atlas_table *table = &info->tables[variant];
        for (size_t i = 0; i < table->glyph_count; i++) {
            if (info->table_count > 1)
                nf_add_number(&file->text, "", (double)variant);
            nf_add_number(&file->text, info->table_count > 1 ? "," : "", table->glyphs[i].code);
            nf_add_number(&file->text, ",", table->glyphs[i].advance);
            bounds both = bounds_of(file, &table->glyphs[i]);
            for (int k = 0; k < 8; k++)
                nf_add_number(&file->text, ",", k < 4 ? both.plane[k] : both.atlas[k - 4]);
            nf_buffer_add_text(&file->text, "\n");
        }
    }
}
