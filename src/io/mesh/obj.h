// A Wavefront OBJ file's statements, as obj.c reads them and obj_model.c makes meshes of them.
#ifndef NF_IO_OBJ_H
#define NF_IO_OBJ_H

#include "io/mesh/model.h"

/// Indices from 0. `uv` may be out of range, which stands for none.
typedef struct nf_obj_corner {
    uint32_t vertex, uv;
} nf_obj_corner;

/// Faces in a row that have the same node and material. It ends where the next one starts.
typedef struct nf_obj_run {
    uint32_t node, material;
    size_t first_face, first_corner;
} nf_obj_run;

typedef struct nf_obj {
    nf_list vertices; ///< Of nf_point.
    nf_list uvs;      ///< Of nf_span: the text, as few files need it read.
    nf_list corners;
    nf_list faces; ///< Of uint32_t: how many corners each has, which is 3 or more.
    nf_list runs;  ///< The last only marks the end.
    uint32_t most_corners;
} nf_obj;

/// Adds a mesh and an instance for each run.
bool nf_obj_add_meshes(const nf_obj *obj, nf_model *model);

#endif
