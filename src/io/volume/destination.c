#include "io/volume/destination.h"

#include "base/error.h"
#include "field/field.h"
#include "field/space.h"
#include "field/texels.h"

#include <stdio.h>
#include <string.h>

/// The deepest volume that Godot's editor stacks in one column.
enum { MOST_STACKED_SLICES = 512 };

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

static bool plan_outputs(nf_destination *to, const char *path, nf_error *error)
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

static bool plan_import_file(nf_destination *to, const char *path, nf_error *error)
{
    to->has_import_file = to->save.engine == NF_ENGINE_GODOT && to->type->is_sheet;
    nf_path settings;
    return !to->has_import_file ||
           (nf_path_append(path, NF_IMPORT_SUFFIX, &settings, error) &&
            nf_output_plan(&to->outputs[to->output_count++], settings.text, error));
}

bool nf_destination_plan(nf_destination *to, const char *path, nf_format format,
                         const nf_save_options *save, nf_error *error)
{
    *to = (nf_destination){.type = nf_volume_type_of(path)};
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
    nf_destination to;
    return nf_destination_plan(&to, path, format, save, error);
}

static bool check_grid(const nf_destination *to, const nf_grid_info *info, nf_error *error)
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

static bool plan_sheet(const nf_destination *to, const nf_grid_info *info, nf_sheet *sheet,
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

bool nf_destination_describe(nf_destination *to, const nf_grid_info *info, const nf_host *host,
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
    bake.range = bake.range != 0 ? bake.range : NF_LEVEL_SET_RANGE;
    if (!nf_bake_plan(field, &bake, info, error))
        return false;
    info->band = nf_min(fabs(info->encoding.scale) / 2, widest_band(field, info->space));
    info->encoding = (nf_encoding){NF_FORMAT_F32, bake.inside_positive ? -1 : 1, 0, bake.type};
    return true;
}

bool nf_destination_grid(const nf_destination *to, const nf_field *field, nf_bake_options bake,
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
