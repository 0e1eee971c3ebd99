// What every mesh reader fills in: nodes, meshes, materials and the animation that plays.
#ifndef NF_IO_MODEL_H
#define NF_IO_MODEL_H

#include "base/list.h"
#include "io/mesh/transform.h"
#include "io/text.h"

#include <jansson.h>
#include <nearfield/asset.h>
#include <nearfield/raster.h>

/// In place of an index.
#define NF_NONE UINT32_MAX

typedef struct nf_model_node {
    const char *name; ///< Empty if it has none.
    uint32_t parent;  ///< An earlier node, or NF_NONE.
    nf_transform local;
    nf_placement rest; ///< What tracks change. If any does, this stands in place of `local`.
} nf_model_node;

typedef struct nf_influence {
    uint32_t vertex, joint;
    float weight;
} nf_influence;

typedef struct nf_model_mesh {
    const char *name;
    uint32_t material;
    size_t vertex_count, triangle_count;
    const double *positions;
    const uint32_t *indices; ///< All within `vertex_count`.
    /// NULL unless the material needs them. `uvs` are in its texture's space, with y down.
    const float *uvs, *alphas;
    const nf_influence *influences;
    size_t influence_count;
    const double **targets; ///< Each morph target's offsets from `positions`, or NULL for none.
    size_t target_count;
} nf_model_mesh;

typedef struct nf_joint {
    uint32_t node;
    nf_transform bind; ///< From the mesh to the joint.
} nf_joint;

/// A mesh at a node. With joints, they place its vertices instead.
typedef struct nf_instance {
    uint32_t node, mesh;
    const nf_joint *joints;
    size_t joint_count;
    const double *weights; ///< One for each of the mesh's targets, or NULL for zeros.
} nf_instance;

typedef struct nf_model_texture {
    const char *name;     ///< For messages; without `bytes`, also the path as the file spells it.
    const char *referrer; ///< The file that gives the path. NULL: the model's own.
    nf_span bytes;        ///< Of an embedded image. Valid until the textures are read.
    nf_channel channel;
    bool is_used, is_missing;
    uint8_t *alpha; ///< From the host's allocator. NULL if it is opaque all over.
    int size[2];
} nf_model_texture;

typedef struct nf_material {
    const char *name;
    nf_cutout_material cutout; ///< Its texels are filled in when the textures are read.
    uint32_t texture;          ///< Or NF_NONE.
    bool is_blended;           ///< Its cutoff is our choice, not the artist's.
    unsigned uv_set;
    double uv_map[2][3]; ///< From the file's coordinates to the texture's.
} nf_material;

typedef enum nf_property { NF_TRANSLATION, NF_ROTATION, NF_SCALE, NF_WEIGHTS } nf_property;
typedef enum nf_interpolation { NF_LINEAR, NF_STEP, NF_CUBIC } nf_interpolation;

typedef struct nf_track {
    uint32_t node;
    nf_property property;
    nf_interpolation interpolation;
    size_t first, width; ///< The weights that it sets. For other properties, 0 and all.
    size_t key_count;    ///< 1 or more.
    const double *times; ///< In seconds, rising.
    /// `width` for each key. For NF_CUBIC, thrice that: slope in, value, slope out.
    const double *values;
} nf_track;

/// Lists and all that they point to live in `store`. Readers check them once, at the end.
typedef struct nf_model {
    const char *path;
    const nf_load_options *options; ///< These three are valid while it is being read.
    nf_arena *scratch;
    nf_arena *store;
    nf_list nodes, meshes, instances, materials, textures, animations, tracks, missing;
    json_t *texture_numbers;
    nf_space space;
    bool failed; ///< Memory ran out outside the lists.
} nf_model;

#define NF_ITEM(list, type, index) (&((type *)(list).items)[index])

nf_model nf_model_start(const char *path, const nf_load_options *options, nf_arena *store,
                        nf_arena *scratch);

/// Fails if anything that was added to the model was lost.
bool nf_model_check(const nf_model *model);

/// A copy that lasts as long as the model. If memory runs out, an empty name.
const char *nf_model_name(nf_model *model, nf_span name);

/// These return the new item's index.
uint32_t nf_model_add_node(nf_model *model, const char *name, uint32_t parent);
uint32_t nf_model_add_mesh(nf_model *model, const nf_model_mesh *mesh);

/// An opaque material, for texture coordinates whose v runs up, as in all formats but glTF.
nf_material nf_plain_material(const char *name);

/// Gives a plain material an opacity map. `colour_map` is the name of its colour map, or NULL.
void nf_material_mask(nf_model *model, nf_material *material, nf_model_texture texture,
                      const char *colour_map);

/// Repeats and then moves a plain material's texture.
void nf_material_tile(nf_material *material, const double repeats[2], const double offset[2]);

/// Adds a texture, unless one has this name and channel. Returns its index, or NF_NONE on failure.
uint32_t nf_model_add_texture(nf_model *model, nf_model_texture texture);

/// For a mesh that lacks the texture coordinates to say where its holes are: an opaque material of
/// the same name. Returns its index.
uint32_t nf_model_add_opaque_twin(nf_model *model, uint32_t material);

/// Tells the caller of a file that the model needs.
void nf_model_announce(const nf_model *model, const char *path);

/// Notes a file that could not be read, and the cause in an error's message.
void nf_model_add_missing(nf_model *model, const char *name, const char *message);

/// Whether a mesh with this material needs its texture coordinates or vertex alphas.
bool nf_model_cuts(const nf_model *model, uint32_t material);

void nf_material_map(const nf_material *material, double u, double v, float mapped[2]);

/// Adds an animation. `name` may be empty.
void nf_model_add_animation(nf_model *model, nf_span name, double duration);

/// Once all animations are added, marks those that the options ask for.
bool nf_model_choose_animations(nf_model *model, nf_error *error);

/// Removes the instances that the options or their names leave out, and fills in the lists of
/// names in `info`.
bool nf_model_select(nf_model *model, nf_asset_info *info, nf_error *error);

/// Reads the textures that instances use, and completes their materials. One that cannot be read
/// is added to `missing`.
bool nf_model_read_textures(nf_model *model, nf_error *error);

/// Whether it has tracks, and each is back at its first value at `time`.
bool nf_model_returns(const nf_model *model, double time);

/// A model's nodes at one time.
typedef struct nf_pose nf_pose;

/// It lives in `store`, which takes any error. NULL on failure.
const nf_pose *nf_pose_nodes(const nf_model *model, double time, nf_arena *store);

/// From a node's space to the model's.
const nf_transform *nf_pose_transform(const nf_pose *pose, uint32_t node);

/// A run of a model's instances.
typedef struct nf_model_part {
    size_t first, count;
    bool is_local; ///< They stay in their nodes' spaces. None may be skinned.
} nf_model_part;

/// Those instances as one mesh. Unless `paint` is NULL, also sets that, but for its materials.
bool nf_pose_part(const nf_pose *pose, nf_model_part part, nf_triangles *triangles,
                  nf_cutout_paint *paint, nf_arena *scratch);

/// The same for all of them, at `time`.
bool nf_model_pose(const nf_model *model, double time, nf_triangles *triangles,
                   nf_cutout_paint *paint, nf_arena *scratch);

#endif
