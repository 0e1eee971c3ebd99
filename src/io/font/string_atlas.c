// Reads msdf-atlas-gen's JSON, with or without our pages. Of several variants, it takes the first.
#include "io/font/string_atlas.h"

#include "base/utf8.h"
#include "io/font/atlas_file.h"
#include "io/font/atlas_layout.h"
#include "text/charset.h"
#include "text/lettering.h"

#include <stdlib.h>

/// No layout has a number past this, in ems or in texels.
#define LARGEST 1e6

/// The gap for a character that the atlas lacks, in ems.
#define MISSING_ADVANCE 0.3

/// A glyph, or a kerning pair.
typedef struct entry {
    uint64_t key;
    const json_t *value;
} entry;

typedef struct setting {
    nf_atlas_layout layout;
    const nf_string_options *options;
    bool y_down;
    nf_list glyphs, pairs, quads;
    nf_image page;
} setting;

/// 0 if it is absent.
static double number(const json_t *object, const char *key)
{
    return nf_clamp(json_number_value(json_object_get(object, key)), -LARGEST, LARGEST);
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

static int compare_entries(const void *first, const void *second)
{
    uint64_t one = ((const entry *)first)->key, other = ((const entry *)second)->key;
    return (one > other) - (one < other);
}

static uint64_t code_at(const json_t *object, const char *key)
{
    return (uint64_t)nf_clamp(json_number_value(json_object_get(object, key)), 0, UINT32_MAX);
}

static bool index_entries(nf_list *list, const json_t *array, const char *high, const char *low)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *value = json_array_get(array, i);
        NF_PUSH(list,
                &(entry){(high ? code_at(value, high) << 32 : 0) | code_at(value, low), value});
    }
    if (list->count > 0)
        qsort(list->items, list->count, sizeof(entry), compare_entries);
    return !list->failed;
}

static const json_t *look_up(const nf_list *list, uint64_t key)
{
    const entry *found = list->count ? bsearch(&(entry){.key = key}, list->items, list->count,
                                               sizeof(entry), compare_entries)
                                     : NULL;
    return found ? found->value : NULL;
}

static void place_glyph(setting *self, const json_t *glyph, const double pen[2])
{
    static const char *const sides[] = {"left", "bottom", "right", "top"};
    nf_quad quad = {.page = (int)nf_max(number(glyph, "page"), 0)};
    for (int i = 0; i < 4; i++) {
        double plane = number(json_object_get(glyph, "planeBounds"), sides[i]);
        double texel = number(json_object_get(glyph, "atlasBounds"), sides[i]);
        quad.plane[i] = pen[i % 2] + (i % 2 && self->y_down ? -plane : plane);
        quad.texels[i] =
            i % 2 && !self->y_down ? number(self->layout.atlas, "height") - texel : texel;
    }
    if (quad.plane[2] > quad.plane[0] + 1e-9 && quad.plane[3] > quad.plane[1] + 1e-9 &&
        quad.texels[2] > quad.texels[0] + 1e-9)
        NF_PUSH(&self->quads, &quad);
}

/// Sets one line, from x = 0 less the share of its width that the alignment says. Returns its end.
static const char *set_line(setting *self, const char *text, double y)
{
    const char *end = text + strcspn(text, "\n");
    size_t first = self->quads.count;
    double pen[2] = {0, y};
    for (uint32_t code, previous = 0; text < end; previous = code) {
        text += nf_utf8_read(text, (size_t)(end - text), &code);
        const json_t *glyph = look_up(&self->glyphs, code);
        if (!glyph && self->options->missing)
            nf_charset_add_drawn(self->options->missing, code);
        pen[0] += number(look_up(&self->pairs, (uint64_t)previous << 32 | code), "advance");
        place_glyph(self, glyph, pen);
        pen[0] += glyph ? number(glyph, "advance") : code == '\r' ? 0 : MISSING_ADVANCE;
    }
    nf_text_alignment alignment = self->options->shaping.alignment;
    double shift = pen[0] * (alignment == NF_ALIGN_RIGHT    ? 1
                             : alignment == NF_ALIGN_CENTER ? 0.5
                                                            : 0);
    for (size_t i = first; i < self->quads.count; i++) {
        ((nf_quad *)self->quads.items)[i].plane[0] -= shift;
        ((nf_quad *)self->quads.items)[i].plane[2] -= shift;
    }
    return end;
}

static bool load_page(void *user, int page, nf_image *image, nf_error *error)
{
    setting *self = user;
    const nf_host *host = &self->options->font.host;
    nf_path path;
    nf_image_free(&self->page, host);
    self->page = (nf_image){0};
    if (!nf_atlas_layout_page(&self->layout, page, &path, error) ||
        !nf_load_image(path.text, image, host, error))
        return false;
    self->page = *image;
    return (image->format == NF_FORMAT_U8 &&
            image->size[0] == number(self->layout.atlas, "width") &&
            image->size[1] == number(self->layout.atlas, "height")) ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "%s is not the 8-bit page of %.0f x %.0f that the layout describes; make the "
                   "atlas again",
                   nf_path_name(path.text), number(self->layout.atlas, "width"),
                   number(self->layout.atlas, "height"));
}

static bool has_known_type(const json_t *atlas)
{
    static const char *const types[] = {"sdf", "msdf", "mtsdf", "psdf", "softmask", "hardmask"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (has_text(atlas, "type", types[i]))
            return true;
    return false;
}

static nf_field *set_text(setting *self, const char *text, nf_arena *scratch)
{
    const json_t *document = self->layout.document;
    const json_t *variant = json_array_get(json_object_get(document, "variants"), 0);
    const json_t *table = variant ? variant : document, *glyphs = json_object_get(table, "glyphs");
    self->y_down = has_text(self->layout.atlas, "yOrigin", "top");
    if (!self->layout.atlas || !json_object_get(json_array_get(glyphs, 0), "unicode")) {
        nf_error_set(scratch->error, NF_ERROR_INPUT,
                     "not the layout of an atlas of characters; give the .json that "
                     "'nearfield atlas' wrote, or a font");
        return NULL;
    }
    if (!has_known_type(self->layout.atlas)) {
        nf_error_set(scratch->error, NF_ERROR_INPUT,
                     "its \"type\" is none of sdf, msdf and their kin; make the atlas again");
        return NULL;
    }
    nf_atlas_layout_files(&self->layout, self->options->on_file, self->options->font.host.user);
    if (!index_entries(&self->glyphs, glyphs, NULL, "unicode") ||
        !index_entries(&self->pairs, json_object_get(table, "kerning"), "unicode1", "unicode2"))
        return NULL;
    double step = nf_clamp(self->options->shaping.line_height, 0, LARGEST);
    step = step > 0 ? step : number(json_object_get(table, "metrics"), "lineHeight");
    for (int line = 0; *(text = set_line(self, text, -line * step)); line++)
        text++;
    double range = number(self->layout.atlas, "distanceRange");
    nf_quads quads = {.items = self->quads.items,
                      .count = self->quads.count,
                      .has_median = has_text(self->layout.atlas, "type", "msdf") ||
                                    has_text(self->layout.atlas, "type", "mtsdf"),
                      .range = range > 0 ? range : 1,
                      .middle = number(self->layout.atlas, "distanceRangeMiddle"),
                      .load_page = load_page,
                      .user = self};
    return self->quads.failed ? NULL
                              : nf_quads_field(&quads, self->options->resolution,
                                               &self->options->font.host, scratch);
}

nf_field *nf_load_atlas_string(const char *path, const char *text, const nf_string_options *options,
                               nf_error *error)
{
    const nf_shaping_options *shaping = &options->shaping;
    if (options->font.face || options->font.axis_count || options->fallbacks.count ||
        shaping->width > 0 || shaping->language || shaping->features) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "an atlas has no faces, axes, fallbacks, wrapping or features; give the font");
        return NULL;
    }
    nf_arena scratch = {.allocator = options->font.host.allocator, .error = error};
    setting self = {.options = options,
                    .glyphs = NF_LIST(entry, &scratch),
                    .pairs = NF_LIST(entry, &scratch),
                    .quads = NF_LIST(nf_quad, &scratch)};
    bool is_read = nf_atlas_layout_read(&self.layout, path, false, &scratch.allocator, error);
    nf_field *field = is_read ? set_text(&self, text, &scratch) : NULL;
    nf_image_free(&self.page, &options->font.host);
    json_decref(self.layout.document);
    nf_arena_clear(&scratch);
    return field;
}
