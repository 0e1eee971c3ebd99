// Turning bake options into a grid's description: its layout, and how distances become texels.
#include "base/error.h"
#include "base/parallel.h"
#include "field/field.h"
#include "field/grid.h"
#include "field/layout.h"
#include "field/space.h"
#include "field/texels.h"

/// How far above the true largest distance its bound may lie.
#define LARGEST_SLACK 1.01

/// In cells.
#define WIDEST_RANGE 1e6
#define DEFAULT_RANGE_2D 8

nf_bake_options nf_bake_defaults(void)
{
    return (nf_bake_options){.padding = NF_PADDING_AUTO};
}

/// A branch-and-bound search for the largest absolute distance over a box.
typedef struct search {
    const nf_field *field;
    nf_arena *scratch;
    double smallest_radius; ///< Boxes are split no further than this.
    double seen;            ///< The largest distance sampled so far, or that needs no finding.
    double bound;           ///< The largest that any finished box may hold.
    const nf_host *host;
    unsigned splits;
} search;

static bool search_box(search *state, nf_box box)
{
    nf_interval values;
    if (!nf_field_bound(state->field, &box, &values, state->scratch))
        return false;
    double largest = nf_max(-values.low, values.high);
    if (largest <= state->seen * LARGEST_SLACK || nf_box_radius(&box) <= state->smallest_radius) {
        state->bound = nf_max(state->bound, largest);
        return true;
    }
    if (++state->splits % 256 == 0 && !nf_host_continues(state->host, state->scratch->error))
        return false;
    nf_point centre = nf_box_centre(&box);
    float distance;
    if (!nf_field_sample(state->field, (nf_batch){&centre, 1, &distance, NULL}, state->scratch))
        return false;
    state->seen = nf_max(state->seen, fabsf(distance));
    nf_box upper = nf_box_split(&box);
    return search_box(state, box) && search_box(state, upper);
}

/// Bounds the absolute distance over a grid's samples, tightly where that is above `enough`.
static bool bound_distance(const nf_field *field, const nf_layout *layout, double enough,
                           const nf_host *host, double *bound, nf_error *error)
{
    nf_block all = {.layout = layout, .size = {layout->size[0], layout->size[1], layout->size[2]}};
    nf_arena scratch = {.allocator = host->allocator, .error = error};
    search state = {nf_field_fit(field, layout, false, host, &scratch), &scratch,
                    nf_box_radius(&layout->bounds) / 256, enough, .host = host};
    bool done = state.field && search_box(&state, nf_block_box(&all));
    nf_arena_clear(&scratch);
    *bound = state.bound;
    return done;
}

static bool plan_integers(const nf_field *field, const nf_bake_options *options, nf_grid_info *info,
                          nf_error *error)
{
    double cell = nf_layout_cell(&info->layout);
    double span = options->range * cell;
    if (options->mask) {
        span = cell;
    } else if (options->range == 0 && field->dimension == 2) {
        span = DEFAULT_RANGE_2D * cell;
    } else if (options->range == 0) {
        span = nf_max(nf_box_longest_side(&info->layout.bounds) / 4, 16 * cell);
    } else if (options->range == NF_RANGE_FULL) {
        if (!bound_distance(field, &info->layout, 0, &options->host, &span, error))
            return false;
        span = nf_max(2 * span, cell);
    }
    info->encoding.scale = options->inside_positive ? span : -span;
    info->encoding.offset = -info->encoding.scale / 2;
    return true;
}

/// Refuses a grid whose distances would overflow a half, or vanish below its smallest steps.
static bool check_half_range(const nf_field *field, const nf_grid_info *info, const nf_host *host,
                             nf_error *error)
{
    double unit = fabs(info->encoding.scale);
    double largest;
    if (!bound_distance(field, &info->layout, NF_LARGEST_HALF * unit / 2, host, &largest, error))
        return false;
    if (largest > NF_LARGEST_HALF * unit)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "values reach about %.3g, and f16 ends at 65504; normalize them or use f32",
                       largest / unit);
    double cell = nf_layout_cell(&info->layout) / unit;
    if (cell < 0x1p-20)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "cells of %.3g are too small for f16; normalize the values or use f32",
                       cell);
    return true;
}

bool nf_bake_check(const nf_bake_options *options, nf_error *error)
{
    double range = options->range;
    if (!(range == 0 || range == NF_RANGE_FULL ||
          (range >= 1 / WIDEST_RANGE && range <= WIDEST_RANGE)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the range is %g; it must be from %g to %g cells, or full", range,
                       1 / WIDEST_RANGE, WIDEST_RANGE);
    if (options->mask && (range != 0 || options->type != NF_SDF ||
                          (options->format != NF_FORMAT_AUTO && options->format != NF_FORMAT_U8)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a mask is one u8 channel; leave out the format, type and range");
    return nf_space_check(options->space, error) && nf_check_layout_options(options, error);
}

bool nf_bake_plan(const nf_field *field, const nf_bake_options *options, nf_grid_info *info,
                  nf_error *error)
{
    nf_bake_options defaults = nf_bake_defaults();
    options = options ? options : &defaults;
    if (!field || !info)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field and info must not be NULL");
    *info = (nf_grid_info){0};
    if (!nf_bake_check(options, error) || !nf_choose_layout(field, options, &info->layout, error))
        return false;

    // All is planned in the field's own space, and converted last.
    nf_conversion conversion = nf_conversion_of(field, options->space);
    nf_format format = options->format == NF_FORMAT_AUTO ? NF_FORMAT_F32 : options->format;
    format = options->mask ? NF_FORMAT_U8 : format;
    double sign = options->inside_positive ? -1 : 1;
    double unit =
        options->normalize ? nf_box_longest_side(&info->layout.bounds) : 1 / conversion.scale;
    info->encoding = (nf_encoding){format, sign * unit, 0, options->type};
    if ((nf_format_is_integer(format) && !plan_integers(field, options, info, error)) ||
        !nf_grid_check_info(info, error) ||
        (format == NF_FORMAT_F16 && !check_half_range(field, info, &options->host, error)))
        return false;

    *info = nf_convert_info(&conversion, info);
    if (!nf_format_is_integer(format) && !options->normalize)
        info->encoding.scale = sign; // Without the rounding.
    info->is_mask = options->mask;
    if (field->dimension == 3)
        info->space = nf_space_or(options->space, field->space);
    return nf_grid_check_info(info, error);
}
