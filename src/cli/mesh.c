// nearfield mesh: a field to triangles, voxels or a contour.
#include "asset.h"
#include "atlas.h"
#include "bake.h"
#include "batch.h"
#include "findings.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "report.h"
#include "values.h"

static bool read_offset(request *asked, argument given)
{
    return scan_numbers(given.text, &asked->mesh.options.offset, 1) == 1 ||
           refuse_value(given, "a distance, such as 0.05 or -0.05");
}

static bool read_tolerance(request *asked, argument given)
{
    double *cells = &asked->mesh.options.tolerance;
    asked->mesh.has_tolerance = true;
    return (scan_numbers(given.text, cells, 1) == 1 && *cells >= 0 && *cells <= 1) ||
           refuse_value(given, "a number of cells from 0 to 1, such as 0.05");
}

static bool read_normals(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->mesh.options.normals = (nf_normals)(NF_NORMALS_SHARP + index);
    return true;
}

static const option output_options[] = {
    {"--output", "-o", "OUT",
     "Triangles: .glb, .obj, .stl or .ply. Voxels: .vox, or\n"
     "a .npy mask. A 2D contour: .svg. Or a folder, for a\n"
     "batch of .glb and .svg files",
     read_output, 0},
    {"--offset", NULL, "DISTANCE",
     "Grow the shape by this much, in INPUT's units, or\n"
     "shrink it if negative (0)",
     read_offset, 0},
    {"--tolerance", NULL, "CELLS",
     "Remove each vertex that shapes the surface by less\n"
     "than this; 0 keeps them all (0.002; .svg: 0.02)",
     read_tolerance, 0},
    {"--normals", NULL, "sharp|smooth|bevel",
     "sharp: a vertex for each side of an edge. smooth: one\n"
     "for all sides. bevel: sharp, with slivers that join\n"
     "the sides (.glb and .obj: bevel; .ply: smooth)",
     read_normals, 0},
    {"--no-keep-thin", NULL, NULL, "Let a mesh's walls fall between the samples", NULL,
     offsetof(request, no_keep_thin)},
    {0},
};

static phrase phrase_contents(const nf_extract_report *made)
{
    phrase contents;
    if (made->loops > 0)
        snprintf(contents.text, sizeof contents.text, "%.40s, %.40s",
                 phrase_count(made->loops, "loop").text,
                 phrase_count(made->vertices, "point").text);
    else
        contents = made->voxels > 0 ? phrase_count(made->voxels, "voxel")
                                    : phrase_count(made->triangles, "triangle");
    return contents;
}

static void print_summary(const job *work, const nf_extract_report *made, const findings *found)
{
    const int *size = made->layout.size;
    phrase cells = phrase_numbers((double[]){size[0], size[1], size[2]},
                                  nf_layout_dimension(&made->layout), " x ", 9);
    print_line(stderr, "Wrote %s (%s from %s cells, %s) in %s", work->asked->output,
               phrase_contents(made).text, cells.text, phrase_bytes(made->file_bytes).text,
               job_duration(work).text);
    print_asset_choices(work, stderr);
    for (int i = 0; i < found->count; i++)
        print_line(stderr, "  %s", found->lines[i]);
    if (made->is_capped)
        print_line(stderr, "  The shape reaches the bounds, and is closed flat there");
}

static json_t *describe(const job *work, const nf_extract_report *made, const findings *found)
{
    const nf_layout *layout = &made->layout;
    int dimension = nf_layout_dimension(layout);
    json_t *size = json_pack(dimension == 2 ? "[ii]" : "[iii]", layout->size[0], layout->size[1],
                             layout->size[2]);
    json_t *counts =
        made->voxels > 0
            ? json_pack("{s:I}", "voxels", (json_int_t)made->voxels)
            : json_pack("{s:I, s:I, s:b}", made->loops > 0 ? "loops" : "triangles",
                        (json_int_t)(made->loops > 0 ? made->loops : made->triangles), "vertices",
                        (json_int_t)made->vertices, "capped", made->is_capped);
    json_t *mesh = nf_field_is_mesh(work->field)
                       ? report_merge(report_findings(found), report_asset(work, false))
                       : NULL;
    return report_merge(counts, json_pack("{s:o, s:o, s:[o], s:I, s:o*}", "size", size, "bounds",
                                          report_box(layout->bounds, dimension), "files",
                                          report_path(work->asked->output), "bytes",
                                          (json_int_t)made->file_bytes, "mesh", mesh));
}

static thin_walls walls_of(const nf_extract_options *options, const nf_extract_report *made)
{
    if (!options->grid.keep_thin || options->offset < 0)
        return WALLS_LET_GO;
    return made->voxels > 0 ? WALLS_THICKENED : WALLS_KEPT;
}

static nf_extract_options settle_options(const request *asked)
{
    nf_extract_options options = asked->mesh.options;
    options.grid = asked->bake;
    options.grid.keep_thin = !asked->no_keep_thin;
    if (!asked->mesh.has_tolerance)
        options.tolerance = NF_TOLERANCE_AUTO;
    return options;
}

static exit_status extract(job *work, request *asked, json_t **details)
{
    nf_extract_options options = settle_options(asked);
    nf_extract_report made;
    nf_error error;
    options.grid.host = job_begin(work, "Meshing");
    bool done = nf_extract_to_file(work->field, &options, asked->output, &made, &error);
    job_end(work);
    if (!done)
        return complain_of_bake(asked, &error);
    work->seconds.compute = made.compute_seconds;
    work->seconds.write = made.write_seconds;

    const nf_image_info *image = nf_field_image(work->field);
    if (!asked->quiet && image && image_problem(image))
        COMPLAIN("warning: %s: %s", asked->input, image_problem(image));
    findings found = {0};
    if (nf_field_is_mesh(work->field) && (asked->json || job_wants_summary(work)))
        found = find_in_mesh(work->field, &made.layout, walls_of(&options, &made));
    if (job_wants_summary(work))
        print_summary(work, &made, &found);
    if (asked->json)
        *details = describe(work, &made, &found);
    return STATUS_DONE;
}

static int dimension_for(const char *path)
{
    nf_geometry geometry = nf_geometry_of_path(path);
    return geometry == NF_GEOMETRY_TRIANGLES ? 3 : geometry == NF_GEOMETRY_CONTOUR ? 2 : 0;
}

static exit_status mesh_batch(const request *asked)
{
    const char *chosen = asked->batch.extension;
    nf_error error;
    if (*chosen && !nf_check_geometry_output(chosen, &error) && error.status == NF_ERROR_ARGUMENT)
        return complain_of(&error);
    return run_batch(
        asked, &(batch_task){.command = &mesh_command,
                             .extensions = {*chosen ? chosen : ".svg", *chosen ? chosen : ".glb"},
                             .dimension = dimension_for(chosen),
                             .make = extract});
}

static bool check_single(const request *asked)
{
    if (asked->input_count > 1)
        return REFUSE("mesh takes one INPUT for a file, but got '%s' and '%s'; for several, give "
                      "a folder as OUT",
                      asked->inputs[0], asked->inputs[1]);
    return require_no_batch_options(asked) &&
           require_distinct(asked->output, asked->input, "the input");
}

static exit_status run(const request *asked)
{
    if (!require_path(&mesh_command, asked->input, "an INPUT") ||
        !require_path(&mesh_command, asked->output, "an output"))
        return STATUS_USAGE;
    nf_extract_options options = settle_options(asked);
    nf_error error;
    if (!nf_extract_check(&options, &error)) {
        complain_of(&error);
        return STATUS_USAGE;
    }
    if (is_batch(asked))
        return mesh_batch(asked);
    if (is_missing_input(asked))
        return STATUS_FAILED;
    if (!check_single(asked))
        return STATUS_USAGE;
    if (!nf_check_geometry_output(asked->output, &error))
        return complain_of_bake(asked, &error);

    request settled = *asked;
    job work = {.asked = &settled, .dimension = dimension_for(asked->output)};
    json_t *details = NULL;
    exit_status status = job_load(&work);
    if (status == STATUS_DONE)
        status = extract(&work, &settled, &details);
    if (status == STATUS_DONE && asked->json)
        status = report_print(&work, &mesh_command, details);
    job_free(&work);
    return status;
}

static const option_group groups[] = {
    {"Output", output_options},
    {"Grid", grid_options},
    {"Input", input_options},
    {"Meshes", asset_options},
    {"Formula", formula_options},
    {"Images", image_options},
    {"Text", string_options},
    {"Font", font_options},
    {"Batch", batch_options},
    {"General", general_options},
    {0},
};

const command mesh_command = {
    .name = "mesh",
    .summary = "Turn any field into a watertight mesh, voxels or a contour",
    .usage = "INPUT... -o OUT",
    .description =
        "Writes INPUT's surface as closed, manifold triangles that keep sharp edges, with\n"
        "normals and a formula's colours; its inside as voxels; or a 2D field's contour.\n"
        "A dirty mesh comes out watertight. Where the shape leaves the bounds it is\n"
        "closed flat. A contour's --res is 1024. Defaults are in parentheses.\n",
    .examples = "  nearfield mesh examples/still_life.glsl -o still_life.glb --res 256\n"
                "  nearfield mesh knot.obj -o fat.stl --offset 0.05\n"
                "  nearfield mesh knot.obj -o knot.vox --res 64\n"
                "  nearfield mesh examples/paw.svg -o sticker.svg --offset 2\n",
    .groups = groups,
    .run = run,
};
