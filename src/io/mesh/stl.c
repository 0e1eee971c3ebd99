// STL, binary and text.
#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/text.h"

#include <inttypes.h>

enum { COMMENT_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, NORMAL_BYTES = 12 };

/// Of a text file, keywords and normals included.
enum { USUAL_COORDINATE_BYTES = 16 };

static uint64_t declared_facets(const nf_buffer *contents)
{
    if (contents->size < HEADER_BYTES)
        return 0;
    return nf_read_unsigned(contents->data + COMMENT_BYTES, 4, false);
}

static bool is_binary(const nf_buffer *contents)
{
    size_t head = HEADER_BYTES + FACET_BYTES;
    return contents->size == HEADER_BYTES + FACET_BYTES * declared_facets(contents) ||
           (!nf_span_is_utf16((nf_span){contents->data, contents->data + contents->size}) &&
            memchr(contents->data, '\0', contents->size < head ? contents->size : head));
}

static bool read_binary(const nf_buffer *contents, nf_list *positions, nf_error *error)
{
    if (contents->size < HEADER_BYTES)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is cut off within its header; copy or export it again");
    uint64_t declared = declared_facets(contents);
    uint64_t present = (contents->size - HEADER_BYTES) / FACET_BYTES;
    if (declared != present)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is %s: its header says %" PRIu64 " triangles, and it holds "
                       "%" PRIu64 "; copy or export it again",
                       declared > present ? "cut off or damaged" : "damaged", declared, present);
    if (!nf_list_reserve(positions, 9 * present))
        return false;
    double *coordinates = positions->items;
    for (size_t facet = 0; facet < present; facet++) {
        const char *at = contents->data + HEADER_BYTES + facet * FACET_BYTES + NORMAL_BYTES;
        for (int i = 0; i < 9; i++, at += sizeof(float))
            coordinates[positions->count++] = nf_read_real(at, sizeof(float), false);
    }
    return true;
}

/// The next word, on this line or a later one.
static nf_span next_word(nf_text *text)
{
    nf_span word = nf_span_word(&text->line);
    return nf_span_length(word) > 0 ? word : nf_text_next_line(text);
}

/// Reads up to "endfacet". The normal is dropped: it is not needed, and often not a number.
static bool read_facet(nf_text *text, nf_list *positions, nf_error *error)
{
    int corners = 0;
    nf_span word = next_word(text);
    for (; !nf_span_is(word, "endfacet"); word = next_word(text)) {
        bool is_vertex = nf_span_is(word, "vertex");
        if (nf_span_length(word) == 0 || (is_vertex && ++corners > 3))
            return nf_text_expected(text, "\"endfacet\"", word, error);
        if (!is_vertex)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            double coordinate;
            if (!nf_span_number(word = next_word(text), &coordinate))
                return nf_text_expected(text, "a finite coordinate", word, error);
            NF_PUSH(positions, &coordinate);
        }
    }
    return corners == 3 || nf_text_expected(text, "\"vertex\"", word, error);
}

static bool read_text(nf_mesh_file *file, nf_list *positions, nf_error *error)
{
    nf_text text;
    if (!nf_text_start(&text, &file->contents, error))
        return false;
    nf_list_reserve(positions, file->contents.size / USUAL_COORDINATE_BYTES);
    nf_span word = nf_text_next_line(&text);
    do {
        if (!nf_span_is(word, "solid"))
            return nf_text_expected(&text, "\"solid\" or a whole binary header", word, error);
        for (word = nf_text_next_line(&text); nf_span_is(word, "facet"); word = next_word(&text)) {
            if (!read_facet(&text, positions, error))
                return false;
        }
        if (!nf_span_is(word, "endsolid") && !nf_span_is(word, "end"))
            return nf_text_expected(&text, "\"facet\" or \"endsolid\"", word, error);
        word = nf_text_next_line(&text);
    } while (nf_span_length(word) > 0);
    return !positions->failed;
}

bool nf_stl_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_list positions = NF_LIST(double, model->store);
    if (is_binary(&file->contents) ? !read_binary(&file->contents, &positions, error)
                                   : !read_text(file, &positions, error))
        return false;
    size_t corners = positions.count / 3;
    uint32_t *indices = nf_arena_take(model->store, corners, sizeof *indices);
    if (!indices)
        return false;
    for (size_t i = 0; i < corners; i++)
        indices[i] = (uint32_t)i;
    nf_model_mesh mesh = {.vertex_count = corners,
                          .triangle_count = corners / 3,
                          .positions = positions.items,
                          .indices = indices};
    return nf_take_plain_mesh(model, mesh, error);
}
