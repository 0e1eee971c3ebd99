// nearfield info: what a file holds, and what is wrong with it.
#include "asset.h"
#include "devices.h"
#include "findings.h"
#include "font_info.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "report.h"
#include "sparse.h"
#include "system.h"

#include <math.h>
#include <stdarg.h>

enum { MAX_PROBLEMS = 16 };

typedef struct problems {
    int count;
    char text[MAX_PROBLEMS][400];
} problems;

PRINTF_LIKE(2, 3) static void add_problem(problems *found, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->text[found->count++], sizeof *found->text, format, arguments);
    va_end(arguments);
}

static void print_problems(const problems *found)
{
    if (found->count == 0)
        puts("No problems found.");
    for (int i = 0; i < found->count; i++)
        print_line(stdout, "Problem: %s.", found->text[i]);
}

/// Takes over `details`.
static exit_status report_input(const job *work, const char *kind, json_t *details,
                                const problems *found)
{
    json_t *list = json_array();
    for (int i = 0; i < found->count; i++)
        json_array_append_new(list, report_path(found->text[i]));
    json_t *heading =
        json_pack("{s:s, s:i}", "kind", kind, "dimension", nf_field_dimension(work->field));
    return report_print(
        work, &info_command,
        report_merge(report_merge(heading, details), json_pack("{s:o}", "problems", list)));
}

static void print_box(nf_box box, int dimension)
{
    const double extent[] = {box.max[0] - box.min[0], box.max[1] - box.min[1],
                             box.max[2] - box.min[2]};
    printf("  bounds     %s to %s\n", phrase_numbers(box.min, dimension, ", ", 9).text,
           phrase_numbers(box.max, dimension, ", ", 9).text);
    printf("  extent     %s\n", phrase_numbers(extent, dimension, " x ", 6).text);
}

static json_t *describe_mesh(const nf_mesh_info *mesh, bool closed, nf_box bounds)
{
    return json_pack("{s:I, s:b, s:o, s:f, s:o?}", "triangles", (json_int_t)mesh->triangles,
                     "closed", closed, "bounds", report_box(bounds, 3), "area", mesh->area,
                     "volume", closed ? json_real(mesh->volume) : NULL);
}

static exit_status show_mesh(job *work)
{
    double start = nf_system_seconds();
    nf_mesh_info mesh;
    nf_grid_info grid;
    nf_error error;
    if (!nf_mesh_describe(work->field, &mesh, &error))
        return complain_of(&error);
    bool has_grid = nf_bake_plan(work->field, &work->asked->bake, &grid, NULL);
    findings found = find_in_mesh(work->field, has_grid ? &grid.layout : NULL, WALLS_AT_RISK);
    work->seconds.compute = nf_system_seconds() - start;
    bool closed = found.repairs.open_edges == 0 && work->cutouts.sheets == 0;
    problems faults = {0};
    for (int i = 0; i < found.count; i++)
        add_problem(&faults, "%s", found.lines[i]);
    asset_line line;
    for (size_t i = 0; faults.count < MAX_PROBLEMS && asset_problem(work, i, &line); i++)
        add_problem(&faults, "%s", line.text);
    nf_box bounds = nf_field_bounds(work->field);
    if (work->asked->json)
        return report_input(
            work, "mesh",
            report_merge(describe_mesh(&mesh, closed, bounds),
                         report_merge(report_findings(&found), report_asset(work, true))),
            &faults);

    size_t parts = found.repairs.parts;
    print_line(stdout, "%s: %s mesh of %s in %s%s%s", work->asked->input,
               closed ? "a closed" : "an open", phrase_count(mesh.triangles, "triangle").text,
               parts || !work->cutouts.sheets ? phrase_count(parts, "part").text : "",
               parts && work->cutouts.sheets ? " and " : "",
               work->cutouts.sheets ? "cut-out sheets" : "");
    print_box(bounds, 3);
    printf("  area       %g\n", mesh.area);
    if (closed)
        printf("  volume     %g\n", fabs(mesh.volume));
    print_asset_contents(work);
    print_asset_choices(work, stdout);
    print_problems(&faults);
    return STATUS_DONE;
}

static problems find_volume_problems(nf_interval distances)
{
    problems found = {0};
    if (distances.low >= 0)
        add_problem(&found, "no sample is inside. The bake was unsigned, or its grid misses the "
                            "shape or is too coarse for it");
    else if (distances.high <= 0)
        add_problem(&found, "no sample is outside. Bake with wider --bounds or more --padding");
    return found;
}

static exit_status show_volume(job *work)
{
    double start = nf_system_seconds();
    nf_interval distances = nf_grid_extremes(nf_field_grid(work->field));
    work->seconds.compute = nf_system_seconds() - start;
    problems found = find_volume_problems(distances);
    const nf_grid_info *info = nf_grid_describe(nf_field_grid(work->field));
    int dimension = nf_field_dimension(work->field);
    const char *kind = dimension == 2 ? "texture" : "volume";
    if (work->asked->json) {
        json_t *range =
            json_pack("{s:{s:f, s:f}}", "distance", "min", distances.low, "max", distances.high);
        return report_input(work, kind, report_merge(report_grid(info), range), &found);
    }

    const nf_layout *layout = &info->layout;
    print_line(stdout, "%s: a %s of %s texels", work->asked->input, kind, phrase_texels(info).text);
    print_box(layout->bounds, dimension);
    const double cell[] = {cell_side(layout, 0), cell_side(layout, 1), cell_side(layout, 2)};
    printf("  voxel      %s\n", phrase_numbers(cell, dimension, " x ", 6).text);
    printf("  encoding   distance = %.9g %c %.9g * value\n", info->encoding.offset,
           info->encoding.scale < 0 ? '-' : '+', fabs(info->encoding.scale));
    printf("  distances  %g to %g\n", distances.low, distances.high);
    print_problems(&found);
    return STATUS_DONE;
}

static exit_status show_sparse(const job *work)
{
    const nf_bricks_info *volume = nf_bricks_describe(work->field);
    problems found = {0};
    if (volume && volume->brick_count == 0)
        add_problem(&found, "it has no surface. Its box misses the shape, or lies inside it");
    if (work->asked->json)
        return report_input(work, volume ? "sparse" : "world", report_sparse(work->field), &found);
    print_sparse_heading(work->asked->input, work->field);
    print_box(nf_field_bounds(work->field), 3);
    print_sparse_details(work->field);
    print_problems(&found);
    return STATUS_DONE;
}

static json_t *describe_parameters(const nf_parameter *parameters, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_t *value = json_array();
        for (int j = 0; j < parameters[i].width; j++)
            json_array_append_new(value, json_real(parameters[i].value[j]));
        json_array_append_new(list,
                              json_pack("{s:s, s:o}", "name", parameters[i].name, "value", value));
    }
    return list;
}

static exit_status show_formula(const job *work)
{
    int count, dimension = nf_field_dimension(work->field);
    const nf_parameter *parameters = nf_formula_parameters(work->field, &count);
    nf_box bounds = nf_field_bounds(work->field);
    problems found = {0};
    if (nf_formula_is_endless(work->field))
        add_problem(&found, "the shape goes on past these bounds. Choose a part with --bounds");
    if (work->asked->json)
        return report_input(work, "formula",
                            json_pack("{s:o, s:o}", "bounds", report_box(bounds, dimension),
                                      "parameters", describe_parameters(parameters, count)),
                            &found);

    print_line(stdout, "%s: a %dD formula with %s", work->asked->input, dimension,
               phrase_count((size_t)count, "parameter").text);
    print_box(bounds, dimension);
    for (int i = 0; i < count; i++) {
        const float *value = parameters[i].value;
        const double numbers[] = {value[0], value[1], value[2], value[3]};
        print_line(stdout, "  parameter  %s = %s", parameters[i].name,
                   phrase_numbers(numbers, parameters[i].width, ", ", 6).text);
    }
    print_problems(&found);
    return STATUS_DONE;
}

static exit_status show_image(job *work)
{
    const nf_image_info *image = nf_field_image(work->field);
    problems found = {0};
    if (image_problem(image))
        add_problem(&found, "%s", image_problem(image));
    if (work->asked->json) {
        json_t *box = report_box(nf_field_bounds(work->field), nf_field_dimension(work->field));
        return report_input(work, "image",
                            report_merge(report_image(image), json_pack("{s:o}", "bounds", box)),
                            &found);
    }
    print_image(work->asked->input, image);
    print_problems(&found);
    return STATUS_DONE;
}

/// An SVG, or the text in a path such as font.ttf?text=Hello.
static exit_status show_drawing(job *work)
{
    bool is_text = !nf_is_svg_path(work->asked->input);
    const nf_image_info *traced = nf_field_image(work->field);
    nf_outline_info outline;
    bool has_curves = nf_outline_describe(work->field, &outline, NULL);
    problems found = {0};
    if (traced && image_problem(traced))
        add_problem(&found, "%s", image_problem(traced));
    else if (traced)
        add_problem(&found,
                    "it had to be traced from pixels, so an MSDF will not keep its corners. "
                    "Masks, filters, patterns, images and fading gradients cause that");
    nf_box page = nf_field_bounds(work->field);
    if (work->asked->json) {
        json_t *details =
            json_pack("{s:o, s:b}", "bounds", report_box(page, 2), "traced", !has_curves);
        if (has_curves)
            details = report_merge(
                details, json_pack("{s:I, s:I, s:I, s:f}", "contours", (json_int_t)outline.contours,
                                   "curves", (json_int_t)outline.curves, "corners",
                                   (json_int_t)outline.corners, "area", outline.area));
        return report_input(work, is_text ? "text" : "svg", details, &found);
    }
    print_line(stdout, "%s: %s", work->asked->input, is_text ? "text" : "an SVG drawing");
    print_box(page, 2);
    if (has_curves) {
        printf("  outline    %s of %s, with %s\n", phrase_count(outline.contours, "contour").text,
               phrase_count(outline.curves, "curve").text,
               phrase_count(outline.corners, "corner").text);
        printf("  area       %g\n", outline.area);
    }
    print_problems(&found);
    return STATUS_DONE;
}

static exit_status run(const request *asked)
{
    job work = {.asked = asked};
    if (asked->info.devices)
        return show_devices(&work);
    if (!require_path(&info_command, asked->input, "an INPUT or --devices"))
        return STATUS_USAGE;
    if (nf_is_font_path(asked->input))
        return show_font(&work);
    exit_status status = job_load(&work);
    if (status == STATUS_DONE && nf_field_is_formula(work.field))
        status = show_formula(&work);
    else if (status == STATUS_DONE && nf_is_svg_path(asked->input))
        status = show_drawing(&work);
    else if (status == STATUS_DONE && nf_field_image(work.field))
        status = show_image(&work);
    else if (status == STATUS_DONE && is_sparse(work.field))
        status = show_sparse(&work);
    else if (status == STATUS_DONE && nf_field_is_mesh(work.field))
        status = show_mesh(&work);
    else if (status == STATUS_DONE)
        status = nf_field_grid(work.field) ? show_volume(&work) : show_drawing(&work);
    job_free(&work);
    return status;
}

static const option subject_options[] = {
    {"--devices", NULL, NULL, "List the devices that can compute", NULL,
     offsetof(request, info.devices)},
    {0},
};

static const option_group groups[] = {
    {"In place of INPUT", subject_options}, {"Meshes", asset_options},
    {"Formula", formula_options},           {"Images", image_options},
    {"General", general_options},           {0},
};

const command info_command = {
    .name = "info",
    .summary = "Say what a file holds, and what is wrong with it",
    .usage = "INPUT",
    .description = "Describes any input or font, and lists its problems: open edges, degenerate\n"
                   "triangles, an empty image, a shape with no end, a volume with no surface.\n",
    .examples = "  nearfield info knot.obj\n"
                "  nearfield info knot.dds --json\n"
                "  nearfield info --devices\n",
    .groups = groups,
    .run = run,
};
