// A uniform grid: every tile is widened to one size, so the packer sets them in rows, in order.
#include "base/error.h"
#include "text/atlas.h"

static int power_of_two_from(int least)
{
    int power = 1;
    while (power < least)
        power *= 2;
    return power;
}

static void raise_to_shape(int cell[2], nf_page_shape shape)
{
    if (shape == NF_PAGE_TIGHT || shape == NF_PAGE_FIXED)
        return;
    if (shape != NF_PAGE_POWER_RECTANGLE)
        cell[0] = cell[1] = nf_max_int(cell[0], cell[1]);
    for (int axis = 0; axis < 2; axis++) {
        int step = 1 << (shape - NF_PAGE_SQUARE);
        cell[axis] = shape >= NF_PAGE_POWER_SQUARE ? power_of_two_from(cell[axis])
                                                   : (cell[axis] + step - 1) / step * step;
    }
}

/// The texels that the tiles span along an axis, once they share an origin or a corner.
static int span_of(const nf_atlas *atlas, int axis, double *corner)
{
    double low = INFINITY, high = -INFINITY;
    for (const nf_atlas_glyph *each = atlas->glyphs; each < atlas->glyphs + atlas->count; each++) {
        double start = atlas->options.grid.fixed_origin[axis] ? each->corner[axis] : 0;
        low = each->size[axis] > 0 ? nf_min(low, start) : low;
        high = each->size[axis] > 0 ? nf_max(high, start + each->size[axis]) : high;
    }
    *corner = low < high ? low : 0;
    return (int)nf_clamp(high - low, 1, 2 * NF_MAX_PAGE_SIDE);
}

bool nf_atlas_choose_cell(nf_atlas *atlas, nf_error *error)
{
    const nf_atlas_options *options = &atlas->options;
    nf_atlas_grid_info *grid = &atlas->info.grid;
    int least[2], given[2] = {options->grid.cell[0], options->grid.cell[1]};
    if (given[0] == 0 && options->grid.columns > 0 && options->shape == NF_PAGE_FIXED)
        given[0] = nf_max_int(options->page_size[0] / options->grid.columns, 1);
    for (int axis = 0; axis < 2; axis++)
        grid->cell[axis] = least[axis] =
            span_of(atlas, axis, &grid->corner[axis]) + options->spacing;
    raise_to_shape(grid->cell, options->grid.cell_shape);
    for (int axis = 0; axis < 2; axis++) {
        grid->cell[axis] = given[axis] > 0 ? given[axis] : grid->cell[axis];
        grid->corner[axis] -= floor((grid->cell[axis] - least[axis]) / 2.0);
    }
    return (least[0] <= grid->cell[0] && least[1] <= grid->cell[1]) ||
           NF_FAIL(
               error, NF_ERROR_LIMIT,
               "the glyphs need cells of %d x %d texels, and the grid's are %d x %d; use larger "
               "cells or a smaller size",
               least[0], least[1], grid->cell[0], grid->cell[1]);
}

void nf_atlas_widen_tile(const nf_atlas *atlas, nf_tile *tile)
{
    const nf_atlas_grid_info *grid = &atlas->info.grid;
    for (int axis = 0; axis < 2; axis++) {
        int side = grid->cell[axis] - atlas->options.spacing;
        double texel = nf_box_side(&tile->bounds, axis) / tile->size[axis];
        double corner = atlas->options.grid.fixed_origin[axis]
                            ? grid->corner[axis]
                            : tile->corner[axis] - floor((side - tile->size[axis]) / 2.0);
        tile->bounds.min[axis] += (corner - tile->corner[axis]) * texel;
        tile->bounds.max[axis] = tile->bounds.min[axis] + side * texel;
        tile->corner[axis] = corner;
        tile->size[axis] = side;
    }
}
