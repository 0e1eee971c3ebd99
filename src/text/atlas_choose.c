// An atlas's options, and which glyph stands for each of its characters.
#include "base/error.h"
#include "text/atlas.h"
#include "text/charset.h"

#include <stdlib.h>

enum { PRIVATE_USE = 0xE000, UNITY_RANGE = 8 };

nf_atlas_options nf_atlas_defaults(nf_atlas_format format)
{
    nf_glyph_style style = nf_glyph_style_defaults();
    bool is_unity = format == NF_ATLAS_UNITY;
    return (nf_atlas_options){.type = is_unity ? NF_ATLAS_SDF : NF_ATLAS_MSDF,
                              .format = format,
                              .size = style.size,
                              .range = is_unity ? UNITY_RANGE : style.range,
                              .page_size = {4096, 4096}};
}

const char *nf_atlas_type_name(nf_atlas_type type)
{
    static const char *const names[] = {"sdf", "msdf", "mtsdf", "psdf", "softmask", "hardmask"};
    return (unsigned)type <= NF_ATLAS_HARD_MASK ? names[type] : NULL;
}

/// What keeps the format's readers from taking such an atlas, or NULL.
static const char *format_problem(const nf_atlas_options *options, size_t variant_count)
{
    nf_atlas_format format = options->format;
    bool is_whole = options->size == floor(options->size) && !options->grows &&
                    options->range == floor(options->range) && !options->range_in_ems;
    if (format != NF_ATLAS_PLAIN && variant_count > 1)
        return "BMFont and Unity hold one variant; make an atlas for each";
    if (format == NF_ATLAS_UNITY && options->type != NF_ATLAS_SDF && options->type != NF_ATLAS_PSDF)
        return "TextMeshPro's shaders read one channel of distances; use the type sdf";
    if (format == NF_ATLAS_UNITY &&
        (!is_whole || options->range < 4 || fmod(options->range, 2) > 0))
        return "TextMeshPro needs a whole size, and an even range of 4 or more";
    if (format == NF_ATLAS_BMFONT_XML && options->type == NF_ATLAS_MTSDF)
        return "PixiJS multiplies a page by its alpha, which spoils an mtsdf; use the type msdf";
    if ((format == NF_ATLAS_BMFONT_XML || format == NF_ATLAS_BMFONT_TEXT) && !is_whole)
        return "BMFont text and XML hold only whole numbers; use a whole size and range";
    return NULL;
}

bool nf_atlas_check(const nf_atlas_options *options, size_t variant_count, nf_error *error)
{
    if (!nf_atlas_type_name(options->type) || (unsigned)options->format > NF_ATLAS_UNITY ||
        (unsigned)options->shape > NF_PAGE_FIXED ||
        (unsigned)options->grid.cell_shape > NF_PAGE_FIXED)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the type, format or shape is not a known one");
    nf_glyph_style style = {.size = options->size, .range = options->range};
    style.range *= options->range_in_ems ? options->size : 1;
    if (!nf_glyph_style_check(&style, error))
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (options->page_size[axis] < 1 || options->page_size[axis] > NF_MAX_PAGE_SIDE)
            return NF_FAIL(error, NF_ERROR_ARGUMENT, "a page's sides must be from 1 to %d texels",
                           NF_MAX_PAGE_SIDE);
    if (!(options->padding >= 0 && options->padding <= NF_MAX_PAGE_SIDE) || options->spacing < 0 ||
        options->spacing > NF_MAX_PAGE_SIDE)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "padding and spacing must be from 0 to %d texels",
                       NF_MAX_PAGE_SIDE);
    const nf_atlas_grid *grid = &options->grid;
    if ((unsigned)grid->columns > NF_MAX_PAGE_SIDE || (unsigned)grid->cell[0] > NF_MAX_PAGE_SIDE ||
        (unsigned)grid->cell[1] > NF_MAX_PAGE_SIDE)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a grid's columns and cell must be from 0 to %d",
                       NF_MAX_PAGE_SIDE);
    const char *problem = format_problem(options, variant_count);
    return !problem || NF_FAIL(error, NF_ERROR_ARGUMENT, "%s", problem);
}

typedef struct choice {
    nf_atlas_glyph glyph;
    nf_atlas_cell cell;
} choice;

typedef struct choosing {
    const nf_atlas_variant *variant;
    const nf_font *first; ///< NULL if there are only icons.
    double scale;
    nf_charset *icon_codes;
    nf_list *choices;
    nf_list missing;
} choosing;

static int32_t next_wanted(const choosing *self, int32_t from)
{
    if (!self->first)
        from = self->variant->characters ? from : NF_MAX_CHARACTER + 1;
    if (self->variant->characters)
        return nf_charset_next(self->variant->characters, from);
    if (self->first && self->variant->by_glyph)
        return (uint32_t)from < nf_font_describe(self->first)->glyph_count ? from : -1;
    return from <= '~' ? nf_max_int(from, ' ') : -1;
}

/// The cell has no font if there is no such glyph.
static nf_atlas_cell find_glyph(const choosing *self, uint32_t code)
{
    const nf_atlas_variant *variant = self->variant;
    if (variant->by_glyph) {
        bool exists = self->first && code < nf_font_describe(self->first)->glyph_count;
        return (nf_atlas_cell){.font = exists ? self->first : NULL, .glyph = code};
    }
    for (size_t i = 0; i < variant->source_count; i++) {
        const nf_font *font = variant->sources[i].font;
        uint32_t glyph = font ? nf_font_glyph(font, code) : 0;
        if (glyph)
            return (nf_atlas_cell){.font = font, .glyph = glyph};
    }
    return (nf_atlas_cell){0};
}

static bool is_taken(const choosing *self, uint32_t code)
{
    return nf_charset_has(self->icon_codes, code) ||
           (next_wanted(self, (int32_t)code) == (int32_t)code && find_glyph(self, code).font);
}

/// A copy in the arena, or NULL for NULL. The arena's error says if it failed.
static const char *keep_text(const char *text, nf_list *list)
{
    char *copy = text ? nf_arena_take(list->arena, strlen(text) + 1, 1) : NULL;
    list->failed = list->failed || (text && !copy);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static bool choose_icon(choosing *self, const nf_atlas_source *source, uint32_t code)
{
    nf_error *error = self->choices->arena->error;
    const nf_box *box = &source->icon->bounds;
    const char *name = source->name ? source->name : "icon";
    if (source->icon->dimension != 2 || !(nf_box_side(box, 1) > 0))
        return NF_FAIL(error, NF_ERROR_INPUT, "%s: an icon must be 2D, such as an SVG", name);
    if (nf_charset_has(self->icon_codes, code))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "%s: another icon has U+%04X; choose a free code",
                       name, (unsigned)code);
    double advance = self->scale * nf_box_side(box, 0) / nf_box_side(box, 1);
    NF_PUSH(self->choices,
            &(choice){{.code = code, .name = keep_text(name, self->choices), .advance = advance},
                      {.icon = source->icon, .scale = self->scale}});
    return nf_charset_add_range(self->icon_codes, code, code, error);
}

static bool choose_icons(choosing *self)
{
    const nf_atlas_source *sources = self->variant->sources;
    const nf_atlas_source *end = sources + self->variant->source_count;
    for (const nf_atlas_source *each = sources; each < end; each++)
        if (each->icon && each->code_point && !choose_icon(self, each, each->code_point))
            return false;
    uint32_t code = PRIVATE_USE;
    for (const nf_atlas_source *each = sources; each < end; each++) {
        if (!each->icon || each->code_point)
            continue;
        while (is_taken(self, code))
            code++;
        if (!choose_icon(self, each, code))
            return false;
    }
    return true;
}

static void choose_characters(choosing *self)
{
    for (int32_t at = next_wanted(self, 0); at >= 0; at = next_wanted(self, at + 1)) {
        uint32_t code = (uint32_t)at;
        if (nf_charset_has(self->icon_codes, code))
            continue;
        choice found = {.glyph.code = code, .cell = find_glyph(self, code)};
        if (!found.cell.font) {
            NF_PUSH(&self->missing, &code);
            continue;
        }
        found.cell.scale = self->scale;
        found.glyph.advance = self->scale * nf_font_advance(found.cell.font, found.cell.glyph);
        NF_PUSH(self->choices, &found);
    }
}

static nf_font_metrics scaled_metrics(const nf_font *font, double scale)
{
    static const nf_font_metrics of_icons = {
        1, 1 + NF_ICON_BOTTOM, NF_ICON_BOTTOM, 0.75, 0.5, -0.1, 0.05};
    const nf_font_metrics *own = font ? &nf_font_describe(font)->metrics : &of_icons;
    return (nf_font_metrics){scale * own->line_height,        scale * own->ascender,
                             scale * own->descender,          scale * own->cap_height,
                             scale * own->x_height,           scale * own->underline_y,
                             scale * own->underline_thickness};
}

static int compare_choices(const void *first, const void *second)
{
    uint32_t one = ((const choice *)first)->glyph.code,
             other = ((const choice *)second)->glyph.code;
    return (one > other) - (one < other);
}

static bool choose_table(const nf_atlas_variant *variant, nf_list *choices, nf_atlas_table *table)
{
    nf_arena *store = choices->arena;
    choosing self = {.variant = variant,
                     .scale = variant->scale != 0 ? variant->scale : 1,
                     .choices = choices,
                     .missing = NF_LIST(uint32_t, store)};
    for (size_t i = 0; !self.first && i < variant->source_count; i++)
        self.first = variant->sources[i].font;
    if (!(self.scale >= 1e-3 && self.scale <= 1e3))
        return NF_FAIL(store->error, NF_ERROR_ARGUMENT, "the scale must be from 0.001 to 1000");
    size_t start = choices->count;
    self.icon_codes = nf_charset_create(&(nf_host){.allocator = store->allocator}, store->error);
    bool chosen = self.icon_codes && choose_icons(&self);
    bool has_icons = choices->count > start;
    if (chosen)
        choose_characters(&self);
    nf_charset_free(self.icon_codes);
    *table = (nf_atlas_table){.name = keep_text(variant->name, choices),
                              .family = self.first ? nf_font_describe(self.first)->family : "",
                              .by_glyph = variant->by_glyph,
                              .scale = self.scale,
                              .metrics = scaled_metrics(self.first, self.scale),
                              .glyph_count = choices->count - start,
                              .missing = self.missing.items,
                              .missing_count = self.missing.count};
    if (has_icons)
        qsort((choice *)choices->items + start, table->glyph_count, sizeof(choice),
              compare_choices);
    return chosen && !choices->failed && !self.missing.failed;
}

static bool fail_as_empty(const nf_atlas_table *table, nf_error *error)
{
    if (table->missing_count == 0)
        return NF_FAIL(error, NF_ERROR_INPUT, "there are no characters to put in the atlas");
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "every character is missing from the font (%zu, from U+%04X on); use a font "
                   "that has them",
                   table->missing_count, (unsigned)table->missing[0]);
}

bool nf_atlas_choose(nf_atlas *atlas, const nf_atlas_variant *variants, size_t count)
{
    nf_arena *store = &atlas->store;
    nf_list choices = NF_LIST(choice, store);
    atlas->info.tables = atlas->tables = nf_arena_take(store, count, sizeof *atlas->tables);
    atlas->info.table_count = count;
    for (size_t i = 0; i < count; i++)
        if (!atlas->tables || !choose_table(&variants[i], &choices, &atlas->tables[i]))
            return false;
    if (choices.count == 0)
        return fail_as_empty(atlas->tables, store->error);
    atlas->count = choices.count;
    atlas->glyphs = nf_arena_take(store, atlas->count, sizeof *atlas->glyphs);
    atlas->cells = nf_arena_take(store, atlas->count, sizeof *atlas->cells);
    if (!atlas->glyphs || !atlas->cells)
        return false;
    for (size_t i = 0; i < atlas->count; i++) {
        atlas->glyphs[i] = ((const choice *)choices.items)[i].glyph;
        atlas->cells[i] = ((const choice *)choices.items)[i].cell;
    }
    for (size_t i = 0, first = 0; i < count; first += atlas->tables[i++].glyph_count)
        atlas->tables[i].glyphs = atlas->glyphs + first;
    return true;
}
