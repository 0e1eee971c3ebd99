// A PLY file's header.
#include "io/mesh/ply.h"

#include "base/error.h"
#include "io/mesh/mesh_file.h"

static const nf_ply_type types[] = {
    {"char", "int8", 1, NF_PLY_SIGNED},   {"uchar", "uint8", 1, NF_PLY_UNSIGNED},
    {"short", "int16", 2, NF_PLY_SIGNED}, {"ushort", "uint16", 2, NF_PLY_UNSIGNED},
    {"int", "int32", 4, NF_PLY_SIGNED},   {"uint", "uint32", 4, NF_PLY_UNSIGNED},
    {"float", "float32", 4, NF_PLY_REAL}, {"double", "float64", 8, NF_PLY_REAL},
};

static bool read_type(const nf_text *text, nf_span word, const nf_ply_type **type, nf_error *error)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *type = &types[i];
        if (nf_span_is(word, types[i].name) || nf_span_is(word, types[i].alias))
            return true;
    }
    return nf_text_expected(text, "a type such as \"float\"", word, error);
}

static bool read_format(nf_text *text, nf_ply_layout *layout, nf_error *error)
{
    nf_span word = nf_span_word(&text->line);
    layout->big_endian = nf_span_is(word, "binary_big_endian");
    layout->binary = layout->big_endian || nf_span_is(word, "binary_little_endian");
    return layout->binary || nf_span_is(word, "ascii") ||
           nf_text_expected(text, "a format such as \"ascii\"", word, error);
}

static bool fail_on_long_header(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_LIMIT,
                   "the header has over %d elements or %d properties; export only the geometry",
                   NF_PLY_MAX_ELEMENTS, NF_PLY_MAX_PROPERTIES);
}

static bool read_element(nf_text *text, nf_ply_layout *layout, nf_error *error)
{
    if (layout->element_count == NF_PLY_MAX_ELEMENTS)
        return fail_on_long_header(error);
    nf_ply_element *element = &layout->elements[layout->element_count++];
    element->first_property = element->end_property = layout->property_count;
    nf_span name = nf_span_word(&text->line);
    nf_span count = nf_span_word(&text->line);
    if (!nf_span_count(count, &element->count))
        return nf_text_expected(text, "a count", count, error);
    if (nf_span_is(name, "tristrips") && element->count > 0)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "PLY triangle strips are not supported; export the mesh with plain faces");
    if (nf_span_is(name, "vertex"))
        element->name = "vertex";
    else if (nf_span_is(name, "face"))
        element->name = "face";
    return true;
}

static const char *kept_name(const nf_ply_element *element, bool is_list, nf_span name)
{
    static const char *const axes[] = {"x", "y", "z"};
    if (!element->name)
        return NULL;
    if (strcmp(element->name, "face") == 0) {
        bool indices = nf_span_is(name, "vertex_indices") || nf_span_is(name, "vertex_index");
        return is_list && indices ? "vertex_indices" : NULL;
    }
    for (int axis = 0; axis < 3; axis++)
        if (!is_list && nf_span_is(name, axes[axis]))
            return axes[axis];
    return NULL;
}

static bool read_property(nf_text *text, nf_ply_layout *layout, nf_error *error)
{
    if (layout->property_count == NF_PLY_MAX_PROPERTIES)
        return fail_on_long_header(error);
    nf_ply_element *element = &layout->elements[layout->element_count - 1];
    nf_ply_property *property = &layout->properties[layout->property_count++];
    element->end_property = layout->property_count;
    nf_span word = nf_span_word(&text->line);
    property->is_list = nf_span_is(word, "list");
    if (property->is_list) {
        if (!read_type(text, nf_span_word(&text->line), &property->count_type, error))
            return false;
        word = nf_span_word(&text->line);
    }
    property->name = kept_name(element, property->is_list, nf_span_word(&text->line));
    return read_type(text, word, &property->type, error);
}

static bool read_header(nf_text *text, nf_ply_layout *layout, nf_error *error)
{
    nf_span word = nf_text_next_line(text);
    if (!nf_span_is(word, "ply"))
        return nf_text_expected(text, "\"ply\"", word, error);
    while (word = nf_text_next_line(text), !nf_span_is(word, "end_header")) {
        if (nf_text_is_unfinished(text))
            return nf_text_expected(text, "\"end_header\"", text->rest, error);
        if ((nf_span_is(word, "format") && !read_format(text, layout, error)) ||
            (nf_span_is(word, "element") && !read_element(text, layout, error)) ||
            (nf_span_is(word, "property") && layout->element_count > 0 &&
             !read_property(text, layout, error)))
            return false;
    }
    return true;
}

bool nf_ply_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_text text;
    nf_ply_layout layout = {0};
    return nf_text_start(&text, &file->contents, error) && read_header(&text, &layout, error) &&
           nf_ply_read_body(&layout, &text, model, error);
}
