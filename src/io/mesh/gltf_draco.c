// Draco, through Assimp. The compressed primitives are restated as a GLB file of their own, in
// which each attribute but the position is a set of colours: those alone it hands back unchanged.
#include "io/mesh/assimp.h"
#include "io/mesh/gltf.h"

#include <stdio.h>

#define DRACO "KHR_draco_mesh_compression"

enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, FLOAT = 5126 };

/// The document's accessors that one compressed primitive fills.
typedef struct packed_primitive {
    size_t indices, positions;
    size_t colours[AI_MAX_NUMBER_OF_COLOR_SETS];
    unsigned colour_count;
} packed_primitive;

typedef struct restating {
    const nf_gltf *gltf;
    json_t *primitives, *accessors, *views;
    nf_buffer binary;
    nf_list packed;
} restating;

/// Adds a copy of an accessor, without its data, under `name`. Returns the original's index.
static size_t copy_accessor(restating *self, const json_t *owner, const char *key, json_t *copies,
                            const char *name)
{
    const json_t *source = nf_gltf_item(self->gltf, "accessors", owner, key);
    json_t *copy = json_pack(
        "{s:O, s:O, s:O}", "componentType", json_object_get(source, "componentType"), "count",
        json_object_get(source, "count"), "type", json_object_get(source, "type"));
    json_int_t index = (json_int_t)json_array_size(self->accessors);
    if (json_array_append_new(self->accessors, copy) != 0 ||
        json_object_set_new(copies, name, json_integer(index)) != 0)
        return SIZE_MAX;
    return nf_gltf_index(owner, key);
}

static bool is_needed(const char *attribute)
{
    nf_span name = nf_span_of(attribute);
    return nf_span_skip(&name, "TEXCOORD_") || nf_span_skip(&name, "JOINTS_") ||
           nf_span_skip(&name, "WEIGHTS_") || strcmp(attribute, "COLOR_0") == 0;
}

static bool copy_attributes(restating *self, const json_t *primitive, json_t *attributes,
                            json_t *streams, packed_primitive *packed)
{
    const json_t *given = json_object_get(primitive, "attributes");
    const char *key;
    json_t *stream;
    json_object_foreach(json_object_get(nf_gltf_extension(primitive, DRACO), "attributes"), key,
                        stream)
    {
        char name[32] = "POSITION";
        size_t *index = &packed->positions;
        if (strcmp(key, name) != 0) {
            if (!is_needed(key) || !json_object_get(given, key) ||
                packed->colour_count == AI_MAX_NUMBER_OF_COLOR_SETS)
                continue;
            snprintf(name, sizeof name, "COLOR_%u", packed->colour_count);
            index = &packed->colours[packed->colour_count++];
        }
        *index = copy_accessor(self, given, key, attributes, name);
        if (*index == SIZE_MAX || json_object_set(streams, name, stream) != 0)
            return false;
    }
    return nf_gltf_index(nf_gltf_item(self->gltf, "accessors", given, "POSITION"),
                         "componentType") == FLOAT &&
           packed->positions != SIZE_MAX;
}

/// Assimp loses 32-bit indices, so the accessor that was copied last asks for 16.
static bool narrow_indices(const restating *self, const packed_primitive *packed)
{
    const json_t *positions =
        json_array_get(nf_gltf_array(self->gltf, "accessors"), packed->positions);
    if (nf_gltf_index(positions, "count") > UINT16_MAX + 1)
        return NF_FAIL(self->gltf->error, NF_ERROR_LIMIT,
                       "a Draco mesh has over 65,536 vertices, which Assimp cannot decode; "
                       "export the file without Draco");
    json_t *indices = json_array_get(self->accessors, json_array_size(self->accessors) - 1);
    json_object_set_new(indices, "componentType", json_integer(UNSIGNED_SHORT));
    return true;
}

static bool restate_primitive(restating *self, const json_t *primitive)
{
    nf_span bytes;
    if (!nf_gltf_view(self->gltf, nf_gltf_extension(primitive, DRACO), &bytes))
        return false;
    json_int_t view = (json_int_t)json_array_size(self->views);
    json_t *attributes = json_object(), *streams = json_object();
    json_t *copy = json_pack("{s:o, s:{s:{s:I, s:o}}}", "attributes", attributes, "extensions",
                             DRACO, "bufferView", view, "attributes", streams);
    packed_primitive packed = {.positions = SIZE_MAX};
    bool done =
        json_array_append_new(self->primitives, copy) == 0 &&
        json_array_append_new(self->views, json_pack("{s:i, s:I, s:I}", "buffer", 0, "byteOffset",
                                                     (json_int_t)self->binary.size, "byteLength",
                                                     (json_int_t)nf_span_length(bytes))) == 0 &&
        copy_attributes(self, primitive, attributes, streams, &packed) &&
        (packed.indices = copy_accessor(self, primitive, "indices", copy, "indices")) != SIZE_MAX;
    nf_buffer_add(&self->binary, bytes.start, nf_span_length(bytes));
    NF_PUSH(&self->packed, &packed);
    return done ? narrow_indices(self, &packed)
                : nf_gltf_damaged(self->gltf, "a Draco mesh lacks indices, or positions as floats");
}

static int add_text(const char *text, size_t size, void *buffer)
{
    nf_buffer_add(buffer, text, size);
    return 0;
}

static const struct aiScene *import(restating *self, nf_assimp *library)
{
    nf_error *error = self->gltf->error;
    json_t *document = json_pack(
        "{s:{s:s}, s:[s], s:i, s:[{s:[i]}], s:[{s:i}], s:[{s:O}], s:O, s:O, s:[{s:I}]}", "asset",
        "version", "2.0", "extensionsUsed", DRACO, "scene", 0, "scenes", "nodes", 0, "nodes",
        "mesh", 0, "meshes", "primitives", self->primitives, "accessors", self->accessors,
        "bufferViews", self->views, "buffers", "byteLength", (json_int_t)self->binary.size);
    nf_buffer file = {.allocator = self->binary.allocator};
    struct {
        char magic[4];
        uint32_t version, length, text_length;
        char text_type[4];
    } header = {{'g', 'l', 'T', 'F'}, 2, 0, 0, {'J', 'S', 'O', 'N'}};
    nf_buffer_add(&file, &header, sizeof header);
    file.failed |=
        json_dump_callback(document, add_text, &file, JSON_COMPACT) != 0 || self->binary.failed;
    json_decref(document);
    nf_buffer_add(&file, "   ", (4 - file.size % 4) % 4);
    header.text_length = (uint32_t)(file.size - sizeof header);
    nf_buffer_add(&file, &(uint32_t){(uint32_t)self->binary.size}, sizeof(uint32_t));
    nf_buffer_add(&file, "BIN", 4);
    if (self->binary.size > 0)
        nf_buffer_add(&file, self->binary.data, self->binary.size);
    header.length = (uint32_t)file.size;
    const struct aiScene *scene = NULL;
    if (nf_buffer_check(&file, error)) {
        memcpy(file.data, &header, sizeof header);
        scene = nf_assimp_import(library, &file, "nearfield.glb", error);
    }
    nf_buffer_free(&file);
    return scene;
}

/// Gives an accessor room for `count` items, and returns it. NULL on failure.
static double *fill(const nf_gltf *gltf, size_t index, size_t count, size_t width)
{
    double *values = nf_arena_take(gltf->model->store, count * width, sizeof *values);
    gltf->accessors[index] = (nf_accessor){values, count, width};
    return values;
}

static bool take_colours(const nf_gltf *gltf, size_t index, const struct aiColor4D *colours,
                         size_t count)
{
    const json_t *source = json_array_get(nf_gltf_array(gltf, "accessors"), index);
    size_t width = nf_gltf_width(source), type = nf_gltf_index(source, "componentType");
    if (!colours || width > 4)
        return nf_gltf_damaged(gltf, "a Draco attribute cannot be read");
    // Assimp normalises all integers.
    bool is_whole = type != FLOAT && !json_is_true(json_object_get(source, "normalized"));
    double top = type == UNSIGNED_BYTE ? UINT8_MAX : UINT16_MAX;
    double *values = fill(gltf, index, count, width);
    for (size_t i = 0; values && i < count; i++) {
        const double item[4] = {colours[i].r, colours[i].g, colours[i].b, colours[i].a};
        for (size_t k = 0; k < width; k++)
            values[i * width + k] = is_whole ? round(item[k] * top) : item[k];
    }
    return values;
}

static bool take_mesh(const nf_gltf *gltf, const packed_primitive *packed,
                      const struct aiMesh *mesh)
{
    double *positions = fill(gltf, packed->positions, mesh->mNumVertices, 3);
    double *indices = fill(gltf, packed->indices, 3 * (size_t)mesh->mNumFaces, 1);
    if (!positions || !indices)
        return false;
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D point = mesh->mVertices[i];
        memcpy(positions + 3 * i, (double[]){point.x, point.y, point.z}, sizeof(double[3]));
    }
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        for (size_t corner = 0; corner < 3; corner++)
            indices[3 * i + corner] = mesh->mFaces[i].mIndices[corner];
    for (unsigned i = 0; i < packed->colour_count; i++)
        if (!take_colours(gltf, packed->colours[i], mesh->mColors[i], mesh->mNumVertices))
            return false;
    return true;
}

static bool decode(restating *self)
{
    const json_t *meshes = nf_gltf_array(self->gltf, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            if (nf_gltf_extension(json_array_get(primitives, k), DRACO) &&
                !restate_primitive(self, json_array_get(primitives, k)))
                return false;
    }
    if (self->packed.failed || self->packed.count == 0)
        return !self->packed.failed;
    nf_assimp library;
    const struct aiScene *scene = import(self, &library);
    if (!scene)
        return false;
    bool done = true;
    for (size_t i = 0; done && i < self->packed.count; i++)
        done = take_mesh(self->gltf, NF_ITEM(self->packed, packed_primitive, i), scene->mMeshes[i]);
    library.aiReleaseImport(scene);
    return done;
}

bool nf_gltf_decode_draco(const nf_gltf *gltf)
{
    restating self = {gltf,
                      json_array(),
                      json_array(),
                      json_array(),
                      {.allocator = &gltf->model->store->allocator},
                      NF_LIST(packed_primitive, gltf->model->scratch)};
    bool done = decode(&self);
    json_decref(self.primitives);
    json_decref(self.accessors);
    json_decref(self.views);
    nf_buffer_free(&self.binary);
    return done;
}
