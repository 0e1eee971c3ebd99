// Wavefront OBJ. It is read here because Assimp silently skips a vertex that is indented, follows a
// byte order mark, or has other than 3, 4 or 6 numbers.
#include "io/mesh/obj.h"

#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/mtl.h"
#include "io/mesh/polygon.h"

#include <inttypes.h>

typedef struct obj_reader {
    nf_text text;
    nf_obj obj;
    nf_model *model;
    nf_list loose;     ///< Of uint32_t: the vertices of lines and points.
    nf_list libraries; ///< Of nf_span.
    json_t *material_numbers;
    uint32_t object, node, material;
    uint64_t highest_index; ///< From 1. A face may come before its vertices.
    size_t highest_index_line;
} obj_reader;

/// The statement's next word. A backslash carries the statement on to the next line.
static nf_span next_word(nf_text *text)
{
    nf_span word = nf_span_word(&text->line);
    while (nf_span_is(word, "\\"))
        word = nf_text_next_line(text);
    if (nf_span_length(word) > 1 && word.end[-1] == '\\')
        text->line.start = --word.end;
    return word;
}

static bool read_vertex(obj_reader *reader, nf_error *error)
{
    nf_text *text = &reader->text;
    nf_point vertex;
    for (int axis = 0; axis < 3; axis++) {
        nf_span word = next_word(text);
        if (!nf_span_number(word, &vertex.at[axis]))
            return nf_text_expected(text, "a finite coordinate", word, error);
    }
    NF_PUSH(&reader->obj.vertices, &vertex);
    for (nf_span word = next_word(text); nf_span_length(word) > 0; word = next_word(text))
        if (!nf_span_is_number(word))
            return nf_text_expected(text, "a colour or the end of the line", word, error);
    return true;
}

/// Takes an index that counts from 1, or back from the `count` so far. Returns 0 for none.
static uint64_t take_index(nf_span *text, size_t count)
{
    bool relative = !nf_span_skip(text, "+") && nf_span_skip(text, "-");
    uint64_t index;
    if (!nf_span_digits(text, &index) || index == 0 || (relative && index > count))
        return 0;
    return relative ? count + 1 - index : index;
}

/// Reads a corner such as 7/2/5 or -1.
static bool read_corner(obj_reader *reader, nf_span word, nf_error *error)
{
    nf_span rest = word;
    uint64_t vertex = take_index(&rest, reader->obj.vertices.count);
    if (vertex == 0 || (rest.start < rest.end && !nf_span_skip(&rest, "/")))
        return nf_text_expected(&reader->text, "the index of a vertex, from 1", word, error);
    uint64_t uv = take_index(&rest, reader->obj.uvs.count);
    NF_PUSH(&reader->obj.corners,
            &(nf_obj_corner){(uint32_t)vertex - 1, uv <= UINT32_MAX ? (uint32_t)uv - 1 : NF_NONE});
    if (vertex > reader->highest_index) {
        reader->highest_index = vertex;
        reader->highest_index_line = reader->text.number;
    }
    return true;
}

static void add_face(obj_reader *reader, size_t first_corner)
{
    nf_obj *obj = &reader->obj;
    size_t runs = obj->runs.count;
    if (runs == 0 || NF_ITEM(obj->runs, nf_obj_run, runs - 1)->node != reader->node ||
        NF_ITEM(obj->runs, nf_obj_run, runs - 1)->material != reader->material)
        NF_PUSH(&obj->runs,
                &(nf_obj_run){reader->node, reader->material, obj->faces.count, first_corner});
    uint32_t corners = (uint32_t)(obj->corners.count - first_corner);
    NF_PUSH(&obj->faces, &corners);
    obj->most_corners = corners > obj->most_corners ? corners : obj->most_corners;
}

/// Reads a face, or else a line or points, which only mark their vertices as used.
static bool read_element(obj_reader *reader, bool is_face, nf_error *error)
{
    nf_text *text = &reader->text;
    nf_list *corners = &reader->obj.corners;
    size_t first = corners->count;
    nf_span word = next_word(text);
    for (; nf_span_length(word) > 0; word = next_word(text))
        if (!read_corner(reader, word, error))
            return false;
    if (corners->failed)
        return false;
    if (is_face && corners->count >= first + 3) {
        add_face(reader, first);
        return true;
    }
    const nf_obj_corner *items = corners->items;
    for (size_t i = first; i < corners->count; i++)
        NF_PUSH(&reader->loose, &items[i].vertex);
    corners->count = first;
    return !is_face || !nf_text_is_unfinished(text) ||
           nf_text_expected(text, "a face's corner", word, error);
}

static void use_material(obj_reader *reader, nf_span name)
{
    nf_model *model = reader->model;
    size_t length = nf_span_length(name);
    const json_t *known = json_object_getn(reader->material_numbers, name.start, length);
    reader->material =
        (uint32_t)(known ? (size_t)json_integer_value(known) : model->materials.count);
    if (known)
        return;
    nf_material material = nf_plain_material(nf_model_name(model, name));
    NF_PUSH(&model->materials, &material);
    model->failed |= json_object_setn_new_nocheck(reader->material_numbers, name.start, length,
                                                  json_integer(reader->material)) != 0;
}

/// An object is a node, and a group is a node within the latest object.
static void read_other(obj_reader *reader, nf_span keyword)
{
    nf_model *model = reader->model;
    nf_span line = reader->text.line;
    if (nf_span_is(keyword, "vt"))
        NF_PUSH(&reader->obj.uvs, &line);
    else if (nf_span_is(keyword, "mtllib"))
        NF_PUSH(&reader->libraries, &line);
    else if (nf_span_is(keyword, "usemtl"))
        use_material(reader, nf_span_words(line));
    else if (nf_span_is(keyword, "g"))
        reader->node =
            nf_model_add_node(model, nf_model_name(model, nf_span_words(line)), reader->object);
    else if (nf_span_is(keyword, "o"))
        reader->node = reader->object =
            nf_model_add_node(model, nf_model_name(model, nf_span_words(line)), NF_NONE);
}

/// OBJ has no end mark, and many whole files lack the last line break. But few do both that and
/// leave vertices unused, which is what a cut does.
static bool check_unfinished_line(const obj_reader *reader, nf_error *error)
{
    const nf_obj *obj = &reader->obj;
    bool *used = nf_arena_zeros(reader->model->scratch, obj->vertices.count, sizeof *used);
    if (!used)
        return false;
    for (size_t i = 0; i < obj->corners.count; i++)
        used[NF_ITEM(obj->corners, nf_obj_corner, i)->vertex] = true;
    for (size_t i = 0; i < reader->loose.count; i++)
        used[*NF_ITEM(reader->loose, uint32_t, i)] = true;
    for (size_t i = 0; i < obj->vertices.count; i++)
        if (!used[i])
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "line %zu: the file seems cut off, as it stops within a line and no "
                           "face uses vertex %zu; copy or export it again, or if it is "
                           "whole, end it with a line break",
                           reader->text.number, i + 1);
    return true;
}

static bool read_statements(obj_reader *reader, nf_error *error)
{
    nf_text *text = &reader->text;
    nf_obj *obj = &reader->obj;
    bool unfinished = false;
    for (nf_span word; word = nf_text_next_line(text), nf_span_length(word) > 0;) {
        bool is_face = nf_span_is(word, "f"), is_vertex = nf_span_is(word, "v");
        bool is_element = is_face || nf_span_is(word, "l") || nf_span_is(word, "p");
        if (!is_vertex && !is_element)
            read_other(reader, word);
        else if (!(is_vertex ? read_vertex(reader, error) : read_element(reader, is_face, error)))
            return false;
        if (obj->vertices.failed)
            return false;
        unfinished = nf_text_is_unfinished(text);
    }
    NF_PUSH(&obj->runs,
            &(nf_obj_run){.first_face = obj->faces.count, .first_corner = obj->corners.count});
    reader->model->failed |= obj->uvs.failed || obj->faces.failed || obj->runs.failed ||
                             reader->loose.failed || reader->libraries.failed;
    if (!nf_model_check(reader->model))
        return false;
    if (obj->faces.count == 0)
        return nf_fail_without_triangles(error);
    if (reader->highest_index > obj->vertices.count)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "line %zu: uses vertex %" PRIu64 ", but there are only %zu vertices; "
                       "mend the line or export the file again",
                       reader->highest_index_line, reader->highest_index, obj->vertices.count);
    if (obj->corners.count > 3 * (size_t)NF_MAX_TRIANGLES)
        return NF_FAIL(error, NF_ERROR_LIMIT, "it has over %d triangles; simplify or split it",
                       NF_MAX_TRIANGLES);
    return nf_polygon_check(obj->most_corners, error) &&
           (!unfinished || check_unfinished_line(reader, error));
}

/// Only a textured file can have cut-outs, so only that one misses a library.
static bool read_libraries(const obj_reader *reader)
{
    nf_model *model = reader->model;
    if (reader->obj.uvs.count == 0 || model->materials.count == 1 ||
        model->options->asset.cutouts == NF_CUTOUTS_OFF)
        return true;
    return nf_mtl_read(model, reader->libraries.items, reader->libraries.count,
                       reader->material_numbers);
}

bool nf_obj_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_arena *scratch = model->scratch;
    obj_reader reader = {.obj = {NF_LIST(nf_point, scratch), NF_LIST(nf_span, scratch),
                                 NF_LIST(nf_obj_corner, scratch), NF_LIST(uint32_t, scratch),
                                 NF_LIST(nf_obj_run, scratch), 0},
                         .model = model,
                         .loose = NF_LIST(uint32_t, scratch),
                         .libraries = NF_LIST(nf_span, scratch),
                         .material_numbers = json_object()};
    reader.node = reader.object = nf_model_add_node(model, "", NF_NONE);
    use_material(&reader, nf_span_of(""));
    bool done = nf_text_start(&reader.text, &file->contents, error) &&
                read_statements(&reader, error) && read_libraries(&reader) &&
                nf_obj_add_meshes(&reader.obj, model) && nf_model_choose_animations(model, error);
    json_decref(reader.material_numbers);
    return done;
}
