#include "io/font/shaper.h"

#include "base/error.h"
#include "base/geometry.h"
#include "text/font.h"

enum { TAB_SPACES = 4, MOST_FEATURES = 64, KEPT_BYTES = 1 << 20 };

/// Characters of a line that one call to HarfBuzz can shape.
typedef struct run {
    size_t first, count;
    uint8_t level;
} run;

typedef struct set_line {
    size_t end; ///< The index after its last glyph.
    double width;
    bool is_right_to_left;
} set_line;

typedef struct shaping {
    nf_shaper *shaper;
    nf_shaping_options options;
    hb_language_t language;
    hb_feature_t features[MOST_FEATURES];
    unsigned feature_count;
    nf_list runs;   ///< Of run: the current line's.
    nf_list glyphs; ///< Of nf_placed_glyph.
    nf_list lines;  ///< Of set_line.
    double pen;     ///< Along the current line.
} shaping;

nf_shaper *nf_shaper_create(const nf_font *const *fonts, size_t count, const nf_host *host,
                            nf_error *error)
{
    static const char *const names[] = {NF_FRIBIDI_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    nf_shaper opened = {.scratch.allocator = nf_host_or_default(host)->allocator,
                        .font_count = count};
    if (!nf_fonts_check(fonts, count, error) || !nf_harfbuzz_open(&opened.hb, error) ||
        !nf_shared_library_open(NF_LIBRARY_FILE("libfribidi", 0), names, &opened.fribidi,
                                "shaping text needs FriBidi 1.0 or newer", error))
        return NULL;
    size_t list_bytes = count * sizeof(const nf_font *);
    nf_shaper *shaper =
        nf_allocate(&opened.scratch.allocator, 1, sizeof *shaper + list_bytes, error);
    if (!shaper)
        return NULL;
    *shaper = opened;
    memcpy(shaper->fonts, fonts, list_bytes);
    shaper->buffer = shaper->hb.hb_buffer_create();
    return shaper;
}

void nf_shaper_free(nf_shaper *shaper)
{
    if (!shaper)
        return;
    nf_allocator allocator = shaper->scratch.allocator;
    shaper->hb.hb_buffer_destroy(shaper->buffer);
    nf_arena_clear(&shaper->scratch);
    nf_release(&allocator, shaper);
}

static bool check_buffer(const nf_shaper *shaper)
{
    return shaper->hb.hb_buffer_allocation_successful(shaper->buffer) ||
           NF_FAIL(shaper->scratch.error, NF_ERROR_MEMORY, "out of memory for HarfBuzz");
}

static void place(shaping *work, nf_character *character, uint32_t glyph, double advance, double x,
                  double y)
{
    NF_PUSH(&work->glyphs, &(nf_placed_glyph){character->font, glyph, character->offset,
                                              (float)(work->pen + x), (float)y});
    advance *= character->is_tab ? TAB_SPACES : 1;
    character->advance += (float)advance;
    work->pen += advance;
}

static void set_by_advances(shaping *work, const nf_paragraph *line, run part)
{
    for (size_t k = 0; k < part.count; k++) {
        size_t i = part.first + (part.level % 2 ? part.count - 1 - k : k);
        nf_character *character = &line->characters[i];
        uint32_t glyph = nf_font_glyph(character->font, line->code_points[i]);
        if (character->category != HB_UNICODE_GENERAL_CATEGORY_FORMAT)
            place(work, character, glyph, nf_font_advance(character->font, glyph), 0, 0);
    }
}

static bool set_run(shaping *work, const nf_paragraph *line, run part)
{
    const nf_font_file *file = nf_font_file_of(line->characters[part.first].font);
    if (!file) {
        set_by_advances(work, line, part);
        return true;
    }
    const nf_harfbuzz *hb = &work->shaper->hb;
    hb_buffer_t *buffer = work->shaper->buffer;
    hb->hb_buffer_clear_contents(buffer);
    // Given the whole line, letters join across the run's ends.
    hb->hb_buffer_add_utf32(buffer, line->code_points, (int)line->count, (unsigned)part.first,
                            (int)part.count);
    hb->hb_buffer_set_direction(buffer, part.level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb->hb_buffer_set_script(buffer, line->characters[part.first].script);
    hb->hb_buffer_set_language(buffer, work->language);
    hb->hb_shape(file->font, buffer, work->features, work->feature_count);
    if (!check_buffer(work->shaper))
        return false;
    unsigned count;
    const hb_glyph_info_t *glyphs = hb->hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = hb->hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++)
        place(work, &line->characters[glyphs[i].cluster], glyphs[i].codepoint,
              places[i].x_advance * file->unit, places[i].x_offset * file->unit,
              places[i].y_offset * file->unit);
    return true;
}

/// Rule L2 of Unicode's bidirectional algorithm: from the highest level down, each stretch of runs
/// at that level or above is reversed.
static void order_runs(run *runs, size_t count, int highest)
{
    for (int level = highest; level > 0; level--) {
        for (size_t first = 0, end; first < count; first = end + 1) {
            for (end = first; end < count && runs[end].level >= level;)
                end++;
            for (size_t low = first, high = end; low + 1 < high; low++, high--) {
                run held = runs[low];
                runs[low] = runs[high - 1];
                runs[high - 1] = held;
            }
        }
    }
}

/// Appends a line's glyphs, and leaves its width in `pen`.
static bool set_glyphs(shaping *work, const nf_paragraph *line)
{
    int highest = 0;
    work->runs.count = 0;
    for (size_t first = 0, end; first < line->count; first = end) {
        const nf_character *a = &line->characters[first], *b = a;
        for (end = first; end < line->count && a->font == b->font && a->script == b->script &&
                          a->level == b->level;
             b++)
            line->characters[end++].advance = 0;
        NF_PUSH(&work->runs, &(run){first, end - first, a->level});
        highest = nf_max_int(highest, a->level);
    }
    run *runs = work->runs.items;
    order_runs(runs, work->runs.count, highest);
    work->pen = 0;
    for (size_t i = 0; i < work->runs.count; i++)
        if (!set_run(work, line, runs[i]))
            return false;
    return !work->runs.failed && !work->glyphs.failed;
}

static bool set_paragraph(shaping *work, nf_paragraph rest)
{
    size_t before = work->glyphs.count;
    if (!nf_paragraph_classify(work->shaper, &rest, work->options.direction) ||
        !set_glyphs(work, &rest))
        return false;
    if (work->options.width == 0 || work->pen <= work->options.width) {
        NF_PUSH(&work->lines, &(set_line){work->glyphs.count, work->pen, rest.is_right_to_left});
        return true;
    }
    // Each line is shaped again, since kerning and joining stop at its ends.
    work->glyphs.count = before;
    while (rest.count > 0) {
        nf_paragraph line = rest;
        line.count = nf_paragraph_first_line(&rest, work->options.width);
        rest.code_points += line.count;
        rest.characters += line.count;
        rest.count -= line.count;
        while (line.count > 0 && nf_paragraph_is_space(&line, line.count - 1))
            line.count--;
        if (!set_glyphs(work, &line))
            return false;
        NF_PUSH(&work->lines, &(set_line){work->glyphs.count, work->pen, rest.is_right_to_left});
    }
    return true;
}

static bool decode(nf_shaper *shaper, const char *text, size_t length, nf_paragraph *all)
{
    shaper->hb.hb_buffer_clear_contents(shaper->buffer);
    shaper->hb.hb_buffer_add_utf8(shaper->buffer, text, (int)length, 0, (int)length);
    unsigned count;
    const hb_glyph_info_t *decoded = shaper->hb.hb_buffer_get_glyph_infos(shaper->buffer, &count);
    *all = (nf_paragraph){nf_arena_take(&shaper->scratch, count, sizeof *all->code_points),
                          nf_arena_take(&shaper->scratch, count, sizeof *all->characters), count,
                          false};
    if (!all->code_points || !all->characters || !check_buffer(shaper))
        return false;
    for (unsigned i = 0; i < count; i++) {
        all->code_points[i] = decoded[i].codepoint;
        all->characters[i] = (nf_character){.offset = decoded[i].cluster};
    }
    return true;
}

static bool ends_line(uint32_t code)
{
    return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

static bool set_paragraphs(shaping *work, const nf_paragraph *all)
{
    const uint32_t *codes = all->code_points;
    for (size_t first = 0, end; first <= all->count; first = end + 1) {
        for (end = first; end < all->count && !ends_line(codes[end]);)
            end++;
        if (!set_paragraph(work, (nf_paragraph){all->code_points + first, all->characters + first,
                                                end - first, false}))
            return false;
        end += end + 1 < all->count && codes[end] == '\r' && codes[end + 1] == '\n';
    }
    return !work->lines.failed;
}

static nf_shaped_text arrange_lines(const shaping *work)
{
    const nf_shaping_options *options = &work->options;
    const set_line *lines = work->lines.items;
    nf_placed_glyph *glyphs = work->glyphs.items;
    nf_shaped_text shaped = {glyphs, work->glyphs.count, .lines = work->lines.count,
                             .line_height = options->line_height};
    if (shaped.line_height == 0)
        shaped.line_height = work->shaper->fonts[0]->info.metrics.line_height;
    for (size_t i = 0; i < shaped.lines; i++)
        shaped.width = nf_max(shaped.width, lines[i].width);
    for (size_t i = 0, glyph = 0; i < shaped.lines; i++) {
        bool is_right = options->alignment == NF_ALIGN_RIGHT ||
                        (options->alignment == NF_ALIGN_START && lines[i].is_right_to_left);
        double spare = (options->width > 0 ? options->width : shaped.width) - lines[i].width;
        double indent = is_right ? spare : options->alignment == NF_ALIGN_CENTER ? spare / 2 : 0;
        for (; glyph < lines[i].end; glyph++) {
            glyphs[glyph].x += (float)indent;
            glyphs[glyph].y -= (float)((double)i * shaped.line_height);
            shaped.missing += glyphs[glyph].glyph == 0;
        }
    }
    return shaped;
}

static bool read_features(shaping *work, const char *list, nf_error *error)
{
    while (list && *(list += strspn(list, ", "))) {
        int length = (int)strcspn(list, ", ");
        if (work->feature_count == MOST_FEATURES)
            return NF_FAIL(error, NF_ERROR_LIMIT, "give at most %d features", MOST_FEATURES);
        if (!work->shaper->hb.hb_feature_from_string(list, length,
                                                     &work->features[work->feature_count++]))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "'%.*s' is no OpenType feature; write one as tnum, -liga or salt=2",
                           length, list);
        list += length;
    }
    return true;
}

static bool check_request(const char *text, size_t length, const nf_shaping_options *options,
                          nf_error *error)
{
    if (!text && length > 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the text must not be NULL");
    if (length > NF_MAX_SHAPED_BYTES)
        return NF_FAIL(error, NF_ERROR_LIMIT, "at most %d bytes of text can be shaped at once",
                       NF_MAX_SHAPED_BYTES);
    if (!(options->width >= 0 && options->width <= 1e9 && fabs(options->line_height) <= 1e9))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the width and the line height must be finite, and the width not negative");
    return ((unsigned)options->alignment <= NF_ALIGN_RIGHT &&
            (unsigned)options->direction <= NF_DIRECTION_RIGHT_TO_LEFT) ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "the alignment or the direction is of no known kind");
}

bool nf_shaper_run(nf_shaper *shaper, const char *text, size_t length,
                   const nf_shaping_options *options, nf_shaped_text *shaped, nf_error *error)
{
    nf_arena *scratch = &shaper->scratch;
    nf_arena_reset(scratch, KEPT_BYTES);
    scratch->error = error;
    shaping work = {.shaper = shaper,
                    .options = options ? *options : (nf_shaping_options){0},
                    .runs = NF_LIST(run, scratch),
                    .glyphs = NF_LIST(nf_placed_glyph, scratch),
                    .lines = NF_LIST(set_line, scratch)};
    // Never HarfBuzz's default, which comes from the locale.
    work.language = shaper->hb.hb_language_from_string(work.options.language, -1);
    nf_paragraph all;
    if (!check_request(text, length, &work.options, error) ||
        !read_features(&work, work.options.features, error) ||
        !decode(shaper, text ? text : "", length, &all) ||
        !nf_list_reserve(&work.glyphs, all.count) || !set_paragraphs(&work, &all))
        return false;
    *shaped = arrange_lines(&work);
    return true;
}
