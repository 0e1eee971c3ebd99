// A PLY file's body.
#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/ply.h"
#include "io/mesh/polygon.h"

#include <inttypes.h>

typedef struct reader {
    const nf_ply_layout *layout;
    nf_text *text;
    nf_error *error;
    nf_point vertex; ///< This and the next hold the record that is being read.
    nf_list face;    ///< Of uint32_t.
    nf_list corners; ///< Of nf_polygon_corner: room to split it.
    nf_list vertices, indices;
} reader;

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

static inline double binary_number(const char *data, const nf_ply_type *type, bool big_endian)
{
    if (type->kind == NF_PLY_REAL)
        return nf_read_real(data, type->size, big_endian);
    int64_t bits = (int64_t)(type->size == 4 ? nf_read_unsigned(data, 4, big_endian) // Unrolled.
                                             : nf_read_unsigned(data, type->size, big_endian));
    int64_t sign = type->kind == NF_PLY_SIGNED ? ((int64_t)1 << 8 * type->size) / 2 : 0;
    return (double)((bits ^ sign) - sign);
}

/// What is no index becomes one that no vertex has.
static void add_index(reader *self, double index)
{
    NF_PUSH(&self->face,
            &(uint32_t){index >= 0 && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX});
}

/// Reads one vertex, face or other record. Returns false if the data ends first.
static bool read_binary(reader *self, const nf_ply_element *element)
{
    nf_span *data = &self->text->rest;
    bool big_endian = self->layout->big_endian;
    for (int i = element->first_property; i < element->end_property; i++) {
        const nf_ply_property *property = &self->layout->properties[i];
        uint64_t count = 1;
        if (property->is_list) {
            if (property->count_type->size > nf_span_length(*data))
                return false;
            count = nf_read_unsigned(data->start, property->count_type->size, big_endian);
            data->start += property->count_type->size;
        }
        size_t size = property->type->size;
        if (count > UINT32_MAX || count * size > nf_span_length(*data))
            return false;
        for (uint64_t k = 0; property->name && k < count; k++) {
            double value = binary_number(data->start + k * size, property->type, big_endian);
            if (property->is_list)
                add_index(self, value);
            else
                self->vertex.at[*property->name - 'x'] = value;
        }
        data->start += count * size;
    }
    return true;
}

/// Reads a list's length or an index.
static bool read_integer(const reader *self, nf_span word, uint64_t *value)
{
    return (nf_span_count(word, value) && *value <= UINT32_MAX) ||
           nf_text_expected(self->text, "a count or an index", word, self->error);
}

static bool read_text_property(reader *self, const nf_ply_property *property)
{
    nf_text *text = self->text;
    nf_span word = nf_span_word(&text->line);
    if (property->name && !property->is_list)
        return nf_span_number(word, &self->vertex.at[*property->name - 'x']) ||
               nf_text_expected(text, "a finite coordinate", word, self->error);
    uint64_t count = 0;
    if (property->name) {
        bool done = read_integer(self, word, &count);
        for (uint64_t i = 0, index = 0; done && i < count; i++) {
            done = read_integer(self, nf_span_word(&text->line), &index);
            add_index(self, (double)index);
        }
        return done;
    }
    if (property->is_list && !nf_span_count(word, &count))
        return nf_text_expected(text, "a count", word, self->error);
    for (; count > 0 && nf_span_length(word) > 0; count--)
        word = nf_span_word(&text->line);
    return nf_span_length(word) > 0 || nf_text_expected(text, "a number", word, self->error);
}

/// Reads the record on the current line.
static bool read_text(reader *self, const nf_ply_element *element)
{
    for (int i = element->first_property; i < element->end_property; i++)
        if (!read_text_property(self, &self->layout->properties[i]))
            return false;
    nf_span word = nf_span_word(&self->text->line);
    return self->layout->extra_words || nf_span_length(word) == 0 ||
           nf_text_expected(self->text, "the end of the line", word, self->error);
}

static bool add_face(reader *self, uint64_t number)
{
    const uint32_t *face = self->face.items;
    size_t count = self->face.count;
    self->face.count = 0;
    for (size_t i = 0; i < count; i++)
        if (face[i] >= self->vertices.count)
            return NF_FAIL(self->error, NF_ERROR_INPUT,
                           "face %" PRIu64
                           " uses vertex index %u, but there are only %zu vertices; "
                           "export the file again",
                           number, face[i], self->vertices.count);
    if (count < 3 || self->face.failed)
        return !self->face.failed;
    if (!nf_polygon_check(count, self->error) || !nf_list_reserve(&self->corners, count) ||
        !nf_list_reserve(&self->indices, 3 * (count - 2)))
        return false;
    nf_polygon_split(self->vertices.items, face, (uint32_t)count, self->corners.items,
                     (uint32_t *)self->indices.items + self->indices.count);
    self->indices.count += 3 * (count - 2);
    return true;
}

/// Makes room for as many records as the header promises and the rest of the file could hold.
static bool make_room(reader *self, const nf_ply_element *element, bool is_vertex)
{
    enum { LEAST_RECORD_BYTES = 6 };
    size_t count =
        nf_min_size(element->count, nf_span_length(self->text->rest) / LEAST_RECORD_BYTES);
    return is_vertex ? nf_list_reserve(&self->vertices, count)
                     : !element->name || nf_list_reserve(&self->indices, 3 * count);
}

static bool read_element(reader *self, const nf_ply_element *element)
{
    nf_text *text = self->text;
    bool is_vertex = element->name && strcmp(element->name, "vertex") == 0;
    if (!make_room(self, element, is_vertex))
        return false;
    for (uint64_t i = 0; i < element->count && element->first_property < element->end_property;
         i++) {
        bool present;
        if (self->layout->binary) {
            present = read_binary(self, element);
        } else {
            text->line.start = nf_text_next_line(text).start;
            present = nf_span_length(text->line) > 0;
            if (present && !read_text(self, element))
                return false;
        }
        if (!present)
            return NF_FAIL(self->error, NF_ERROR_INPUT,
                           "the file is cut off: it ends at %s %" PRIu64 " of the %" PRIu64
                           " that its header promises; copy or export it again",
                           element->name ? element->name : "record", i + 1, element->count);
        if (is_vertex)
            NF_PUSH(&self->vertices, &self->vertex);
        else if (element->name && !add_face(self, i))
            return false;
    }
    return !self->vertices.failed;
}

bool nf_ply_read_body(const nf_ply_layout *layout, nf_text *text, nf_model *model, nf_error *error)
{
    if (!check_layout(layout, error))
        return false;
    reader self = {layout,
                   text,
                   error,
                   .face = NF_LIST(uint32_t, model->scratch),
                   .corners = NF_LIST(nf_polygon_corner, model->scratch),
                   .vertices = NF_LIST(nf_point, model->store),
                   .indices = NF_LIST(uint32_t, model->store)};
    for (int i = 0; i < layout->element_count; i++)
        if (!read_element(&self, &layout->elements[i]))
            return false;
    // Binary faces can look like blanks, so allow no more than a line break after them.
    if (layout->binary ? nf_span_length(text->rest) > strlen("\r\n")
                       : nf_span_length(nf_text_next_line(text)) > 0)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file holds more than its header says; mend the header's counts or "
                       "export the file again");
    nf_model_mesh mesh = {.vertex_count = self.vertices.count,
                          .triangle_count = self.indices.count / 3,
                          .positions = self.vertices.items,
                          .indices = self.indices.items};
    return nf_take_plain_mesh(model, mesh, error);
}
