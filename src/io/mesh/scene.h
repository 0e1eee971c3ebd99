// The steps that turn an Assimp scene into a model. Only FBX has more than one plain mesh.
#ifndef NF_IO_SCENE_H
#define NF_IO_SCENE_H

#include "io/mesh/assimp.h"
#include "io/mesh/model.h"

/// Assimp gives each pivot and the like of an FBX node a node of its own, above that one. Its name
/// is that node's, this, and what it stands for.
#define NF_PIVOT_MARK "_$AssimpFbx$_"

typedef struct nf_scene {
    nf_assimp library;
    const struct aiScene *source;
    nf_model *model;
    nf_list nodes;        ///< For each of the model's nodes, a pointer to Assimp's.
    json_t *node_numbers; ///< By Assimp's name.
} nf_scene;

nf_transform nf_scene_transform(const struct aiMatrix4x4 *matrix);

/// Adds one for each of the scene's.
void nf_scene_add_materials(const nf_scene *scene);

/// These two need the nodes and instances.
bool nf_scene_add_skins(const nf_scene *scene);
bool nf_scene_add_animations(const nf_scene *scene, nf_error *error);

#endif
