// Writing a volume and its sidecar, from a grid or straight from a bake.
#include "base/error.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "field/bake.h"
#include "field/field.h"
#include "field/texels.h"
#include "io/file_group.h"
#include "io/volume/alpha.h"
#include "io/volume/destination.h"
#include "io/world/nfw_file.h"

/// How much of a grid is written between two polls of the host.
enum { SLAB_BYTES = 4 << 20 };

/// What is written: a field, and the grid that holds its texels if they are baked already.
typedef struct source {
    nf_bake_source shape;
    const nf_grid *grid;
} source;

/// A 2D level is one slab.
static bool write_into_alpha(nf_destination *to, const void *texels, nf_error *error)
{
    nf_arena memory = {.allocator = *to->writer.allocator, .error = error};
    nf_grid_info info = to->writer.level_info;
    info.encoding.type = NF_SDF;
    const void *rgba = nf_put_in_alpha(&info, texels, to->save.colours, &to->field_bounds, &memory);
    bool written = rgba && to->type->write(&to->writer, rgba, 0, 1, error);
    nf_arena_clear(&memory);
    return written;
}

static bool write_slab(void *user, const void *texels, int first, int count, nf_error *error)
{
    nf_destination *to = user;
    double start = nf_system_seconds();
    bool written = to->save.into_alpha ? write_into_alpha(to, texels, error)
                                       : to->type->write(&to->writer, texels, first, count, error);
    to->write_seconds += nf_system_seconds() - start;
    return written;
}

static bool open_outputs(nf_destination *to, nf_error *error)
{
    const nf_volume_writer *writer = &to->writer;
    for (int i = 1; i < to->output_count; i++) {
        nf_output *output = &to->outputs[i];
        bool is_settings = to->has_import_file && i == to->output_count - 1;
        if (!nf_output_open(output, error) ||
            !(is_settings
                  ? nf_godot_write_settings(&writer->sidecar, output, writer->allocator, error)
                  : nf_sidecar_write(&writer->sidecar, output, error)))
            return false;
    }
    return nf_output_open(&to->outputs[0], error);
}

static bool copy_grid(const nf_grid *grid, nf_destination *to, const nf_host *host, nf_error *error)
{
    const nf_grid_info *info = nf_grid_describe(grid);
    const char *texels = nf_grid_texels(grid);
    size_t slice_bytes = nf_slice_bytes(info);
    int depth = info->layout.size[2];
    int step = (int)(SLAB_BYTES / slice_bytes) + 1;
    for (int first = 0; first < depth; first += step) {
        int count = step < depth - first ? step : depth - first;
        if (!nf_host_continues(host, error) ||
            !write_slab(to, texels + (size_t)first * slice_bytes, first, count, error))
            return false;
    }
    return true;
}

/// A smaller level is baked afresh. Averaging would blur the distances, and with an odd side would
/// shift them too.
static bool write_levels(nf_destination *to, source from, const nf_host *host, nf_error *error)
{
    nf_volume_writer *writer = &to->writer;
    int levels = writer->sidecar.levels;
    nf_host unreported = *host;
    unreported.progress = NULL;
    to->field_bounds = from.shape.field->bounds;
    for (int i = 0; i < levels; i++) {
        int level = writer->level = to->type->mip_order == NF_SMALLEST_FIRST ? levels - 1 - i : i;
        writer->level_info = nf_mip_level(&writer->sidecar.info, level);
        nf_grid_info baked = writer->level_info;
        baked.encoding.type = to->save.into_alpha ? NF_SDF : baked.encoding.type;
        if (level == 0 && from.grid ? !copy_grid(from.grid, to, host, error)
                                    : !nf_bake_source_slabs(&from.shape, &baked, write_slab, to,
                                                            level == 0 ? host : &unreported, error))
            return false;
    }
    return true;
}

static bool write_volume(nf_destination *to, source from, const nf_host *host, nf_error *error)
{
    double start = nf_system_seconds();
    bool opened = open_outputs(to, error);
    bool whole = opened && to->type->begin(&to->writer, error);
    to->write_seconds += nf_system_seconds() - start;

    whole = whole && write_levels(to, from, host, error);

    start = nf_system_seconds();
    if (opened && to->type->end)
        whole = to->type->end(&to->writer, whole, error);
    whole = whole && nf_host_continues(host, error);
    whole = nf_file_group_add(to->save.group, to->outputs, to->output_count, whole, error);
    to->write_seconds += nf_system_seconds() - start;
    return whole;
}

/// The file needs no sidecar. It gets one all the same, which describes its voxels.
static bool write_sparse(nf_destination *to, const nf_field *volume, const nf_host *host,
                         nf_error *error)
{
    const nf_bricks_info *bricks = nf_bricks_describe(volume);
    double span = bricks->span * bricks->voxel;
    nf_grid_info info = {.layout = bricks->layout,
                         .encoding = {NF_FORMAT_U8, -span, span / 2, NF_SDF},
                         .space = bricks->space,
                         .band = bricks->band * bricks->voxel};
    bool whole = nf_destination_describe(to, &info, host, error) && open_outputs(to, error) &&
                 nf_nfw_write(volume, NULL, 0, &to->outputs[0], host, error) &&
                 nf_host_continues(host, error);
    return nf_file_group_add(to->save.group, to->outputs, to->output_count, whole, error);
}

static bool bake_sparse(nf_destination *to, const nf_field *field, const nf_bake_options *bake,
                        nf_bake_report *report, nf_error *error)
{
    double start = nf_system_seconds();
    nf_field *volume = nf_bake_bricks(field, bake, error);
    double baked = nf_system_seconds();
    bool written = volume && write_sparse(to, volume, &bake->host, error);
    if (written && report)
        *report = (nf_bake_report){.info = to->writer.sidecar.info,
                                   .field_layout = to->writer.sidecar.info.layout,
                                   .file_bytes = to->outputs[0].size,
                                   .levels = 1,
                                   .bricks = *nf_bricks_describe(volume),
                                   .compute_seconds = baked - start,
                                   .write_seconds = nf_system_seconds() - baked};
    nf_field_free(volume);
    return written;
}

bool nf_save_grid(const nf_grid *grid, const char *path, const nf_save_options *save,
                  const nf_host *host, nf_error *error)
{
    host = nf_host_or_default(host);
    const nf_field *field = nf_grid_field((nf_grid *)grid);
    nf_grid_info info = *nf_grid_describe(grid);
    info.space = nf_field_space(field);
    nf_destination to;
    if (!nf_destination_plan(&to, path, info.encoding.format, save, error))
        return false;
    if (to.type->is_sparse)
        return bake_sparse(&to, field, &(nf_bake_options){.host = *host}, NULL, error);
    if (to.type->is_level_set && info.band == 0)
        info.band = NF_LEVEL_SET_RANGE / 2.0 * nf_layout_cell(&info.layout);
    return nf_destination_describe(&to, &info, host, error) &&
           write_volume(&to, (source){{field, nf_conversion_of(field, info.space)}, grid}, host,
                        error);
}

/// An engine takes spare tiles for part of the box, so they count towards its longest side.
static void normalize_to_sheet(nf_sidecar *sidecar)
{
    nf_encoding *encoding = &sidecar->info.encoding;
    double depth =
        nf_layout_spacing(&sidecar->info.layout, 2) * sidecar->sheet.columns * sidecar->sheet.rows;
    encoding->scale = copysign(nf_max(fabs(encoding->scale), depth), encoding->scale);
}

bool nf_bake_to_file(const nf_field *field, const nf_bake_options *options, const char *path,
                     const nf_save_options *save, nf_bake_report *report, nf_error *error)
{
    double start = nf_system_seconds();
    nf_bake_options bake = options ? *options : nf_bake_defaults();
    nf_destination to;
    nf_grid_info info;
    if (!field)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL");
    if (bake.mask && bake.format == NF_FORMAT_AUTO)
        bake.format = NF_FORMAT_U8;
    if (!nf_destination_plan(&to, path, bake.format, save, error))
        return false;
    if (to.type->is_sparse)
        return bake_sparse(&to, field, &bake, report, error);
    if (!nf_destination_grid(&to, field, bake, &info, error) ||
        !nf_destination_describe(&to, &info, &bake.host, error))
        return false;
    nf_sidecar *sidecar = &to.writer.sidecar;
    if (bake.normalize && to.save.engine != NF_ENGINE_NONE &&
        !nf_format_is_integer(info.encoding.format))
        normalize_to_sheet(sidecar);
    nf_arena store = {.allocator = bake.host.allocator, .error = error};
    source from = {.grid = NULL};
    bool written = nf_bake_prepare(field, &bake, &info, &store, &from.shape) &&
                   write_volume(&to, from, &bake.host, error);
    nf_arena_clear(&store);
    if (!written)
        return false;
    nf_sheet sheet = nf_layout_dimension(&info.layout) == 3 ? sidecar->sheet : (nf_sheet){0};
    sidecar->info.encoding.type = info.encoding.type;
    if (report)
        *report = (nf_bake_report){
            .info = sidecar->info,
            .field_layout = nf_unconvert_info(&from.shape.conversion, &info).layout,
            .file_bytes = to.outputs[0].size,
            .columns = sheet.columns,
            .rows = sheet.rows,
            .levels = sidecar->levels,
            .has_import_file = to.has_import_file,
            .compute_seconds = nf_system_seconds() - start - to.write_seconds,
            .write_seconds = to.write_seconds};
    return true;
}
