// nearfield bake: a field to a volume file.
#include "bake.h"

#include "asset.h"
#include "atlas.h"
#include "bake_set.h"
#include "batch.h"
#include "engine.h"
#include "findings.h"
#include "formula.h"
#include "frames.h"
#include "image.h"
#include "options.h"
#include "report.h"
#include "sparse.h"
#include "values.h"

#include <string.h>
#include <strings.h>

static bool read_format(request *asked, argument given)
{
    static const nf_format formats[] = {NF_FORMAT_F32, NF_FORMAT_F16, NF_FORMAT_U16, NF_FORMAT_U8};
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->bake.format = formats[index];
    return true;
}

static bool read_range(request *asked, argument given)
{
    if (strcasecmp(given.text, "full") != 0)
        return read_positive(given, "a number of cells above 0, or 'full'", &asked->bake.range);
    asked->bake.range = NF_RANGE_FULL;
    return true;
}

static bool read_inside(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->bake.inside_positive = index == 1;
    return true;
}

static bool read_compression(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->texture.save.compression = index == 0 ? NF_COMPRESSION_ZSTD : NF_COMPRESSION_NONE;
    return true;
}

static bool read_into(request *asked, argument given)
{
    int index;
    asked->texture.save.into_alpha = true;
    return read_choice(given, &index);
}

static bool read_columns(request *asked, argument given)
{
    return read_whole(given, 1, NF_MAX_GRID_SIDE, &asked->texture.save.columns);
}

static const option output_options[] = {
    {"--output", "-o", "OUT",
     "A .npy, .dds, .ktx2, .nrrd, .vf or .vdb file, a .png\n"
     "or .exr picture, which holds a volume's slices, or a\n"
     ".nfw file, which holds bricks near the surface. Or a\n"
     "folder, for a batch",
     read_output, 0},
    {"--format", NULL, "f32|f16|u16|u8", "The type of a texel (f32; u8 for .png)", read_format, 0},
    {"--type", NULL, "sdf|msdf|mtsdf",
     "In 2D. msdf: three channels that keep an outline's\n"
     "corners. mtsdf: those, and the distance in alpha (sdf)",
     read_distance_type, 0},
    {"--range", NULL, "R|full",
     "Integers hold 0.5 - distance / span; R is the span in\n"
     "cells (2D: 8; 3D: a quarter of the longest side, at\n"
     "least 16). full: wide enough that nothing is clamped.\n"
     "For .vdb and .nfw, the width of the band (6 and 8)",
     read_range, 0},
    {"--mask", NULL, NULL, "Store only the side: u8, 255 inside and 0 outside", NULL,
     offsetof(request, bake.mask)},
    {"--normalize", NULL, NULL, "Divide floats by the longest side of the box", NULL,
     offsetof(request, bake.normalize)},
    {"--inside", NULL, "negative|positive", "The sign that is stored for the inside (negative)",
     read_inside, 0},
    {"--compress", NULL, "zstd|none", "For .ktx2 (none)", read_compression, 0},
    {"--columns", NULL, "N", "For .png, .exr: slices in a row (a squarish sheet)", read_columns, 0},
    {"--into", NULL, "alpha", "In 2D: put the field in the alpha of a white image", read_into, 0},
    {"--bleed", NULL, NULL, "With --into alpha: keep INPUT's colours, bled outwards", NULL,
     offsetof(request, texture.bleed)},
    {"--separate", NULL, NULL, "Give each input of a set its own box and range", NULL,
     offsetof(request, texture.separate)},
    {"--mips", NULL, NULL, "For .dds, .ktx2: add a chain of smaller levels", NULL,
     offsetof(request, texture.save.mips)},
    {0},
};

/// A grid past the limits is the fault of the options, not of the input.
exit_status complain_of_bake(const request *asked, const nf_error *error)
{
    exit_status status = complain_of_job(asked, error);
    return error->status == NF_ERROR_LIMIT ? STATUS_USAGE : status;
}

static bool check_usage(const request *asked)
{
    if (!require_path(&bake_command, asked->input, "an INPUT") ||
        !require_path(&bake_command, asked->output, "an output"))
        return false;
    nf_geometry geometry = nf_geometry_of_path(asked->output);
    if (geometry == NF_GEOMETRY_TRIANGLES || geometry == NF_GEOMETRY_CONTOUR)
        return REFUSE("%s: bake writes textures; for a surface or a contour, use 'nearfield mesh'",
                      asked->output);
    if (asked->bake.voxel > 0 && (asked->bake.resolution || asked->bake.size[0]))
        return REFUSE("--res and --voxel both set the size of the grid; give only one");
    if (asked->timing.frames && (is_set(asked) || is_batch(asked) || asked->texture.bleed))
        return REFUSE("--frames is for one moving mesh or formula; bake each INPUT on its own");
    if (asked->timing.rate > 0 && !asked->timing.frames)
        return REFUSE("--fps is for a sequence; add --frames N");
    if (asked->texture.bleed && !asked->texture.save.into_alpha)
        return REFUSE("--bleed is for the colours beside a field in alpha; add --into alpha");
    return true;
}

exit_status bake_check_output(const request *asked)
{
    char sidecar[PATH_BYTES], input_sidecar[PATH_BYTES];
    name_sidecar(asked->output, sidecar);
    name_sidecar(asked->input, input_sidecar);
    if (!require_distinct(asked->output, asked->input, "the input") ||
        !require_distinct(sidecar, asked->input, "the input") ||
        !require_distinct(sidecar, input_sidecar, "the input's sidecar"))
        return STATUS_USAGE;
    nf_error error;
    nf_format format = asked->bake.mask ? NF_FORMAT_U8 : asked->bake.format;
    if (!nf_check_volume_output(asked->output, format, &asked->texture.save, &error))
        return complain_of_bake(asked, &error);
    return STATUS_DONE;
}

static void warn_of_unused_options(const job *work, const nf_bake_options *options,
                                   const nf_grid_info *info)
{
    if (info->encoding.type != NF_SDF && nf_field_image(work->field))
        COMPLAIN("warning: %s %s, with no corners to keep; each channel gets the same distance",
                 work->asked->input,
                 nf_is_svg_path(work->asked->input) ? "had to be traced from pixels"
                                                    : "is a bitmap");
    nf_format format = info->encoding.format;
    bool is_float = format == NF_FORMAT_F32 || format == NF_FORMAT_F16;
    if (is_float && info->band == 0 && options->range != 0 && !work->asked->load.image.as_distance)
        COMPLAIN("warning: --range has no effect on %s texels; it is for --format u8 or u16",
                 nf_format_name(format));
    if (!is_float && options->normalize)
        COMPLAIN("warning: --normalize has no effect on %s texels; it is for --format f32 or f16",
                 nf_format_name(format));
    if (info->band > 0 && options->normalize)
        COMPLAIN("warning: --normalize has no effect on a level set");
}

static void print_summary(const job *work, const nf_bake_report *baked)
{
    char sidecar[PATH_BYTES], sheet[128] = "";
    name_sidecar(work->asked->output, sidecar);
    if (baked->columns)
        snprintf(sheet, sizeof sheet, " as a sheet of %d x %d slices", baked->columns, baked->rows);
    if (baked->levels > 1)
        snprintf(sheet, sizeof sheet, " in %d mip levels", baked->levels);
    if (baked->bricks.voxel > 0)
        snprintf(sheet, sizeof sheet, " in %s",
                 phrase_count((size_t)baked->bricks.brick_count, "brick").text);
    print_line(stderr, "Wrote %s (%s%s, %s) and %s in %s", work->asked->output,
               phrase_texels(&baked->info).text, sheet, phrase_bytes(baked->file_bytes).text,
               sidecar, job_duration(work).text);
    const char *extension = strrchr(work->asked->output, '.');
    if (work->asked->texture.save.engine == NF_ENGINE_NONE && strcasecmp(extension, ".vf") == 0)
        print_line(stderr, "  It is in the input's axes and units. For Unity's, add --for unity");
}

void bake_list_files(const char *output, const nf_bake_report *baked, json_t *files)
{
    char path[PATH_BYTES];
    json_array_append_new(files, report_path(output));
    name_sidecar(output, path);
    json_array_append_new(files, report_path(path));
    snprintf(path, sizeof path, "%s" NF_IMPORT_SUFFIX, output);
    if (baked->has_import_file)
        json_array_append_new(files, report_path(path));
}

static json_t *describe(const job *work, const nf_bake_report *baked)
{
    json_t *sheet = baked->columns
                        ? json_pack("{s:i, s:i}", "columns", baked->columns, "rows", baked->rows)
                        : NULL;
    json_t *files = json_array();
    bake_list_files(work->asked->output, baked, files);
    json_t *levels = baked->levels > 1 ? json_integer(baked->levels) : NULL;
    json_t *written = json_pack("{s:o*, s:o*, s:o, s:I}", "sheet", sheet, "levels", levels, "files",
                                files, "bytes", (json_int_t)baked->file_bytes);
    if (baked->bricks.voxel > 0)
        written = report_merge(written, report_bricks(&baked->bricks));
    return report_merge(report_merge(report_grid(&baked->info), written),
                        engine_report(work, baked));
}

static bool write_files(job *work, nf_bake_report *baked, nf_error *error)
{
    const request *asked = work->asked;
    nf_save_options save = asked->texture.save;
    nf_image colours = {0};
    if (asked->texture.bleed && !nf_load_image(asked->input, &colours, NULL, error))
        return false;
    save.colours = asked->texture.bleed ? &colours : NULL;
    nf_bake_options options = asked->bake;
    options.host = job_begin(work, "Baking");
    bool done = nf_bake_to_file(work->field, &options, asked->output, &save, baked, error);
    job_end(work);
    nf_image_free(&colours, NULL);
    return done;
}

void bake_explain(const job *work, const nf_bake_options *typed, const nf_bake_report *baked,
                  json_t **details)
{
    const request *asked = work->asked;
    const nf_image_info *image = nf_field_image(work->field);
    if (!asked->quiet)
        warn_of_unused_options(work, typed, &baked->info);
    if (!asked->quiet && image && image_problem(image))
        COMPLAIN("warning: %s: %s", asked->input, image_problem(image));
    findings found = {0};
    bool is_mesh = nf_field_is_mesh(work->field);
    if (is_mesh && (asked->json || job_wants_summary(work)))
        found = find_in_mesh(work->field, &baked->field_layout,
                             asked->bake.keep_thin ? WALLS_THICKENED : WALLS_AT_RISK);
    if (job_wants_summary(work)) {
        print_asset_choices(work, stderr);
        for (int i = 0; i < found.count; i++)
            print_line(stderr, "  %s", found.lines[i]);
        engine_print_steps(work, baked);
    }
    if (!asked->json)
        return;
    json_t *mesh =
        is_mesh ? report_merge(report_findings(&found), report_asset(work, false)) : NULL;
    json_t *source =
        json_pack("{s:o*, s:o*}", "mesh", mesh, "image", image ? report_image(image) : NULL);
    *details = report_merge(describe(work, baked), source);
}

exit_status bake_field(job *work, const nf_bake_options *typed, json_t **details)
{
    const request *asked = work->asked;
    if (asked->texture.bleed && (!nf_field_image(work->field) || nf_is_svg_path(asked->input))) {
        COMPLAIN("%s: --bleed takes its colours from a PNG, JPEG or TGA image; leave it out",
                 asked->input);
        return STATUS_USAGE;
    }
    nf_bake_report baked;
    nf_error error;
    if (!write_files(work, &baked, &error))
        return complain_of_bake(asked, &error);
    work->seconds.compute = baked.compute_seconds;
    work->seconds.write = baked.write_seconds;

    if (job_wants_summary(work))
        print_summary(work, &baked);
    bake_explain(work, typed, &baked, details);
    return STATUS_DONE;
}

static exit_status bake_batch_item(job *work, request *settled, json_t **details)
{
    nf_bake_options typed = settled->bake;
    char output[PATH_BYTES];
    return engine_apply(settled, work->field, output) ? bake_field(work, &typed, details)
                                                      : STATUS_USAGE;
}

static exit_status bake_batch(const request *asked)
{
    nf_format format = asked->bake.mask ? NF_FORMAT_U8 : asked->bake.format;
    batch_task task = {.command = &bake_command, .make = bake_batch_item};
    const char *chosen = asked->batch.extension;
    for (int i = 0; i < 2; i++)
        task.extensions[i] =
            *chosen ? chosen : nf_batch_extension(format, &asked->texture.save, 2 + i);
    nf_error error;
    if (*chosen && !nf_check_volume_output(chosen, format, &asked->texture.save, &error) &&
        error.status == NF_ERROR_ARGUMENT)
        return complain_of(&error);
    return run_batch(asked, &task);
}

static exit_status run(const request *asked)
{
    if (!check_usage(asked))
        return STATUS_USAGE;
    nf_error error;
    if (!nf_bake_check(&asked->bake, &error)) {
        complain_of(&error);
        return STATUS_USAGE;
    }
    if (is_batch(asked))
        return bake_batch(asked);
    if (!require_no_batch_options(asked))
        return STATUS_USAGE;
    if (is_set(asked))
        return bake_set(asked);
    if (is_missing_input(asked))
        return STATUS_FAILED;
    bool named_late = engine_names_output(asked), moves = asked->timing.frames > 0;
    exit_status (*check_output)(const request *) = moves ? frames_check_output : bake_check_output;
    exit_status status = named_late ? STATUS_DONE : check_output(asked);
    if (status != STATUS_DONE)
        return status;

    request settled = *asked;
    char output[PATH_BYTES];
    job work = {.asked = &settled};
    status = job_load(&work);
    if (status == STATUS_DONE && !engine_apply(&settled, work.field, output))
        status = STATUS_USAGE;
    if (status == STATUS_DONE && named_late)
        status = check_output(&settled);
    json_t *details = NULL;
    if (status == STATUS_DONE)
        status = (moves ? bake_frames : bake_field)(&work, &asked->bake, &details);
    if (status == STATUS_DONE && asked->json)
        status = report_print(&work, &bake_command, details);
    job_free(&work);
    return status;
}

static const option_group groups[] = {
    {"Output", output_options},
    {"Engine", engine_options},
    {"Grid", grid_options},
    {"Input", input_options},
    {"Meshes", asset_options},
    {"Formula", formula_options},
    {"Sequence", frame_options},
    {"Images", image_options},
    {"Text", string_options},
    {"Font", font_options},
    {"Batch", batch_options},
    {"General", general_options},
    {0},
};

const command bake_command = {
    .name = "bake",
    .summary = "Bake a mesh, an image, an SVG or a formula into a distance texture",
    .usage = "INPUT... -o OUT",
    .description =
        "Writes the signed distance at the centre of each cell of a grid to OUT, and what\n"
        "turns a texel back into a distance to OUT.json. INPUT is a mesh (.gltf, .glb,\n"
        ".obj, .fbx, .stl, .ply, .off), an image (.svg, .png, .jpg, .tga, .npy) or a\n"
        "baked file. Defaults are in parentheses.\n"
        "\n"
        "If OUT is a folder, this is a batch: INPUT may be a folder too, each input is\n"
        "baked on its own, and those that have not changed are skipped. If OUT is a file,\n"
        "several inputs are a set: they share one box and range, and each one's name\n"
        "replaces {name} in OUT or is added to it.\n",
    .examples = "  nearfield bake knot.obj -o knot.dds\n"
                "  nearfield bake knot.obj -o knot.ktx2 --res 256 --format f16 --compress zstd\n"
                "  nearfield bake knot.obj -o knot.png --res 64 --cube --format u8 --range 8\n"
                "  nearfield bake knot.obj -o knot.npy --bounds -1,-1,0,1,1,0.5 --voxel 0.02\n"
                "  nearfield bake knot.obj -o knot --for unity\n"
                "  nearfield bake logo.png -o logo-sdf.png --res 64 --padding 4\n"
                "  nearfield bake examples -o baked --match '*.obj' --to ktx2 --res 32\n",
    .groups = groups,
    .run = run,
};
