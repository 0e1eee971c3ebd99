// The dense grid's storage.
#include "field/grid.h"

#include "base/error.h"
#include "base/parallel.h"
#include "field/grid_view.h"
#include "field/texels.h"

#include <stdatomic.h>

static size_t count_cubes(const nf_layout *layout)
{
    size_t count = nf_layout_dimension(layout) == 3;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)layout->size[axis] < NF_GRID_CUBE
                     ? 0
                     : nf_groups((size_t)layout->size[axis], NF_GRID_CUBE);
    return count;
}

/// These are found from the texels when they are first needed.
static void clear_caches(nf_grid *grid)
{
    for (size_t i = 0, count = count_cubes(&grid->info.layout); i < count; i++)
        atomic_init(&grid->cubes[i], NF_UNKNOWN_CUBE);
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            grid->shape.margins[axis][side] = -1;
            grid->true_distance.margins[axis][side] = -1;
        }
    }
}

nf_grid *nf_grid_allocate(const nf_grid_info *info, void **texels, const nf_allocator *allocator,
                          nf_error *error)
{
    nf_isa isa;
    if (!nf_grid_check_info(info, error) || !nf_isa_choose(&isa, error))
        return NULL;
    nf_grid *grid = nf_allocate(
        allocator, 1, sizeof *grid + count_cubes(&info->layout) * sizeof *grid->cubes, error);
    if (!grid)
        return NULL;
    nf_field field = {.methods = &nf_grid_methods,
                      .dimension = nf_layout_dimension(&info->layout),
                      .bounds = info->layout.bounds,
                      .space = info->space};
    int channels = nf_distance_type_channels(info->encoding.type);
    *grid =
        (nf_grid){.shape = {.field = field, .grid = grid, .channel = channels > 1 ? NF_MEDIAN : 0},
                  .true_distance = {.field = field, .grid = grid, .channel = 3},
                  .info = *info,
                  .channels = (size_t)channels,
                  .isa = isa,
                  .allocator = *allocator};
    *texels = grid->texels = nf_allocate(allocator, nf_grid_bytes(info), 1, error);
    if (!grid->texels) {
        nf_grid_free(grid);
        return NULL;
    }
    clear_caches(grid);
    return grid;
}

static nf_interval scan_all(const nf_grid *grid, int channel)
{
    const int *size = grid->info.layout.size;
    return nf_grid_scan(grid, channel, (int[]){0, 0, 0},
                        (int[]){size[0] - 1, size[1] - 1, size[2] - 1});
}

static bool is_finite(const nf_grid *grid)
{
    for (size_t channel = 0; channel < grid->channels; channel++) {
        nf_interval all = scan_all(grid, (int)channel);
        if (!isfinite(all.low) || !isfinite(all.high))
            return false;
    }
    return true;
}

bool nf_grid_check_texels(const nf_grid *grid, nf_error *error)
{
    nf_format format = grid->info.encoding.format;
    if (nf_format_is_integer(format) || is_finite(grid))
        return true;
    size_t width = (size_t)grid->info.layout.size[0], height = (size_t)grid->info.layout.size[1];
    size_t count = nf_grid_bytes(&grid->info) / nf_format_bytes(format);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(nf_texel_value(format, grid->texels, i)))
            continue;
        size_t texel = i / grid->channels;
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the texel at x %zu, y %zu, z %zu is not a finite number", texel % width,
                       texel / width % height, texel / width / height);
    }
    return true;
}

nf_grid *nf_grid_create(const nf_grid_info *info, const void *texels, const nf_host *host,
                        nf_error *error)
{
    if (!info || !texels) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the grid's info and texels must not be NULL");
        return NULL;
    }
    void *copy;
    nf_grid *grid = nf_grid_allocate(info, &copy, &nf_host_or_default(host)->allocator, error);
    if (!grid)
        return NULL;
    memcpy(copy, texels, nf_grid_bytes(info));
    if (!nf_grid_check_texels(grid, error)) {
        nf_grid_free(grid);
        return NULL;
    }
    return grid;
}

void nf_grid_free(nf_grid *grid)
{
    if (!grid)
        return;
    nf_allocator allocator = grid->allocator;
    nf_release(&allocator, grid->texels);
    nf_release(&allocator, grid);
}

const nf_grid_info *nf_grid_describe(const nf_grid *grid)
{
    return &grid->info;
}

const void *nf_grid_texels(const nf_grid *grid)
{
    return grid->texels;
}

nf_interval nf_grid_extremes(const nf_grid *grid)
{
    return scan_all(grid, grid->shape.channel);
}

nf_field *nf_grid_field(nf_grid *grid)
{
    return grid ? &grid->shape.field : NULL;
}

const nf_grid *nf_field_grid(const nf_field *field)
{
    return field && field->methods == &nf_grid_methods ? ((const nf_grid_view *)field)->grid : NULL;
}

const nf_field *nf_field_true_distance(const nf_field *field)
{
    const nf_grid *grid = nf_field_grid(field);
    return grid && grid->info.encoding.type == NF_MTSDF ? &grid->true_distance.field : field;
}
