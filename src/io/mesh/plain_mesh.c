// Files that hold one mesh, with no names or materials.
#include "io/mesh/mesh_file.h"

bool nf_take_plain_mesh(nf_model *model, nf_model_mesh mesh, nf_error *error)
{
    if (mesh.triangle_count == 0)
        return nf_fail_without_triangles(error);
    nf_material material = nf_plain_material("");
    NF_PUSH(&model->materials, &material);
    mesh.name = "";
    nf_instance instance = {.node = nf_model_add_node(model, "", NF_NONE),
                            .mesh = nf_model_add_mesh(model, &mesh)};
    NF_PUSH(&model->instances, &instance);
    return nf_model_check(model) && nf_model_choose_animations(model, error);
}
