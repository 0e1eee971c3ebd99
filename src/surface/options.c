#include "surface/options.h"

#include "base/error.h"
#include "field/field.h"
#include "field/layout.h"
#include "field/texels.h"

enum { CONTOUR_RESOLUTION = 1024 };

/// In cells.
#define SURFACE_TOLERANCE 0.002
#define CONTOUR_TOLERANCE 0.02

nf_extract_options nf_extract_defaults(void)
{
    nf_extract_options options = {.grid = nf_bake_defaults(), .tolerance = NF_TOLERANCE_AUTO};
    options.grid.keep_thin = true;
    return options;
}

bool nf_extract_check(const nf_extract_options *options, nf_error *error)
{
    if (!(fabs(options->offset) <= NF_MAX_COORDINATE / NF_MAX_GRID_SIDE))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the offset is %g; it must be within %.0g of 0",
                       options->offset, NF_MAX_COORDINATE / NF_MAX_GRID_SIDE);
    double tolerance = options->tolerance;
    if (!(tolerance == NF_TOLERANCE_AUTO || (tolerance >= 0 && tolerance <= 1)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the tolerance is %g; it must be from 0 to 1 cell",
                       tolerance);
    if ((unsigned)options->normals > NF_NORMALS_BEVEL)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the normals must be auto, sharp, smooth or bevel");
    return nf_check_layout_options(&options->grid, error);
}

/// Past what a grid's texels hold, every clamped one would count as inside, or none could.
static bool check_range(const nf_field *field, double offset, nf_error *error)
{
    const nf_grid *grid = nf_field_grid(field);
    if (!grid || offset == 0)
        return true;
    const nf_grid_info *info = nf_grid_describe(grid);
    const nf_encoding *encoding = &info->encoding;
    double reach = info->band > 0 ? info->band : INFINITY;
    if (nf_format_is_integer(encoding->format))
        reach =
            nf_min(reach, nf_max(fabs(encoding->offset), fabs(encoding->offset + encoding->scale)));
    return fabs(offset) < reach ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "it holds distances only up to %.3g, and the offset is %g; use its source, or "
                   "bake it with a wider range",
                   reach, offset);
}

bool nf_extract_leaves_cells_open(const nf_field *field, const nf_extract_options *options)
{
    const nf_bake_options *grid = &options->grid;
    return !grid->resolution && !grid->size[0] && grid->voxel == 0 && !nf_field_own_layout(field);
}

bool nf_extract_settle(const nf_field *field, int dimension, const nf_extract_options *given,
                       nf_extract_options *settled, nf_error *error)
{
    *settled = given ? *given : nf_extract_defaults();
    if (!field)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL");
    if (dimension == 3 && field->dimension == 2)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a 2D field has no triangles; write its contour as .svg, or give it depth "
                       "in a formula with op_extrude");
    if (dimension == 2 && field->dimension == 3)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a 3D field has no contour; write its surface as .glb, .obj, .stl or .ply, "
                       "or slice it in a formula of a vec2");
    if (!nf_extract_check(settled, error) || !check_range(field, settled->offset, error))
        return false;
    if (settled->tolerance == NF_TOLERANCE_AUTO)
        settled->tolerance = dimension == 2 ? CONTOUR_TOLERANCE : SURFACE_TOLERANCE;
    if (dimension == 2 && nf_extract_leaves_cells_open(field, settled))
        settled->grid.resolution = CONTOUR_RESOLUTION;
    return true;
}

bool nf_extract_layout(const nf_field *field, const nf_extract_options *options, double margin,
                       nf_layout *layout, nf_error *error)
{
    nf_bake_options grid = options->grid;
    if (margin <= 0 || grid.has_bounds || field->tiles)
        return nf_choose_layout(field, &grid, layout, error);

    const nf_layout *own = nf_field_own_layout(field);
    nf_box box = field->bounds;
    for (int axis = 0; axis < field->dimension; axis++) {
        // By whole cells of the field's own, so that the samples stay on them.
        double cell = own ? nf_layout_spacing(own, axis) : 0;
        double growth = own ? ceil(margin / cell + 1) * cell : margin;
        box.min[axis] -= growth;
        box.max[axis] += growth;
    }
    if (own) {
        grid.has_bounds = true;
        grid.bounds = box;
    }
    return (own || nf_bake_cover(field, box, &grid, error)) &&
           nf_choose_layout(field, &grid, layout, error);
}
