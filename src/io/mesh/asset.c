// A mesh file, from its bytes to a field: read, choose, pose, cut.
#include "io/mesh/asset.h"

#include "base/error.h"
#include "field/field.h"
#include "field/layout.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/names.h"

/// If blending leaves nothing, as of a glass bottle, all that shows at all is surface: a blended
/// material's cutoff is then multiplied by this.
#define FAINT (1.0 / 128)

typedef struct mesh_type {
    const char *extension;
    nf_read_fn *read;
} mesh_type;

static const mesh_type mesh_types[] = {
    {".gltf", nf_gltf_read}, {".glb", nf_gltf_read}, {".obj", nf_obj_read}, {".fbx", nf_fbx_read},
    {".stl", nf_stl_read},   {".ply", nf_ply_read},  {".off", nf_off_read},
};

static const mesh_type *type_of(const char *path)
{
    for (size_t i = 0; i < sizeof mesh_types / sizeof *mesh_types; i++)
        if (nf_path_has_extension(path, mesh_types[i].extension))
            return &mesh_types[i];
    return NULL;
}

bool nf_is_asset_path(const char *path)
{
    return type_of(path) != NULL;
}

bool nf_fail_without_triangles(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "the file has no triangles (points and lines do not count); "
                   "check that it is whole and was exported with its faces");
}

bool nf_fail_as_tangled(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_LIMIT,
                   "its nodes form a loop, nest over %d deep or are repeated over %d times; "
                   "flatten the scene",
                   NF_MAX_NODE_DEPTH, NF_MAX_REPEATED_NODES);
}

bool nf_asset_paints(const nf_asset *asset, const nf_model_mesh *mesh)
{
    const nf_cutout_material *cutout =
        &NF_ITEM(asset->model.materials, nf_material, mesh->material)->cutout;
    return asset->cutouts != NF_CUTOUTS_OFF && cutout->cutoff > 0 &&
           (cutout->alpha || cutout->cutoff > 1 || mesh->alphas);
}

static bool describe_materials(nf_asset *asset)
{
    const nf_model *model = &asset->model;
    nf_list names = NF_LIST(const char *, &asset->store);
    for (size_t i = 0; i < model->instances.count; i++) {
        const nf_model_mesh *mesh =
            NF_ITEM(model->meshes, nf_model_mesh, NF_ITEM(model->instances, nf_instance, i)->mesh);
        if (nf_asset_paints(asset, mesh))
            NF_PUSH(&names, &NF_ITEM(model->materials, nf_material, mesh->material)->name);
    }
    asset->is_painted = names.count > 0;
    asset->info.cutout_materials = nf_names_of(&names);
    asset->info.missing = model->missing.items;
    asset->info.missing_count = model->missing.count;
    return !names.failed;
}

static void describe_motion(nf_asset *asset)
{
    nf_asset_info *info = &asset->info;
    info->animations = asset->model.animations.items;
    info->animation_count = asset->model.animations.count;
    for (size_t i = 0; i < info->animation_count; i++)
        if (info->animations[i].plays)
            info->duration = nf_max(info->duration, info->animations[i].duration);
    info->loops = nf_model_returns(&asset->model, info->duration);
}

static bool read_asset(nf_asset *asset, const char *path, const nf_load_options *options,
                       nf_error *error)
{
    const mesh_type *type = type_of(path);
    if (!type)
        return NF_FAIL(error, NF_ERROR_INPUT, "not a mesh; use " NF_MESH_EXTENSIONS);
    const nf_allocator *allocator = &options->host.allocator;
    nf_arena scratch = {.allocator = *allocator, .error = error};
    nf_mesh_file file = {.contents.allocator = allocator, .restated.allocator = allocator};
    nf_model *model = &asset->model;
    *model = nf_model_start(path, options, &asset->store, &scratch);
    model->path = nf_model_name(model, nf_span_of(path));
    bool done = nf_model_check(model) && nf_buffer_load(&file.contents, path, error) &&
                type->read(&file, model, error) && nf_model_check(model) &&
                nf_host_continues(&options->host, error) &&
                nf_model_select(model, &asset->info, error) &&
                nf_model_read_textures(model, error) && describe_materials(asset);
    if (done)
        describe_motion(asset);
    json_decref(model->texture_numbers);
    nf_buffer_free(&file.contents);
    nf_buffer_free(&file.restated);
    nf_arena_clear(&scratch);
    return done;
}

nf_asset *nf_asset_open(const char *path, const nf_load_options *options, nf_error *error)
{
    nf_load_options chosen = options ? *options : nf_load_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    nf_asset *asset = nf_arena_take(&store, 1, sizeof *asset);
    if (asset) {
        *asset = (nf_asset){.store = store,
                            .mesh = nf_mesh_defaults(),
                            .grid = chosen.asset.grid ? *chosen.asset.grid : nf_bake_defaults(),
                            .cutouts = chosen.asset.cutouts};
        asset->mesh.sign = chosen.sign;
        asset->mesh.thickness = chosen.thickness;
        asset->mesh.host = chosen.host;
    }
    if (asset && read_asset(asset, path, &chosen, error))
        return asset;
    nf_asset_free(asset);
    nf_error_locate(error, path);
    return NULL;
}

void nf_asset_free(nf_asset *asset)
{
    if (!asset)
        return;
    nf_arena store = asset->store;
    for (size_t i = 0; i < asset->model.textures.count; i++)
        nf_release(&store.allocator, NF_ITEM(asset->model.textures, nf_model_texture, i)->alpha);
    nf_arena_clear(&store);
}

const nf_asset_info *nf_asset_describe(const nf_asset *asset)
{
    return &asset->info;
}

nf_box nf_triangles_bounds(nf_triangles triangles)
{
    nf_box bounds = NF_EMPTY_BOX;
    for (size_t i = 0; i < 3 * triangles.count; i++)
        nf_box_include(&bounds, nf_points_get(triangles.vertices, triangles.indices[i]));
    return bounds;
}

/// The finest side of a cell of the grid to be baked, or 0 if there is no such grid.
static double expected_voxel(const nf_asset *asset, nf_triangles triangles)
{
    static const nf_field_methods no_methods = {0};
    nf_field stand_in = {
        .methods = &no_methods, .dimension = 3, .bounds = nf_triangles_bounds(triangles)};
    nf_layout layout;
    if (!isfinite(nf_box_radius(&stand_in.bounds)) || !nf_bake_check(&asset->grid, NULL) ||
        !nf_choose_layout(&stand_in, &asset->grid, &layout, NULL))
        return 0;
    return nf_min(nf_layout_spacing(&layout, 0),
                  nf_min(nf_layout_spacing(&layout, 1), nf_layout_spacing(&layout, 2)));
}

static nf_cutout *cut(const nf_asset *asset, nf_triangles triangles, nf_cutout_paint paint,
                      nf_arena *scratch)
{
    const nf_material *materials = asset->model.materials.items;
    paint.material_count = asset->model.materials.count;
    nf_cutout_material *cutouts = nf_arena_take(scratch, paint.material_count, sizeof *cutouts);
    if (!cutouts)
        return NULL;
    paint.materials = cutouts;
    nf_cutout_options options = {expected_voxel(asset, triangles),
                                 asset->cutouts == NF_CUTOUTS_EXACT, asset->mesh.host};
    for (int attempt = 0; attempt < 2; attempt++) {
        for (size_t i = 0; i < paint.material_count; i++) {
            cutouts[i] = materials[i].cutout;
            cutouts[i].cutoff *= attempt > 0 && materials[i].is_blended ? FAINT : 1;
        }
        nf_cutout *cutout = nf_cutout_create(triangles, &paint, &options, scratch->error);
        if (!cutout || nf_cutout_triangles(cutout).count > 0)
            return cutout;
        nf_cutout_free(cutout);
    }
    nf_error_set(scratch->error, NF_ERROR_INPUT,
                 "every face is transparent; mend its materials' alpha, or turn cut-outs off");
    return NULL;
}

nf_field *nf_asset_field(const nf_asset *asset, double time, nf_cutout_info *cutouts,
                         nf_error *error)
{
    nf_arena scratch = {.allocator = asset->store.allocator, .error = error};
    nf_triangles triangles;
    nf_cutout_paint paint;
    nf_cutout *cutout = NULL;
    nf_field *field = NULL;
    if (nf_model_pose(&asset->model, time, &triangles, asset->is_painted ? &paint : NULL,
                      &scratch) &&
        (!asset->is_painted || (cutout = cut(asset, triangles, paint, &scratch))))
        field =
            nf_mesh_create(cutout ? nf_cutout_triangles(cutout) : triangles, &asset->mesh, error);
    if (cutouts)
        *cutouts = cutout ? nf_cutout_describe(cutout) : (nf_cutout_info){0};
    nf_cutout_free(cutout);
    nf_arena_clear(&scratch);
    if (field)
        nf_field_set_space(field, asset->model.space, NULL);
    else
        nf_error_locate(error, asset->model.path);
    return field;
}

bool nf_asset_bounds(const nf_asset *asset, double time, nf_box *bounds, nf_error *error)
{
    nf_arena scratch = {.allocator = asset->store.allocator, .error = error};
    nf_triangles triangles;
    bool done = nf_model_pose(&asset->model, time, &triangles, NULL, &scratch);
    if (done)
        *bounds = nf_triangles_bounds(triangles);
    else
        nf_error_locate(error, asset->model.path);
    nf_arena_clear(&scratch);
    return done;
}
