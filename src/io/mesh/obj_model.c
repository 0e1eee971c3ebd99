// Making a model's meshes from an OBJ file's statements.
#include "io/mesh/obj.h"
#include "io/mesh/polygon.h"

typedef struct obj_builder {
    const nf_obj *obj;
    nf_model *model;
    uint32_t *numbers;  ///< For each of the file's vertices, its number in the last run to use it.
    uint32_t *sources;  ///< For each of this run's vertices, the file's.
    uint32_t *numbered; ///< For each of its corners, its own vertex.
    nf_polygon_corner *polygon;
} obj_builder;

/// Returns false if a corner has no texture coordinates.
static bool map_corners(const obj_builder *self, const nf_obj_run *run, float *uvs)
{
    const nf_material *material = NF_ITEM(self->model->materials, nf_material, run->material);
    for (size_t i = run->first_corner; i < run[1].first_corner; i++, uvs += 2) {
        uint32_t index = NF_ITEM(self->obj->corners, nf_obj_corner, i)->uv;
        if (index >= self->obj->uvs.count)
            return false;
        nf_span text = *NF_ITEM(self->obj->uvs, nf_span, index);
        double u, v;
        if (!nf_span_number(nf_span_word(&text), &u))
            return false;
        nf_material_map(material, u, nf_span_number(nf_span_word(&text), &v) ? v : 0, uvs);
    }
    return true;
}

/// Numbers the run's vertices: one for each corner, if it is textured.
static void number_vertices(const obj_builder *self, const nf_obj_run *run, nf_model_mesh *mesh)
{
    uint32_t count = 0;
    for (size_t i = run->first_corner; i < run[1].first_corner; i++) {
        uint32_t vertex = NF_ITEM(self->obj->corners, nf_obj_corner, i)->vertex;
        uint32_t *number = &self->numbers[vertex];
        if (mesh->uvs || *number >= count || self->sources[*number] != vertex) {
            self->sources[count] = vertex;
            *number = count++;
        }
        self->numbered[i - run->first_corner] = *number;
    }
    mesh->vertex_count = count;
}

static bool paint_run(const obj_builder *self, const nf_obj_run *run, nf_model_mesh *mesh)
{
    nf_model *model = self->model;
    if (!nf_model_cuts(model, run->material))
        return true;
    float *uvs =
        nf_arena_take(model->store, run[1].first_corner - run->first_corner, sizeof(float[2]));
    if (!uvs)
        return false;
    if (map_corners(self, run, uvs))
        mesh->uvs = uvs;
    else
        mesh->material = nf_model_add_opaque_twin(model, run->material);
    return true;
}

static bool add_run(const obj_builder *self, const nf_obj_run *run)
{
    nf_model *model = self->model;
    size_t faces = run[1].first_face - run->first_face;
    nf_model_mesh mesh = {.name = "",
                          .material = run->material,
                          .triangle_count = run[1].first_corner - run->first_corner - 2 * faces};
    if (!paint_run(self, run, &mesh))
        return false;
    number_vertices(self, run, &mesh);
    nf_point *positions = nf_arena_take(model->store, mesh.vertex_count, sizeof *positions);
    uint32_t *indices = nf_arena_take(model->store, 3 * mesh.triangle_count, sizeof *indices);
    if (!positions || !indices)
        return false;
    for (size_t i = 0; i < mesh.vertex_count; i++)
        positions[i] = *NF_ITEM(self->obj->vertices, nf_point, self->sources[i]);
    mesh.positions = (const double *)positions;
    mesh.indices = indices;
    const uint32_t *corners = self->numbered;
    for (size_t face = run->first_face; face < run[1].first_face; face++) {
        uint32_t count = *NF_ITEM(self->obj->faces, uint32_t, face);
        nf_polygon_split(mesh.positions, corners, count, self->polygon, indices);
        corners += count;
        indices += 3 * (size_t)(count - 2);
    }
    NF_PUSH(&model->instances,
            &(nf_instance){.node = run->node, .mesh = nf_model_add_mesh(model, &mesh)});
    return nf_model_check(model);
}

bool nf_obj_add_meshes(const nf_obj *obj, nf_model *model)
{
    nf_arena *scratch = model->scratch;
    obj_builder self = {obj,
                        model,
                        nf_arena_take(scratch, obj->vertices.count, sizeof(uint32_t)),
                        nf_arena_take(scratch, obj->corners.count, sizeof(uint32_t)),
                        nf_arena_take(scratch, obj->corners.count, sizeof(uint32_t)),
                        nf_arena_take(scratch, obj->most_corners, sizeof(nf_polygon_corner))};
    if (!self.numbers || !self.sources || !self.numbered || !self.polygon)
        return false;
    memset(self.numbers, 0xFF, obj->vertices.count * sizeof *self.numbers);
    for (size_t i = 0; i + 1 < obj->runs.count; i++)
        if (!add_run(&self, NF_ITEM(obj->runs, nf_obj_run, i)))
            return false;
    return true;
}
