// OFF, whose body is that of a text PLY.
#include "io/mesh/mesh_file.h"
#include "io/mesh/ply.h"

/// Takes the optional keyword, whose prefixes only add numbers to the end of a vertex's line.
static void skip_keyword(nf_text *text)
{
    nf_span first = nf_text_next_line(text);
    nf_span word = first;
    nf_span_skip(&word, "ST");
    nf_span_skip(&word, "C");
    nf_span_skip(&word, "N");
    // ModelNet's files have no space between the keyword and the counts.
    text->line.start = nf_span_skip(&word, "OFF") ? word.start : first.start;
}

static bool read_count(nf_text *text, uint64_t *count, nf_error *error)
{
    nf_span word = nf_span_word(&text->line);
    if (nf_span_length(word) == 0)
        word = nf_text_next_line(text);
    return nf_span_count(word, count) ||
           nf_text_expected(text, "\"OFF\" and the counts of vertices and faces", word, error);
}

bool nf_off_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_ply_layout layout = {
        .extra_words = true,
        .element_count = 2,
        .elements = {{.name = "vertex", .end_property = 3},
                     {.name = "face", .first_property = 3, .end_property = 4}},
        .property_count = 4,
        .properties = {{.name = "x"},
                       {.name = "y"},
                       {.name = "z"},
                       {.name = "vertex_indices", .is_list = true}},
    };
    nf_text text;
    if (!nf_text_start(&text, &file->contents, error))
        return false;
    skip_keyword(&text);
    return read_count(&text, &layout.elements[0].count, error) &&
           read_count(&text, &layout.elements[1].count, error) &&
           nf_ply_read_body(&layout, &text, model, error);
}
