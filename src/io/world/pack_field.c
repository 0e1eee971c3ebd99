// Packing what is no level: any 3D field as a world of one instance.
#include "base/error.h"
#include "base/platform.h"
#include "io/world/nfw_file.h"

#include <nearfield/bricks.h>
#include <nearfield/pack.h>

static bool check_field(const nf_field *field, const nf_pack_options *options, nf_error *error)
{
    if (nf_field_dimension(field) != 3)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a world is 3D, and this is 2D; give it depth in a formula with op_extrude");
    if (nf_field_world(field) && (options->voxel > 0 || options->budget > 0))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a world keeps its voxels; for others, pack its level again");
    return options->budget == 0 ||
           NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "a budget is shared among a level's meshes; for this, give a voxel size");
}

/// Takes over the field, even on failure.
static nf_field *as_volume(nf_field *field, const nf_pack_options *options, nf_pack_report *report,
                           nf_error *error)
{
    if (nf_bricks_describe(field) && options->voxel == 0)
        return field;
    nf_bake_options bake = nf_bake_defaults();
    bake.voxel = options->voxel;
    bake.keep_thin = options->keep_thin;
    bake.host = options->host;
    nf_field *volume = nf_bake_bricks(field, &bake, error);
    nf_field_free(field);
    report->baked = 1;
    return volume;
}

/// Takes over the field, even on failure.
static nf_world *as_world(nf_field *field, const nf_pack_options *options, nf_pack_report *report,
                          nf_error *error)
{
    if (nf_field_world(field))
        return nf_field_world(field);
    nf_space space = nf_field_space(field);
    nf_field *volume = as_volume(field, options, report, error);
    nf_world *world = volume ? nf_world_create(&options->host, error) : NULL;
    if (!world) {
        nf_field_free(volume);
        return NULL;
    }
    if (nf_world_add_volume(world, volume, error) == 0 &&
        nf_world_add(world, 0, &NF_IDENTITY, error) == 0 &&
        nf_field_set_space(nf_world_field(world), space, error))
        return world;
    nf_world_free(world);
    return NULL;
}

nf_world *nf_pack_field(nf_field *field, const char *path, const nf_pack_options *options,
                        nf_pack_report *report, nf_error *error)
{
    double start = nf_system_seconds();
    nf_pack_options chosen = options ? *options : nf_pack_defaults();
    nf_output output;
    if (!(field || NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL")) ||
        !nf_pack_check(NULL, &chosen, error) || !check_field(field, &chosen, error) ||
        (path && !nf_nfw_plan(&output, path, error))) {
        nf_field_free(field);
        return NULL;
    }
    nf_pack_report made = {0};
    nf_world *world = as_world(field, &chosen, &made, error);
    made.compute_seconds = nf_system_seconds() - start;
    if (world && path) {
        if (!nf_nfw_save(nf_world_field(world), NULL, 0, &output, &chosen.host, error)) {
            nf_world_free(world);
            return NULL;
        }
        made.file_bytes = output.size;
        made.write_seconds = nf_system_seconds() - start - made.compute_seconds;
    }
    if (world && report)
        *report = made;
    return world;
}
