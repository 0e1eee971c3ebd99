// nearfield sample: a field's values at the points of an array.
#include "asset.h"
#include "atlas.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "report.h"
#include "system.h"
#include "values.h"

#include <stdlib.h>

static bool read_points(request *asked, argument given)
{
    return read_path(given, &asked->points);
}

static bool read_gradient(request *asked, argument given)
{
    return read_path(given, &asked->gradient);
}

static const option file_options[] = {
    {"--points", NULL, "P.npy", "The points: N x 2 or N x 3, in INPUT's units", read_points, 0},
    {"--output", "-o", "D.npy", "Where to write the N distances, as float32", read_output, 0},
    {"--gradient", NULL, "G.npy", "Also write the gradients, shaped like the points", read_gradient,
     0},
    {0},
};

static bool spares_inputs(const request *asked, const char *output)
{
    return require_distinct(output, asked->input, "the input") &&
           require_distinct(output, asked->points, "the points");
}

static bool check_usage(const request *asked)
{
    if (!require_path(&sample_command, asked->input, "an INPUT") ||
        !require_path(&sample_command, asked->points, "--points") ||
        !require_path(&sample_command, asked->output, "an output") ||
        !spares_inputs(asked, asked->output))
        return false;
    return !asked->gradient || (spares_inputs(asked, asked->gradient) &&
                                require_distinct(asked->gradient, asked->output, "the distances"));
}

static bool sample_to_files(job *work, nf_points points, float *values, nf_error *error)
{
    const request *asked = work->asked;
    float *gradients = asked->gradient ? values + points.count : NULL;
    nf_host host = job_begin(work, "Sampling");
    double start = nf_system_seconds();
    bool done = nf_sample(work->field, points, values, gradients, &host, error);
    double sampled = nf_system_seconds();
    done = done && !system_interrupted() &&
           nf_save_samples(asked->output, values, asked->gradient, gradients, points.count,
                           nf_field_dimension(work->field), error);
    work->seconds.compute = sampled - start;
    work->seconds.write = nf_system_seconds() - sampled;
    job_end(work);
    return done;
}

static json_t *describe(const request *asked, size_t count)
{
    return json_pack("{s:I, s:[oo*]}", "points", (json_int_t)count, "files",
                     report_path(asked->output),
                     asked->gradient ? report_path(asked->gradient) : NULL);
}

static exit_status sample(job *work, nf_points points)
{
    const request *asked = work->asked;
    // The distances, then any gradients. One spare, as calloc may return NULL for no points.
    float *values = calloc(points.count + 1, (asked->gradient ? 4 : 1) * sizeof *values);
    if (!values) {
        COMPLAIN("%s: out of memory for %zu results; sample fewer points at a time", asked->points,
                 points.count);
        return STATUS_FAILED;
    }
    nf_error error;
    bool done = sample_to_files(work, points, values, &error);
    free(values);
    if (!done)
        return complain_of_data(asked->points, &error);

    if (job_wants_summary(work))
        print_line(stderr, "Wrote %s%s%s (%s) in %s", asked->output, asked->gradient ? " and " : "",
                   asked->gradient ? asked->gradient : "", phrase_count(points.count, "point").text,
                   job_duration(work).text);
    if (job_wants_summary(work))
        print_asset_choices(work, stderr);
    return asked->json ? report_print(work, &sample_command, describe(asked, points.count))
                       : STATUS_DONE;
}

static exit_status run(const request *asked)
{
    if (!check_usage(asked))
        return STATUS_USAGE;
    nf_error error;
    if (!nf_check_samples_output(asked->output, &error) ||
        (asked->gradient && !nf_check_samples_output(asked->gradient, &error)))
        return complain_of(&error);

    // The points come first because they are the quicker to load, and so to find fault with.
    double start = nf_system_seconds();
    nf_points points;
    int dimension;
    if (!nf_load_points(asked->points, &points, &dimension, NULL, &error))
        return complain_of(&error);
    job work = {
        .asked = asked, .dimension = dimension, .seconds.load = nf_system_seconds() - start};
    exit_status status = job_load(&work);
    if (status == STATUS_DONE && dimension != nf_field_dimension(work.field)) {
        COMPLAIN(
            "%s: points must be an N x %d array for the %dD field %s, and this one is %zu x %d",
            asked->points, nf_field_dimension(work.field), nf_field_dimension(work.field),
            asked->input, points.count, dimension);
        status = STATUS_FAILED;
    }
    if (status == STATUS_DONE)
        status = sample(&work, points);
    job_free(&work);
    nf_points_free(&points, NULL);
    return status;
}

static const option_group groups[] = {
    {"Files", file_options},      {"Input", input_options},     {"Meshes", asset_options},
    {"Formula", formula_options}, {"Images", image_options},    {"Text", string_options},
    {"Font", font_options},       {"General", general_options}, {0},
};

const command sample_command = {
    .name = "sample",
    .summary = "Get distances and gradients at your own points",
    .usage = "INPUT --points P.npy -o D.npy",
    .description = "Writes the signed distance at each point, negative inside. It is exact for a\n"
                   "mesh, and trilinear for a baked volume.\n",
    .examples = "  nearfield sample knot.obj --points p.npy -o d.npy\n"
                "  nearfield sample knot.dds --points p.npy -o d.npy --gradient g.npy\n",
    .groups = groups,
    .run = run,
};
