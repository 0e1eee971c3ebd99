// Writing a volume and its sidecar, from a grid or straight from a bake.
#include "base/error.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "field/bake.h"
#include "field/field.h"
#include "field/texels.h"
#include "io/file_group.h"
#include "io/volume/alpha.h"
#include "io/volume/engine.h"
#include "io/volume/volume.h"
#include "io/world/nfw_file.h"

#include <stdio.h>
#include <string.h>

/// How much of a grid is written between two polls of the host.
enum { SLAB_BYTES = 4 << 20 };

/// In cells: OpenVDB's usual three on each side of the surface.
enum { LEVEL_SET_RANGE = 6 };

/// The deepest volume that Godot's editor stacks in one column.
enum { MOST_STACKED_SLICES = 512 };

typedef struct destination {
    const nf_volume_type *type;
    nf_save_options save;
    const nf_engine_rules *rules;
    /// The volume, its sidecar and, if the volume's path is a link, the sidecar of the file that
    /// it names, which would otherwise go stale. Godot's settings, if any, come last.
    nf_output outputs[4];
    int output_count;
    bool has_import_file;
    nf_volume_writer writer;
    nf_box field_bounds; ///< What the colours fill.
    double write_seconds;
} destination;

/// What is written: a field, and the grid that holds its texels if they are baked already.
typedef struct source {
    nf_bake_source shape;
    const nf_grid *grid;
} source;

static bool check_format(const nf_volume_type *type, nf_format format, nf_error *error)
{
    if (format == NF_FORMAT_AUTO ||
        ((size_t)format <= NF_FORMAT_U8 && type->formats & NF_HOLDS(format)))
        return true;
    char held[32] = "";
    for (nf_format other = NF_FORMAT_U8; other >= NF_FORMAT_F32; other--)
        if (type->formats & NF_HOLDS(other))
            snprintf(strchr(held, '\0'), sizeof held - strlen(held), "%s%s", *held ? " or " : "",
                     nf_format_name(other));
    return NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "a %s file cannot hold %s texels; use %s, or another file type", type->extension,
                   nf_format_name(format), held);
}

static bool check_options(const nf_volume_type *type, nf_format format, const nf_save_options *save,
                          nf_error *error)
{
    if (!type)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "unknown type of volume file; end the name in " NF_VOLUME_EXTENSIONS);
    if (!check_format(type, format, error))
        return false;
    if (!nf_engine_rules_of(save->engine))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no engine %d", (int)save->engine);
    if (save->mips && type->mip_order == NF_NO_MIPS)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "only .dds and .ktx2 files hold mips; write one, or leave them out");
    if (save->compression != NF_COMPRESSION_NONE &&
        (save->compression != NF_COMPRESSION_ZSTD || !type->takes_zstd))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "only a .ktx2 file takes compression, and only zstd; "
                       "write one, or leave compression off");
    if (save->columns != 0 && !type->is_sheet)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "only a .png or .exr slice sheet has columns; write one, or leave them out");
    if (save->columns < 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a sheet cannot have %d columns; use 1 or more",
                       save->columns);
    return true;
}

static bool plan_outputs(destination *to, const char *path, nf_error *error)
{
    nf_output *outputs = to->outputs;
    nf_path sidecar, target_sidecar;
    if (!nf_output_plan(&outputs[0], path, error) ||
        !nf_path_append(path, NF_SIDECAR_SUFFIX, &sidecar, error) ||
        !nf_output_plan(&outputs[1], sidecar.text, error) ||
        !nf_path_append(outputs[0].target.text, NF_SIDECAR_SUFFIX, &target_sidecar, error))
        return false;
    to->output_count = 2;
    if (!nf_file_exists(target_sidecar.text))
        return true;
    if (!nf_output_plan(&outputs[2], target_sidecar.text, error))
        return false;
    to->output_count += !nf_output_same(&outputs[1], &outputs[2]);
    return true;
}

static bool plan_import_file(destination *to, const char *path, nf_error *error)
{
    to->has_import_file = to->save.engine == NF_ENGINE_GODOT && to->type->is_sheet;
    nf_path settings;
    return !to->has_import_file ||
           (nf_path_append(path, NF_IMPORT_SUFFIX, &settings, error) &&
            nf_output_plan(&to->outputs[to->output_count++], settings.text, error));
}

static bool plan(destination *to, const char *path, nf_format format, const nf_save_options *save,
                 nf_error *error)
{
    *to = (destination){.type = nf_volume_type_of(path)};
    if (save)
        to->save = *save;
    to->rules = nf_engine_rules_of(to->save.engine);
    if (check_options(to->type, format, &to->save, error))
        return plan_outputs(to, path, error) && plan_import_file(to, path, error);
    nf_error_locate(error, path);
    return false;
}

bool nf_check_volume_output(const char *path, nf_format format, const nf_save_options *save,
                            nf_error *error)
{
    destination to;
    return plan(&to, path, format, save, error);
}

/// A 2D level is one slab.
static bool write_into_alpha(destination *to, const void *texels, nf_error *error)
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
    destination *to = user;
    double start = nf_system_seconds();
    bool written = to->save.into_alpha ? write_into_alpha(to, texels, error)
                                       : to->type->write(&to->writer, texels, first, count, error);
    to->write_seconds += nf_system_seconds() - start;
    return written;
}

static bool open_outputs(destination *to, nf_error *error)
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

static bool check_grid(const destination *to, const nf_grid_info *info, nf_error *error)
{
    const nf_volume_type *type = to->type;
    const nf_encoding *encoding = &info->encoding;
    bool flat = nf_layout_dimension(&info->layout) == 2;
    if (flat && type->lacks_2d)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a %s file holds a volume, and this field is 2D; write a .png or .exr file",
                       type->extension);
    if (type->lacks_three_channels && encoding->type == NF_MSDF)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a %s file cannot hold three channels; bake an MTSDF for it",
                       type->extension);
    if (to->save.into_alpha &&
        (!flat || encoding->type != NF_SDF || !nf_format_is_integer(encoding->format)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "only a 2D sdf of u8 or u16 texels goes into alpha");
    if (flat && to->save.columns != 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a 2D grid has no slices to put in columns");
    if (type->is_level_set && (encoding->scale != 1 || encoding->offset != 0))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a %s file holds plain distances, negative inside; bake those, or use "
                       "another file type",
                       type->extension);
    return true;
}

static bool plan_sheet(const destination *to, const nf_grid_info *info, nf_sheet *sheet,
                       nf_error *error)
{
    const int *size = info->layout.size;
    int columns = to->save.columns;
    if (columns == 0 && to->rules->stacks_slices && size[2] <= MOST_STACKED_SLICES)
        columns = 1;
    if (!nf_sheet_plan(size, columns, sheet, error))
        return false;
    sheet->top_row_is_lowest_y = to->rules->top_row_is_lowest_y;
    sheet->repeats_last_slice =
        to->save.engine != NF_ENGINE_NONE || to->type->formats == NF_HOLDS_FLOATS;
    int most = to->rules->most_sheet_slices;
    if (most > 0 && sheet->columns * sheet->rows > most)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "the sheet has %d tiles, and this engine reads only %d; use a lower "
                       "resolution, or another file type",
                       sheet->columns * sheet->rows, most);
    return true;
}

/// Readies the writer, and changes nothing on disk.
static bool describe(destination *to, const nf_grid_info *info, const nf_host *host,
                     nf_error *error)
{
    to->writer = (nf_volume_writer){
        .output = &to->outputs[0],
        .sidecar = {.info = *info, .levels = to->save.mips ? nf_mip_count(&info->layout) : 1},
        .omits_gamma = to->rules->applies_png_gamma,
        .compression = to->save.compression,
        .allocator = &host->allocator};
    if (to->save.into_alpha) {
        to->writer.sidecar.in_alpha = true;
        to->writer.sidecar.info.encoding.type = NF_MTSDF;
        to->writer.omits_gamma = true; // It would apply to the colours, and never to alpha.
    }
    if (check_grid(to, info, error) &&
        (!to->type->is_sheet || plan_sheet(to, info, &to->writer.sidecar.sheet, error)))
        return true;
    nf_error_locate(error, to->outputs[0].path.text);
    return false;
}

static bool copy_grid(const nf_grid *grid, destination *to, const nf_host *host, nf_error *error)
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
static bool write_levels(destination *to, source from, const nf_host *host, nf_error *error)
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

static bool write_volume(destination *to, source from, const nf_host *host, nf_error *error)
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
static bool write_sparse(destination *to, const nf_field *volume, const nf_host *host,
                         nf_error *error)
{
    const nf_bricks_info *bricks = nf_bricks_describe(volume);
    double span = bricks->span * bricks->voxel;
    nf_grid_info info = {.layout = bricks->layout,
                         .encoding = {NF_FORMAT_U8, -span, span / 2, NF_SDF},
                         .space = bricks->space,
                         .band = bricks->band * bricks->voxel};
    bool whole = describe(to, &info, host, error) && open_outputs(to, error) &&
                 nf_nfw_write(volume, NULL, 0, &to->outputs[0], host, error) &&
                 nf_host_continues(host, error);
    return nf_file_group_add(to->save.group, to->outputs, to->output_count, whole, error);
}

static bool bake_sparse(destination *to, const nf_field *field, const nf_bake_options *bake,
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
    destination to;
    if (!plan(&to, path, info.encoding.format, save, error))
        return false;
    if (to.type->is_sparse)
        return bake_sparse(&to, field, &(nf_bake_options){.host = *host}, NULL, error);
    if (to.type->is_level_set && info.band == 0)
        info.band = LEVEL_SET_RANGE / 2.0 * nf_layout_cell(&info.layout);
    return describe(&to, &info, host, error) &&
           write_volume(&to, (source){{field, nf_conversion_of(field, info.space)}, grid}, host,
                        error);
}

/// A grid's clamped distances must not pass for part of the band.
static double widest_band(const nf_field *field, nf_space space)
{
    const nf_grid *grid = nf_field_grid(field);
    if (!grid)
        return INFINITY;
    const nf_grid_info *info = nf_grid_describe(grid);
    double clamp =
        nf_format_is_integer(info->encoding.format) ? fabs(info->encoding.scale) / 2 : info->band;
    return clamp > 0 ? 0.9999 * clamp * nf_conversion_of(field, space).scale : INFINITY;
}

/// A level set's band is half the span that integer texels would have.
static bool plan_level_set(const nf_field *field, nf_bake_options bake, nf_grid_info *info,
                           nf_error *error)
{
    bake.format = NF_FORMAT_U16;
    bake.range = bake.range != 0 ? bake.range : LEVEL_SET_RANGE;
    if (!nf_bake_plan(field, &bake, info, error))
        return false;
    info->band = nf_min(fabs(info->encoding.scale) / 2, widest_band(field, info->space));
    info->encoding = (nf_encoding){NF_FORMAT_F32, bake.inside_positive ? -1 : 1, 0, bake.type};
    return true;
}

static bool plan_grid(const destination *to, const nf_field *field, nf_bake_options bake,
                      nf_grid_info *info, nf_error *error)
{
    const nf_volume_type *type = to->type;
    if (type->is_level_set)
        return plan_level_set(field, bake, info, error);
    if (type->lacks_three_channels && bake.type == NF_MSDF)
        bake.type = NF_MTSDF;
    if (to->save.into_alpha && bake.format == NF_FORMAT_AUTO &&
        type->formats & NF_HOLDS(NF_FORMAT_U8))
        bake.format = NF_FORMAT_U8;
    if (bake.format != NF_FORMAT_AUTO)
        return nf_bake_plan(field, &bake, info, error);
    // Distances that are too large or too small for f16 get f32 after all.
    bake.format = NF_FORMAT_F16;
    if (to->rules->prefers_f16 && type->formats & NF_HOLDS(NF_FORMAT_F16) &&
        nf_engine_imports(to->save.engine, type->extension, field->dimension)) {
        nf_error fault;
        if (nf_bake_plan(field, &bake, info, &fault))
            return true;
        if (fault.status != NF_ERROR_ARGUMENT)
            return NF_FAIL(error, fault.status, "%s", fault.message);
    }
    bake.format = type->formats & NF_HOLDS(NF_FORMAT_F32) ? NF_FORMAT_F32 : NF_FORMAT_U8;
    return nf_bake_plan(field, &bake, info, error);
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
    destination to;
    nf_grid_info info;
    if (!field)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL");
    if (bake.mask && bake.format == NF_FORMAT_AUTO)
        bake.format = NF_FORMAT_U8;
    if (!plan(&to, path, bake.format, save, error))
        return false;
    if (to.type->is_sparse)
        return bake_sparse(&to, field, &bake, report, error);
    if (!plan_grid(&to, field, bake, &info, error) || !describe(&to, &info, &bake.host, error))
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
