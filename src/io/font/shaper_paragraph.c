// What shaping needs to know of each character, and where lines may break.
#include "base/error.h"
#include "io/font/shaper.h"

enum { ZERO_WIDTH_SPACE = 0x200B, JOINER = 0x200D, WORD_JOINER = 0x2060 };

/// Marks that may not start a line, beyond closing brackets and quotes: those of Latin text, and
/// the usual ones of Chinese and Japanese.
static const uint16_t trailing_marks[] = {
    '!',    '%',    ',',    '.',    ':',    ';',    '?',    0x2026, 0x3001,     0x3002,
    0x3005, 0x3063, 0x3083, 0x3085, 0x3087, 0x30C3, 0x30E3, 0x30E5, 0x30E7,     0x30FB,
    0x30FC, 0xFF01, 0xFF05, 0xFF0C, 0xFF0E, 0xFF1A, 0xFF1B, 0xFF1F, WORD_JOINER};

static bool set_levels(nf_shaper *shaper, nf_paragraph *paragraph, nf_text_direction direction)
{
    nf_arena *scratch = &shaper->scratch;
    nf_arena_mark mark = scratch->top;
    FriBidiCharType *types = nf_arena_take(scratch, paragraph->count, sizeof *types);
    FriBidiBracketType *brackets = nf_arena_take(scratch, paragraph->count, sizeof *brackets);
    FriBidiLevel *levels = nf_arena_take(scratch, paragraph->count, sizeof *levels);
    if (!types || !brackets || !levels)
        return false;
    FriBidiParType base = direction == NF_DIRECTION_AUTO            ? FRIBIDI_PAR_ON
                          : direction == NF_DIRECTION_LEFT_TO_RIGHT ? FRIBIDI_PAR_LTR
                                                                    : FRIBIDI_PAR_RTL;
    FriBidiStrIndex count = (FriBidiStrIndex)paragraph->count;
    shaper->fribidi.fribidi_get_bidi_types(paragraph->code_points, count, types);
    shaper->fribidi.fribidi_get_bracket_types(paragraph->code_points, count, types, brackets);
    if (!shaper->fribidi.fribidi_get_par_embedding_levels_ex(types, brackets, count, &base, levels))
        return NF_FAIL(scratch->error, NF_ERROR_MEMORY, "out of memory for FriBidi");
    paragraph->is_right_to_left = base == FRIBIDI_PAR_RTL;
    for (size_t i = 0; i < paragraph->count; i++)
        paragraph->characters[i].level = (uint8_t)levels[i];
    scratch->top = mark;
    return true;
}

static bool is_mark(hb_unicode_general_category_t category)
{
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

/// Digits, punctuation and marks take the script of the letters before them, or else after.
static void set_scripts(const nf_harfbuzz *hb, const nf_paragraph *paragraph)
{
    hb_unicode_funcs_t *unicode = hb->hb_unicode_funcs_get_default();
    hb_script_t current = HB_SCRIPT_COMMON;
    for (size_t i = 0; i < paragraph->count; i++) {
        nf_character *character = &paragraph->characters[i];
        uint32_t *code = &paragraph->code_points[i];
        character->is_tab = *code == '\t';
        if (hb->hb_unicode_general_category(unicode, *code) == HB_UNICODE_GENERAL_CATEGORY_CONTROL)
            *code = character->is_tab ? ' ' : WORD_JOINER;
        character->category = hb->hb_unicode_general_category(unicode, *code);
        bool is_format = character->category == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
        bool is_skin_tone = *code >= 0x1F3FB && *code <= 0x1F3FF;
        character->is_joined = i > 0 && (is_mark(character->category) || is_format ||
                                         is_skin_tone || code[-1] == JOINER);
        hb_script_t own = hb->hb_unicode_script(unicode, *code);
        if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
            for (size_t k = 0; current == HB_SCRIPT_COMMON && k < i; k++)
                paragraph->characters[k].script = own;
            current = own;
        }
        character->script = current;
    }
}

/// The first font that has a character and all the marks on it or, failing that, the character.
static const nf_font *choose_font(const nf_shaper *shaper, const nf_paragraph *paragraph,
                                  size_t first, size_t end)
{
    const nf_font *partial = NULL;
    for (size_t f = 0; f < shaper->font_count; f++) {
        const nf_font *font = shaper->fonts[f];
        size_t i = first;
        while (i < end &&
               (paragraph->characters[i].category == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
                nf_font_glyph(font, paragraph->code_points[i])))
            i++;
        if (i == end)
            return font;
        partial = !partial && i > first ? font : partial;
    }
    return partial ? partial : shaper->fonts[0];
}

bool nf_paragraph_classify(nf_shaper *shaper, nf_paragraph *paragraph, nf_text_direction direction)
{
    set_scripts(&shaper->hb, paragraph);
    for (size_t first = 0, end; first < paragraph->count; first = end) {
        for (end = first + 1; end < paragraph->count && paragraph->characters[end].is_joined;)
            end++;
        const nf_font *font = choose_font(shaper, paragraph, first, end);
        for (size_t i = first; i < end; i++)
            paragraph->characters[i].font = font;
    }
    return set_levels(shaper, paragraph, direction);
}

static bool is_unbreakable_space(uint32_t code)
{
    return code == 0xA0 || code == 0x2007 || code == 0x202F;
}

bool nf_paragraph_is_space(const nf_paragraph *paragraph, size_t index)
{
    uint32_t code = paragraph->code_points[index];
    return code == ZERO_WIDTH_SPACE ||
           (paragraph->characters[index].category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR &&
            !is_unbreakable_space(code));
}

/// Ideographs, kana and their punctuation, which are written without spaces.
static bool stands_alone(uint32_t code)
{
    return (code >= 0x2E80 && code <= 0x9FFF) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF00 && code <= 0xFF60) || (code >= 0x1F300 && code <= 0x3FFFF);
}

static bool may_start_line(const nf_paragraph *paragraph, size_t index)
{
    const nf_character *character = &paragraph->characters[index];
    uint32_t code = paragraph->code_points[index];
    for (size_t i = 0; i < sizeof trailing_marks / sizeof *trailing_marks; i++)
        if (code == trailing_marks[i])
            return false;
    return !character->is_joined && !nf_paragraph_is_space(paragraph, index) &&
           character->category != HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION &&
           character->category != HB_UNICODE_GENERAL_CATEGORY_FINAL_PUNCTUATION;
}

static bool may_break_before(const nf_paragraph *paragraph, size_t index)
{
    uint32_t before = paragraph->code_points[index - 1], after = paragraph->code_points[index];
    hb_unicode_general_category_t category = paragraph->characters[index - 1].category;
    if (!may_start_line(paragraph, index) || is_unbreakable_space(before) ||
        category == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION ||
        category == HB_UNICODE_GENERAL_CATEGORY_INITIAL_PUNCTUATION)
        return false;
    bool after_dash =
        category == HB_UNICODE_GENERAL_CATEGORY_DASH_PUNCTUATION && before != 0x2011 &&
        paragraph->characters[index].category != HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
    return nf_paragraph_is_space(paragraph, index - 1) || after_dash || stands_alone(before) ||
           stands_alone(after);
}

size_t nf_paragraph_first_line(const nf_paragraph *paragraph, double width)
{
    size_t last_break = 0, last_cluster = 0;
    double used = 0;
    for (size_t i = 0; i < paragraph->count; i++) {
        const nf_character *character = &paragraph->characters[i];
        bool is_space = nf_paragraph_is_space(paragraph, i);
        if (i > 0 && may_break_before(paragraph, i))
            last_break = i;
        if (!character->is_joined && !is_space && character->advance > 0)
            last_cluster = i;
        used += character->advance;
        // A word that is longer than a line is cut where it must be.
        if (used > width + 1e-4 && !is_space && (last_break > 0 || last_cluster > 0))
            return last_break > 0 ? last_break : last_cluster;
    }
    return paragraph->count;
}
