// Shaping. A paragraph's characters are each given a direction, a script and a font; it is broken
// into lines; and the runs of a line that agree in all three are shaped and put in order.
#ifndef NF_IO_SHAPER_H
#define NF_IO_SHAPER_H

#include "base/list.h"
#include "io/font/font_file.h"

#include <fribidi.h>
#include <nearfield/shaping.h>

#define NF_FRIBIDI_FUNCTIONS(X)                                                                    \
    X(fribidi_get_bidi_types)                                                                      \
    X(fribidi_get_bracket_types)                                                                   \
    X(fribidi_get_par_embedding_levels_ex)

struct nf_shaper {
    nf_harfbuzz hb;
    struct {
        NF_FRIBIDI_FUNCTIONS(NF_FUNCTION_MEMBER)
    } fribidi;
    hb_buffer_t *buffer;
    nf_arena scratch; ///< Holds the last text's glyphs.
    size_t font_count;
    const nf_font *fonts[];
};

typedef struct nf_character {
    const nf_font *font;
    hb_script_t script;
    hb_unicode_general_category_t category;
    uint32_t offset; ///< In the text's bytes.
    float advance;   ///< In ems: of the glyphs that start at it, once it has been shaped.
    uint8_t level;   ///< Of embedding, as in Unicode's bidirectional algorithm. Odd: right to left.
    bool is_joined;  ///< To the one before, as a mark is, so that nothing may come between them.
    bool is_tab;
} nf_character;

/// Text from one hard line break to the next, or a line of it.
typedef struct nf_paragraph {
    uint32_t *code_points;
    nf_character *characters;
    size_t count;
    bool is_right_to_left;
} nf_paragraph;

/// Fills in the characters, but for `offset` and `advance`, and the paragraph's direction.
/// Control characters are replaced with blank ones.
bool nf_paragraph_classify(nf_shaper *shaper, nf_paragraph *paragraph, nf_text_direction direction);

/// How many characters, at least 1, make the first line of those that have been shaped.
size_t nf_paragraph_first_line(const nf_paragraph *paragraph, double width);

/// Whether a line may break after it, and it takes no room at the end of one that does.
bool nf_paragraph_is_space(const nf_paragraph *paragraph, size_t index);

#endif
