// A glTF file's container and nodes.
#include "io/mesh/gltf.h"

#include "io/mesh/mesh_file.h"

enum { GLB_HEADER_BYTES = 12, GLB_LENGTH_OFFSET = 8, CHUNK_HEADER_BYTES = 8 };
enum { MAX_COPIES = 4000000 };

/// A node with a skin, and the instances that it made.
typedef struct skinned_node {
    const json_t *node;
    size_t first, end;
} skinned_node;

typedef struct walker {
    const nf_gltf *gltf;
    bool takes_meshes;
    nf_list skinned;
    size_t copies; ///< Nodes that were made for EXT_mesh_gpu_instancing.
} walker;

nf_transform nf_gltf_transform(const double columns[16])
{
    nf_transform result;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            result.rows[row][column] = columns[4 * column + row];
    return result;
}

static bool take_chunk(nf_span *rest, nf_span *chunk)
{
    size_t size = nf_span_length(*rest);
    if (size < CHUNK_HEADER_BYTES ||
        size - CHUNK_HEADER_BYTES < nf_read_unsigned(rest->start, 4, false))
        return false;
    chunk->start = rest->start + CHUNK_HEADER_BYTES;
    rest->start = chunk->end = chunk->start + nf_read_unsigned(rest->start, 4, false);
    return true;
}

/// Narrows a GLB file to its JSON chunk, and finds its binary one.
static bool split_chunks(nf_span *contents, nf_span *binary, nf_error *error)
{
    nf_span rest = *contents;
    size_t size = nf_span_length(rest);
    if (size < 4 || memcmp(rest.start, "glTF", 4) != 0)
        return true;
    bool whole = size >= GLB_HEADER_BYTES &&
                 size >= nf_read_unsigned(rest.start + GLB_LENGTH_OFFSET, 4, false);
    rest.start += whole ? GLB_HEADER_BYTES : 0;
    if (!whole || !take_chunk(&rest, contents))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is cut off: it is shorter than its header says; "
                       "copy or export it again");
    take_chunk(&rest, binary);
    return true;
}

static bool check_header(const nf_gltf *gltf)
{
    if (*nf_gltf_text(nf_gltf_array(gltf, "asset"), "version") != '2')
        return NF_FAIL(gltf->error, NF_ERROR_INPUT, "the file is not glTF 2; export it as that");
    const json_t *required = nf_gltf_array(gltf, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && strstr(name, "_meshopt_compression"))
            return NF_FAIL(gltf->error, NF_ERROR_INPUT,
                           "meshopt compression is not supported; export the file without it");
    }
    return true;
}

/// An item for each in one of the document's arrays, with every byte set to `fill`.
static void *make_table(const nf_gltf *gltf, const char *array, size_t size, int fill)
{
    size_t count = json_array_size(nf_gltf_array(gltf, array));
    void *table = nf_arena_take(gltf->model->scratch, count, size);
    return table ? memset(table, fill, count * size) : NULL;
}

static void place_node(const json_t *source, nf_model_node *node)
{
    nf_gltf_numbers(source, "translation", node->rest.parts[NF_TRANSLATION], 3);
    nf_gltf_numbers(source, "rotation", node->rest.parts[NF_ROTATION], 4);
    nf_gltf_numbers(source, "scale", node->rest.parts[NF_SCALE], 3);
    double matrix[16];
    node->local = nf_gltf_numbers(source, "matrix", matrix, 16) ? nf_gltf_transform(matrix)
                                                                : nf_transform_of(&node->rest);
}

/// The accessors of EXT_mesh_gpu_instancing, by property. Those left out have no values.
static bool read_copies(const nf_gltf *gltf, const json_t *attributes, nf_accessor parts[3],
                        size_t *count)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    *count = SIZE_MAX;
    for (int i = NF_TRANSLATION; i <= NF_SCALE; i++) {
        parts[i] = (nf_accessor){0};
        if (!json_object_get(attributes, names[i]))
            continue;
        if (!nf_gltf_accessor(gltf, attributes, names[i], i == NF_ROTATION ? 4 : 3, &parts[i]))
            return false;
        if (*count != SIZE_MAX && *count != parts[i].count)
            return nf_gltf_damaged(gltf, "the attributes of a node's instances differ in length");
        *count = parts[i].count;
    }
    *count = *count == SIZE_MAX ? 1 : *count;
    return true;
}

/// Each copy that EXT_mesh_gpu_instancing makes of a node's mesh becomes a child of that node.
static bool add_meshes(walker *self, const json_t *source, uint32_t node)
{
    const nf_gltf *gltf = self->gltf;
    nf_model *model = gltf->model;
    const json_t *copies = nf_gltf_extension(source, "EXT_mesh_gpu_instancing");
    if (!copies)
        return nf_gltf_add_instances(gltf, source, node);
    nf_accessor parts[3];
    size_t count;
    if (!read_copies(gltf, json_object_get(copies, "attributes"), parts, &count))
        return false;
    if (count > MAX_COPIES - self->copies)
        return NF_FAIL(gltf->error, NF_ERROR_LIMIT, "it has over %d instances; split the scene",
                       MAX_COPIES);
    self->copies += count;
    const char *name = NF_ITEM(model->nodes, nf_model_node, node)->name;
    for (size_t i = 0; i < count; i++) {
        uint32_t copy = nf_model_add_node(model, name, node);
        if (!nf_model_check(model))
            return false;
        nf_model_node *placed = NF_ITEM(model->nodes, nf_model_node, copy);
        for (int part = NF_TRANSLATION; part <= NF_SCALE; part++)
            for (size_t k = 0; parts[part].values && k < parts[part].width; k++)
                placed->rest.parts[part][k] = parts[part].values[i * parts[part].width + k];
        placed->local = nf_transform_of(&placed->rest);
        if (!nf_gltf_add_instances(gltf, source, copy))
            return false;
    }
    return true;
}

static bool add_node(walker *self, size_t index, uint32_t parent, int depth)
{
    const nf_gltf *gltf = self->gltf;
    nf_model *model = gltf->model;
    const json_t *nodes = nf_gltf_array(gltf, "nodes"), *source = json_array_get(nodes, index);
    if (!source)
        return nf_gltf_damaged(gltf, "it uses a node that is not there");
    if (depth == NF_MAX_NODE_DEPTH ||
        model->nodes.count - self->copies > json_array_size(nodes) + NF_MAX_REPEATED_NODES)
        return nf_fail_as_tangled(gltf->error);
    const char *name = nf_gltf_text(source, "name");
    if (!*name)
        name = nf_gltf_text(nf_gltf_item(gltf, "meshes", source, "mesh"), "name");
    uint32_t node = nf_model_add_node(
        model, self->takes_meshes ? nf_model_name(model, nf_span_of(name)) : "", parent);
    if (!nf_model_check(model))
        return false;
    if (gltf->nodes[index] == NF_NONE)
        gltf->nodes[index] = node;
    place_node(source, NF_ITEM(model->nodes, nf_model_node, node));

    size_t first = model->instances.count;
    if (self->takes_meshes && !add_meshes(self, source, node))
        return false;
    if (json_object_get(source, "skin") && model->instances.count > first)
        NF_PUSH(&self->skinned, &(skinned_node){source, first, model->instances.count});
    const json_t *children = json_object_get(source, "children");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (!add_node(self, (size_t)json_integer_value(json_array_get(children, i)), node,
                      depth + 1))
            return false;
    return true;
}

/// Some exporters leave a skeleton out of the scene.
static bool add_other_roots(walker *self)
{
    const json_t *nodes = nf_gltf_array(self->gltf, "nodes");
    bool *is_child = make_table(self->gltf, "nodes", sizeof *is_child, false);
    if (!is_child)
        return false;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            size_t child = (size_t)json_integer_value(json_array_get(children, k));
            if (child < json_array_size(nodes))
                is_child[child] = true;
        }
    }
    self->takes_meshes = false;
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (!is_child[i] && self->gltf->nodes[i] == NF_NONE && !add_node(self, i, NF_NONE, 0))
            return false;
    return true;
}

static bool add_scene(const nf_gltf *gltf)
{
    walker self = {gltf, true, NF_LIST(skinned_node, gltf->model->scratch), 0};
    size_t chosen = (size_t)json_integer_value(nf_gltf_array(gltf, "scene"));
    const json_t *roots =
        json_object_get(json_array_get(nf_gltf_array(gltf, "scenes"), chosen), "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++)
        if (!add_node(&self, (size_t)json_integer_value(json_array_get(roots, i)), NF_NONE, 0))
            return false;
    if (self.skinned.failed || (self.skinned.count > 0 && !add_other_roots(&self)))
        return false;
    for (size_t i = 0; i < self.skinned.count; i++) {
        const skinned_node *skinned = NF_ITEM(self.skinned, skinned_node, i);
        if (!nf_gltf_add_skin(gltf, skinned->node, skinned->first, skinned->end))
            return false;
    }
    return true;
}

static bool read_document(nf_gltf *gltf)
{
    gltf->buffers = make_table(gltf, "buffers", sizeof *gltf->buffers, 0);
    gltf->accessors = make_table(gltf, "accessors", sizeof *gltf->accessors, 0);
    gltf->skins = make_table(gltf, "skins", sizeof(const nf_joint *), 0);
    gltf->meshes = make_table(gltf, "meshes", sizeof *gltf->meshes, 0xFF);
    gltf->nodes = make_table(gltf, "nodes", sizeof *gltf->nodes, 0xFF);
    return gltf->buffers && gltf->accessors && gltf->skins && gltf->meshes && gltf->nodes &&
           check_header(gltf) && nf_gltf_check_accessors(gltf) && nf_gltf_decode_draco(gltf) &&
           nf_gltf_add_materials(gltf) && add_scene(gltf) && nf_gltf_add_animations(gltf);
}

/// glTF allows an integer to be spelled 2.0 or 2e0. Returns a new reference to what `value` should
/// be, having mended all within it, or NULL if memory runs out.
static json_t *with_integers(json_t *value)
{
    double number = json_real_value(value);
    if (json_is_real(value) && number == floor(number) && !signbit(number) && number < 0x1p53)
        return json_integer((json_int_t)number);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_array_set_new(value, i, with_integers(json_array_get(value, i))) != 0)
            return NULL;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (json_object_iter_set_new(value, at, with_integers(json_object_iter_value(at))) != 0)
            return NULL;
    return json_incref(value);
}

bool nf_gltf_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_gltf gltf = {.model = model, .error = error};
    nf_text text;
    if (!nf_text_start(&text, &file->contents, error) ||
        !split_chunks(&text.rest, &gltf.binary, error))
        return false;
    json_error_t cause;
    json_t *document = json_loadb(text.rest.start, nf_span_length(text.rest),
                                  JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &cause);
    if (!document)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "line %d: the JSON is cut off or damaged (%s); copy or export it again",
                       cause.line, cause.text);
    json_t *mended = with_integers(document);
    gltf.document = mended;
    model->space = NF_SPACE_Y_UP;
    bool done = mended ? read_document(&gltf) : NF_FAIL(error, NF_ERROR_MEMORY, "out of memory");
    json_decref(mended);
    json_decref(document);
    return done;
}
