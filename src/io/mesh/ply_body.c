// A PLY file's body. Where one is cut off, Assimp makes up the rest from what it last read.
#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/ply.h"

#include <inttypes.h>
#include <stdio.h>

static int kept_properties(const nf_ply_layout *layout, const nf_ply_element *element)
{
    int kept = 0;
    for (int i = element->first_property; i < element->end_property; i++)
        kept += layout->properties[i].name != NULL;
    return kept;
}

static bool check_layout(const nf_ply_layout *layout, nf_error *error)
{
    const nf_ply_element *kept[NF_PLY_MAX_ELEMENTS];
    int count = 0;
    for (int i = 0; i < layout->element_count; i++)
        if (layout->elements[i].name && layout->elements[i].count > 0)
            kept[count++] = &layout->elements[i];
    if (count < 2)
        return nf_fail_without_triangles(error);
    if (count > 2 || kept_properties(layout, kept[0]) != 3 || kept_properties(layout, kept[1]) != 1)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the header must list vertices with x, y and z, and then faces with "
                       "vertex_indices; export the file again");
    return true;
}

static void write_property(const nf_ply_property *property, bool binary, nf_buffer *output)
{
    char line[80];
    // Assimp rounds text twice for a float, and once for a double.
    if (property->is_list)
        snprintf(line, sizeof line, "property list %s %s %s\n",
                 binary ? property->count_type->name : "uint",
                 binary ? property->type->name : "uint", property->name);
    else
        snprintf(line, sizeof line, "property %s %s\n", binary ? property->type->name : "double",
                 property->name);
    nf_buffer_add_text(output, line);
}

static void write_header(const nf_ply_layout *layout, nf_buffer *output)
{
    char line[80];
    const char *binary = layout->big_endian ? "binary_big_endian" : "binary_little_endian";
    snprintf(line, sizeof line, "ply\nformat %s 1.0\n", layout->binary ? binary : "ascii");
    nf_buffer_add_text(output, line);
    for (int i = 0; i < layout->element_count; i++) {
        const nf_ply_element *element = &layout->elements[i];
        if (!element->name || element->count == 0)
            continue;
        snprintf(line, sizeof line, "element %s %" PRIu64 "\n", element->name, element->count);
        nf_buffer_add_text(output, line);
        for (int k = element->first_property; k < element->end_property; k++)
            if (layout->properties[k].name)
                write_property(&layout->properties[k], layout->binary, output);
    }
    // Assimp drops the first byte of binary data if it is a line break, so give it one to drop.
    nf_buffer_add_text(output, layout->binary ? "end_header\n\n" : "end_header\n");
}

/// Copies one vertex, face or other record. Returns false if the data ends first.
static bool copy_binary(const nf_ply_layout *layout, const nf_ply_element *element, nf_span *data,
                        nf_buffer *output)
{
    for (int i = element->first_property; i < element->end_property; i++) {
        const nf_ply_property *property = &layout->properties[i];
        size_t left = nf_span_length(*data);
        size_t size = property->is_list ? property->count_type->size : property->type->size;
        if (size > left)
            return false;
        if (property->is_list) {
            uint64_t count = nf_read_unsigned(data->start, size, layout->big_endian);
            if (count > (left - size) / property->type->size)
                return false;
            size += count * property->type->size;
        }
        if (property->name)
            nf_buffer_add(output, data->start, size);
        data->start += size;
    }
    return true;
}

/// Copies a list's length or an index.
static bool copy_integer(const nf_text *text, nf_span word, uint64_t *value, nf_buffer *output,
                         nf_error *error)
{
    if (!nf_span_count(word, value) || *value > UINT32_MAX)
        return nf_text_expected(text, "a count or an index", word, error);
    nf_buffer_add_text(output, " ");
    nf_buffer_add(output, word.start, nf_span_length(word));
    return true;
}

static bool copy_text_property(const nf_ply_property *property, nf_text *text, nf_buffer *output,
                               nf_error *error)
{
    nf_span word = nf_span_word(&text->line);
    if (property->name && !property->is_list)
        return nf_text_copy_coordinate(text, word, output, error);
    uint64_t count = 0;
    if (property->name) {
        bool copied = copy_integer(text, word, &count, output, error);
        for (uint64_t i = 0, index; copied && i < count; i++)
            copied = copy_integer(text, nf_span_word(&text->line), &index, output, error);
        return copied;
    }
    if (property->is_list && !nf_span_count(word, &count))
        return nf_text_expected(text, "a count", word, error);
    for (; count > 0 && nf_span_length(word) > 0; count--)
        word = nf_span_word(&text->line);
    return nf_span_length(word) > 0 || nf_text_expected(text, "a number", word, error);
}

/// Copies the record on the current line.
static bool copy_text(const nf_ply_layout *layout, const nf_ply_element *element, nf_text *text,
                      nf_buffer *output, nf_error *error)
{
    for (int i = element->first_property; i < element->end_property; i++)
        if (!copy_text_property(&layout->properties[i], text, output, error))
            return false;
    if (element->name)
        nf_buffer_add_text(output, "\n");
    nf_span word = nf_span_word(&text->line);
    return layout->extra_words || nf_span_length(word) == 0 ||
           nf_text_expected(text, "the end of the line", word, error);
}

static bool copy_element(const nf_ply_layout *layout, const nf_ply_element *element, nf_text *text,
                         nf_buffer *output, nf_error *error)
{
    if (element->first_property == element->end_property)
        return true;
    for (uint64_t i = 0; i < element->count; i++) {
        bool present;
        if (layout->binary) {
            present = copy_binary(layout, element, &text->rest, output);
        } else {
            text->line.start = nf_text_next_line(text).start;
            present = nf_span_length(text->line) > 0;
            if (present && !copy_text(layout, element, text, output, error))
                return false;
        }
        if (!present)
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "the file is cut off: it ends at %s %" PRIu64 " of the %" PRIu64
                           " that its header promises; copy or export it again",
                           element->name ? element->name : "record", i + 1, element->count);
    }
    return true;
}

bool nf_ply_restate(const nf_ply_layout *layout, nf_text *text, nf_buffer *output, nf_error *error)
{
    if (!check_layout(layout, error))
        return false;
    write_header(layout, output);
    nf_buffer_reserve(output, nf_span_length(text->rest));
    for (int i = 0; i < layout->element_count; i++)
        if (!copy_element(layout, &layout->elements[i], text, output, error))
            return false;
    // Binary faces can look like blanks, so allow no more than a line break after them.
    if (layout->binary ? nf_span_length(text->rest) > strlen("\r\n")
                       : nf_span_length(nf_text_next_line(text)) > 0)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file holds more than its header says; mend the header's counts or "
                       "export the file again");
    return true;
}
