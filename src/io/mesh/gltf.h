// glTF 2 and GLB. They are read here because Assimp loses or misreads much of what a pose and a
// cut-out need: step and spline keys, integer weights and coordinates, joints without names, and
// texture transforms. It only decodes Draco.
#ifndef NF_IO_GLTF_H
#define NF_IO_GLTF_H

#include "base/error.h"
#include "io/mesh/model.h"

/// An accessor's items as numbers. Normalised integers are scaled.
typedef struct nf_accessor {
    const double *values; ///< NULL until it is read. It lives as long as the model.
    size_t count, width;
} nf_accessor;

/// The meshes that one glTF mesh became, one for each primitive that has triangles.
typedef struct nf_mesh_range {
    uint32_t first, count; ///< `first` is NF_NONE until it is read.
} nf_mesh_range;

/// Each array has an item for each in the document's of that name.
typedef struct nf_gltf {
    nf_model *model;
    nf_error *error;
    const json_t *document;
    nf_span binary; ///< A GLB file's own buffer.
    nf_span *buffers;
    nf_accessor *accessors;
    nf_mesh_range *meshes;
    uint32_t *nodes; ///< The model's node, or NF_NONE.
    const nf_joint **skins;
} nf_gltf;

static inline const json_t *nf_gltf_array(const nf_gltf *gltf, const char *name)
{
    return json_object_get(gltf->document, name);
}

/// The integer under `key`, or else SIZE_MAX, which is in no array.
static inline size_t nf_gltf_index(const json_t *object, const char *key)
{
    const json_t *index = json_object_get(object, key);
    return json_is_integer(index) ? (size_t)json_integer_value(index) : SIZE_MAX;
}

/// The item of a top-level array whose index is under `key`, or NULL.
static inline const json_t *nf_gltf_item(const nf_gltf *gltf, const char *array,
                                         const json_t *object, const char *key)
{
    return json_array_get(nf_gltf_array(gltf, array), nf_gltf_index(object, key));
}

static inline double nf_gltf_number(const json_t *object, const char *key, double fallback)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : fallback;
}

/// Leaves `numbers` as they are unless the array under `key` has `count` items.
static inline bool nf_gltf_numbers(const json_t *object, const char *key, double *numbers,
                                   size_t count)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < count && json_array_size(array) == count; i++)
        numbers[i] = json_number_value(json_array_get(array, i));
    return json_array_size(array) == count;
}

/// The string under `key`, or an empty one.
static inline const char *nf_gltf_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline const json_t *nf_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

/// From a matrix whose columns come one after another.
nf_transform nf_gltf_transform(const double columns[16]);

/// Fails, saying that the file is damaged in this way.
static inline bool nf_gltf_damaged(const nf_gltf *gltf, const char *cause)
{
    return NF_FAIL(gltf->error, NF_ERROR_INPUT, "the file is damaged: %s; export it again", cause);
}

/// The bytes of a "data:" URI, in the model's scratch. For any other URI, `bytes` is left as it is.
bool nf_gltf_inline_data(const nf_gltf *gltf, const char *uri, nf_span *bytes);

/// The bytes of the buffer view that `owner` names.
bool nf_gltf_view(const nf_gltf *gltf, const json_t *owner, nf_span *bytes);

/// How many numbers each of an accessor's items has, or 0.
size_t nf_gltf_width(const json_t *accessor);

/// Reads the accessor whose index is under `key`. Fails unless it is there and, for a `width`
/// other than 0, has items of that width.
bool nf_gltf_accessor(const nf_gltf *gltf, const json_t *owner, const char *key, size_t width,
                      nf_accessor *accessor);

/// Fails if the accessors claim far more numbers than the buffers have bytes.
bool nf_gltf_check_accessors(const nf_gltf *gltf);

/// Fills in the accessors of all Draco primitives.
bool nf_gltf_decode_draco(const nf_gltf *gltf);

/// Adds one for each in the document, and then the default one.
bool nf_gltf_add_materials(const nf_gltf *gltf);

/// Adds an instance of each primitive of the node's mesh, if it has one.
bool nf_gltf_add_instances(const nf_gltf *gltf, const json_t *node, uint32_t added);

/// Gives the skin of `node` to the instances from `first` up to `end`. It needs all the nodes.
bool nf_gltf_add_skin(const nf_gltf *gltf, const json_t *node, size_t first, size_t end);

bool nf_gltf_add_animations(const nf_gltf *gltf);

#endif
