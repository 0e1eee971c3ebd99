// HarfBuzz shapes each pair that the font's tables mention, so the work follows the size of the
// result. Glyphs are given to it by number, as characters of a private plane: nothing is then
// composed, mirrored or joined, and glyphs without a character can be kerned too.
#include "io/font/kerning.h"

#include "base/error.h"
#include "io/font/font_file.h"

#include <stdlib.h>

enum { PRIVATE_PLANE = 0xF0000, GLYPHS = 0x10000, FIRSTS_AT_A_TIME = 32 };

#define KERNING_FUNCTIONS(X)                                                                       \
    X(hb_font_create_sub_font)                                                                     \
    X(hb_font_funcs_create)                                                                        \
    X(hb_font_funcs_destroy)                                                                       \
    X(hb_font_funcs_set_nominal_glyph_func)                                                        \
    X(hb_font_set_funcs)                                                                           \
    X(hb_ot_layout_collect_lookups)                                                                \
    X(hb_ot_layout_get_glyph_class)                                                                \
    X(hb_ot_layout_lookup_collect_glyphs)                                                          \
    X(hb_set_allocation_successful)                                                                \
    X(hb_set_create)                                                                               \
    X(hb_set_destroy)                                                                              \
    X(hb_set_has)                                                                                  \
    X(hb_set_next)

typedef struct more_harfbuzz {
    KERNING_FUNCTIONS(NF_FUNCTION_MEMBER)
} more_harfbuzz;

/// A character of the atlas that comes from this font.
typedef struct character {
    uint32_t code, glyph;
    hb_script_t script; ///< HB_SCRIPT_INVALID if it is common to many.
} character;

typedef struct kerning {
    const nf_font_file *file;
    const nf_harfbuzz *hb;
    more_harfbuzz more;
    hb_font_t *by_number;
    double scale;
    character *characters; ///< In the order of their glyphs.
    size_t *starts;        ///< For each of the search's glyphs and the end: its first character.
    nf_pair_search search;
} kerning;

static bool fail_for_memory(nf_arena *arena)
{
    return NF_FAIL(arena->error, NF_ERROR_MEMORY, "out of memory");
}

static int compare_characters(const void *first, const void *second)
{
    const character *one = first, *other = second;
    return one->glyph != other->glyph ? (int)one->glyph - (int)other->glyph
                                      : (int)one->code - (int)other->code;
}

static hb_script_t script_of(const kerning *self, uint32_t code)
{
    hb_script_t script =
        self->hb->hb_unicode_script(self->hb->hb_unicode_funcs_get_default(), code);
    bool is_common =
        script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
    return is_common ? HB_SCRIPT_INVALID : script;
}

static bool list_characters(kerning *self, const nf_atlas *atlas, const nf_atlas_table *table,
                            const nf_font *font)
{
    nf_pair_search *search = &self->search;
    size_t most = table->glyph_count + 1, count = 0;
    uint16_t *glyphs = nf_arena_take(search->scratch, most, sizeof *glyphs);
    self->characters = nf_arena_take(search->scratch, most, sizeof *self->characters);
    self->starts = nf_arena_take(search->scratch, most, sizeof *self->starts);
    search->rows = (uint64_t **)nf_arena_take(search->scratch, most, sizeof *search->rows);
    if (!glyphs || !self->characters || !self->starts || !search->rows)
        return false;
    const nf_atlas_cell *cell = atlas->cells + (table->glyphs - atlas->glyphs);
    for (size_t i = 0; i < table->glyph_count; i++, cell++) {
        uint32_t code = table->glyphs[i].code;
        if (cell->font == font && cell->glyph < GLYPHS &&
            self->more.hb_ot_layout_get_glyph_class(self->file->face, cell->glyph) !=
                HB_OT_LAYOUT_GLYPH_CLASS_MARK)
            self->characters[count++] = (character){
                code, cell->glyph, table->by_glyph ? HB_SCRIPT_INVALID : script_of(self, code)};
    }
    qsort(self->characters, count, sizeof *self->characters, compare_characters);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && self->characters[i].glyph == self->characters[i - 1].glyph)
            continue;
        search->rows[search->count] = NULL;
        self->starts[search->count] = i;
        glyphs[search->count++] = (uint16_t)self->characters[i].glyph;
    }
    self->starts[search->count] = count;
    search->glyphs = glyphs;
    return true;
}

static bool mark_product(kerning *self, const hb_set_t *firsts, const hb_set_t *seconds)
{
    nf_pair_search *search = &self->search;
    nf_list places = NF_LIST(size_t, search->scratch);
    for (size_t i = 0; i < search->count; i++)
        if (self->more.hb_set_has(seconds, search->glyphs[i]))
            NF_PUSH(&places, &i);
    for (size_t i = 0; i < search->count; i++)
        if (self->more.hb_set_has(firsts, search->glyphs[i]))
            for (size_t k = 0; k < places.count; k++)
                if (!nf_mark_pair(search, i, ((const size_t *)places.items)[k]))
                    return false;
    return !places.failed;
}

/// Marks each pair that could be all the context that a lookup wants.
static bool mark_context(kerning *self, unsigned lookup)
{
    const more_harfbuzz *hb = &self->more;
    hb_set_t *before = hb->hb_set_create(), *own = hb->hb_set_create(),
             *after = hb->hb_set_create();
    hb->hb_ot_layout_lookup_collect_glyphs(self->file->face, HB_OT_TAG_GPOS, lookup, before, own,
                                           after, NULL);
    bool marked = mark_product(self, before, own) && mark_product(self, own, own) &&
                  mark_product(self, own, after);
    hb->hb_set_destroy(before);
    hb->hb_set_destroy(own);
    hb->hb_set_destroy(after);
    return marked;
}

static nf_font_bytes bytes_of(const kerning *self, hb_blob_t *blob)
{
    unsigned size;
    const char *data = self->hb->hb_blob_get_data(blob, &size);
    return (nf_font_bytes){(const uint8_t *)data, size};
}

static bool mark_pairs(kerning *self)
{
    static const hb_tag_t features[] = {HB_TAG('k', 'e', 'r', 'n'), HB_TAG('d', 'i', 's', 't'), 0};
    hb_face_t *face = self->file->face;
    hb_blob_t *gpos = self->hb->hb_face_reference_table(face, HB_OT_TAG_GPOS);
    hb_blob_t *kern = self->hb->hb_face_reference_table(face, features[0]);
    hb_set_t *lookups = self->more.hb_set_create();
    self->more.hb_ot_layout_collect_lookups(face, HB_OT_TAG_GPOS, NULL, NULL, features, lookups);
    bool marked = self->more.hb_set_allocation_successful(lookups)
                      ? nf_mark_kern_table(&self->search, bytes_of(self, kern))
                      : fail_for_memory(self->search.scratch);
    for (hb_codepoint_t at = HB_SET_VALUE_INVALID;
         marked && self->more.hb_set_next(lookups, &at);) {
        bool needs_context;
        marked = nf_mark_lookup(&self->search, bytes_of(self, gpos), at, &needs_context) &&
                 (!needs_context || mark_context(self, at));
    }
    self->more.hb_set_destroy(lookups);
    self->hb->hb_blob_destroy(kern);
    self->hb->hb_blob_destroy(gpos);
    return marked;
}

static hb_bool_t glyph_by_number(hb_font_t *font, void *data, hb_codepoint_t code,
                                 hb_codepoint_t *glyph, void *user)
{
    (void)font;
    (void)data;
    (void)user;
    *glyph = code >= PRIVATE_PLANE ? code - PRIVATE_PLANE : 0;
    return code >= PRIVATE_PLANE;
}

/// In the font's units.
static hb_position_t shape_pair(const kerning *self, hb_buffer_t *buffer, const character *first,
                                const character *second)
{
    // An atlas has one glyph for each character, so none may be swapped for another.
#define OFF(a, b, c, d)                                                                            \
    {                                                                                              \
        HB_TAG(a, b, c, d), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END                      \
    }
    static const hb_feature_t features[] = {OFF('c', 'a', 'l', 't'), OFF('c', 'c', 'm', 'p'),
                                            OFF('c', 'l', 'i', 'g'), OFF('l', 'i', 'g', 'a'),
                                            OFF('l', 'o', 'c', 'l'), OFF('r', 'c', 'l', 't'),
                                            OFF('r', 'l', 'i', 'g')};
    const nf_harfbuzz *hb = self->hb;
    hb_script_t script = first->script ? first->script : second->script;
    uint32_t text[] = {PRIVATE_PLANE + first->glyph, PRIVATE_PLANE + second->glyph};
    hb->hb_buffer_clear_contents(buffer);
    hb->hb_buffer_add_utf32(buffer, text, 2, 0, 2);
    hb->hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb->hb_buffer_set_script(buffer, script ? script : HB_SCRIPT_LATIN);
    hb->hb_shape(self->by_number, buffer, features, sizeof features / sizeof *features);
    unsigned count;
    const hb_glyph_position_t *positions = hb->hb_buffer_get_glyph_positions(buffer, &count);
    const hb_glyph_info_t *shaped = hb->hb_buffer_get_glyph_infos(buffer, NULL);
    hb_position_t change = 0;
    for (unsigned i = 0; count == 2 && i < 2; i++)
        change += positions[i].x_advance -
                  hb->hb_font_get_glyph_h_advance(self->by_number, shaped[i].codepoint);
    return change;
}

/// Kerns the characters of two of the search's glyphs.
static void kern_glyphs(const kerning *self, hb_buffer_t *buffer, size_t first, size_t second,
                        nf_list *found)
{
    for (size_t i = self->starts[first]; i < self->starts[first + 1]; i++) {
        for (size_t k = self->starts[second];
             k < self->starts[second + 1] && found->count <= NF_MAX_KERNING_PAIRS; k++) {
            const character *one = &self->characters[i], *other = &self->characters[k];
            hb_position_t change = shape_pair(self, buffer, one, other);
            if (change != 0)
                NF_PUSH(found, &(nf_kerning_pair){one->code, other->code, change * self->scale});
        }
    }
}

static bool kern_rows(void *data, size_t index, nf_list *found, nf_arena *scratch)
{
    const kerning *self = data;
    const nf_pair_search *search = &self->search;
    hb_buffer_t *buffer = self->hb->hb_buffer_create();
    size_t end = nf_min_size((index + 1) * FIRSTS_AT_A_TIME, search->count);
    for (size_t first = index * FIRSTS_AT_A_TIME; first < end; first++)
        for (size_t word = 0; search->rows[first] && word * 64 < search->count; word++)
            for (uint64_t bits = search->rows[first][word]; bits; bits &= bits - 1)
                kern_glyphs(self, buffer, first, word * 64 + (size_t)__builtin_ctzll(bits), found);
    bool shaped = self->hb->hb_buffer_allocation_successful(buffer);
    self->hb->hb_buffer_destroy(buffer);
    return (shaped || fail_for_memory(scratch)) &&
           nf_check_pair_count(found->count, scratch->error);
}

static bool shape_pairs(kerning *self, const nf_host *host, nf_list *pairs)
{
    if (self->search.pairs == 0)
        return true;
    hb_font_funcs_t *functions = self->more.hb_font_funcs_create();
    self->more.hb_font_funcs_set_nominal_glyph_func(functions, glyph_by_number, NULL, NULL);
    self->by_number = self->more.hb_font_create_sub_font(self->file->font);
    self->more.hb_font_set_funcs(self->by_number, functions, NULL, NULL);
    self->more.hb_font_funcs_destroy(functions);
    bool shaped = nf_parallel_collect(host, nf_groups(self->search.count, FIRSTS_AT_A_TIME),
                                      kern_rows, self, pairs);
    self->hb->hb_font_destroy(self->by_number);
    return shaped;
}

static bool kern_font(const nf_atlas *atlas, const nf_atlas_table *table, const nf_font *font,
                      const nf_host *host, nf_list *pairs)
{
    static const char *const names[] = {KERNING_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    const nf_font_file *file = font ? nf_font_file_of(font) : NULL;
    if (!file)
        return true;
    nf_arena scratch = {.allocator = host->allocator, .error = pairs->arena->error};
    kerning self = {.file = file,
                    .hb = &file->library,
                    .scale = file->unit * table->scale,
                    .search.scratch = &scratch};
    bool kerned =
        nf_shared_library_open(NF_HARFBUZZ_FILE, names, &self.more, NF_HARFBUZZ_NEED,
                               scratch.error) &&
        list_characters(&self, atlas, table, font) &&
        (self.search.count == 0 || (mark_pairs(&self) && shape_pairs(&self, host, pairs)));
    nf_arena_clear(&scratch);
    return kerned;
}

static int compare_pairs(const void *first, const void *second)
{
    const nf_kerning_pair *one = first, *other = second;
    return one->first != other->first ? (int)one->first - (int)other->first
                                      : (int)one->second - (int)other->second;
}

bool nf_atlas_kern(nf_atlas *atlas, nf_atlas_table *table, const nf_atlas_variant *variant,
                   const nf_host *host)
{
    nf_list pairs = NF_LIST(nf_kerning_pair, &atlas->store);
    for (size_t i = 0; i < variant->source_count; i++) {
        const nf_font *font = variant->sources[i].font;
        size_t first = 0;
        while (variant->sources[first].font != font)
            first++;
        if (first == i && !kern_font(atlas, table, font, host, &pairs))
            return false;
    }
    if (pairs.count > 0)
        qsort(pairs.items, pairs.count, sizeof(nf_kerning_pair), compare_pairs);
    table->kerning = pairs.items;
    table->kerning_count = pairs.count;
    return true;
}
