// The global field: which cells are out of date, and the pieces that they are recomputed in.
#include "world/clipmaps.h"

#include "base/error.h"
#include "field/device.h"

enum {
    LEAST_SIDE = 8,
    WIDEST_BAND = 32,
    MOST_PATCHES = 256, // Past this many in a level, finding them would take as long as a rebuild.
    MOST_PIECE_AREA = 2048, // Cuts a thin slab into enough pieces to share.
    LEAST_SHARED = 20000,   // Fewer cells take less time than starting a thread does.
};

/// Cells that changes to the world may have reached, and the box around those changes.
typedef struct patch {
    nf_cells cells;
    nf_box changed;
} patch;

typedef struct updating {
    nf_clipmaps *clipmaps;
    nf_list pieces;
    double cell_count;
} updating;

nf_clipmap_options nf_clipmap_defaults(void)
{
    return (nf_clipmap_options){.levels = 4, .resolution = 128, .band = 4};
}

static double count_cells(const nf_cells *cells)
{
    return nf_box_side(cells, 0) * nf_box_side(cells, 1) * nf_box_side(cells, 2);
}

/// Rows stay long, as they are stored in one piece.
static void add_pieces(updating *work, int level, nf_cells cells)
{
    double depth =
        nf_min(nf_box_side(&cells, 0), nf_min(nf_box_side(&cells, 1), nf_box_side(&cells, 2)));
    if (count_cells(&cells) <= nf_min(NF_CLIPMAP_PIECE, MOST_PIECE_AREA * depth)) {
        NF_PUSH(&work->pieces, &(nf_clipmap_piece){level, cells});
        return;
    }
    int axis = nf_box_side(&cells, 2) >= nf_box_side(&cells, 1) ? 2 : 1;
    if (nf_box_side(&cells, 0) > 8 * nf_box_side(&cells, axis))
        axis = 0;
    nf_cells upper = cells;
    cells.max[axis] = upper.min[axis] = floor(nf_box_centre(&cells).at[axis]);
    add_pieces(work, level, cells);
    add_pieces(work, level, upper);
}

/// Cuts the cells where their texels wrap around.
static void add_regions(updating *work, int level, nf_cells cells)
{
    nf_clipmap_region region = {.level = level};
    int resolution = work->clipmaps->resolution;
    for (int axis = 0; axis < 3; axis++) {
        region.first[axis] = nf_clipmap_wrap(work->clipmaps, cells.min[axis]);
        region.size[axis] = (int)nf_box_side(&cells, axis);
        if (region.first[axis] + region.size[axis] > resolution) {
            nf_cells upper = cells;
            region.size[axis] = resolution - region.first[axis];
            cells.max[axis] = upper.min[axis] = cells.min[axis] + region.size[axis];
            add_regions(work, level, upper);
        }
    }
    NF_PUSH(&work->clipmaps->regions, &region);
    work->cell_count += count_cells(&cells);
    add_pieces(work, level, cells);
}

/// Adds a patch to a set of which no two overlap, merging it with those that it meets. Returns the
/// new count.
static int merge_patch(patch *patches, int count, patch added)
{
    for (int i = 0; i < count; i++) {
        nf_cells shared = added.cells;
        if (nf_cells_clip(&shared, &patches[i].cells)) {
            nf_box_merge(&added.cells, &patches[i].cells);
            nf_box_merge(&added.changed, &patches[i].changed);
            patches[i] = patches[--count];
            i = -1;
        }
    }
    patches[count] = added;
    return count + 1;
}

/// Finds what the world's changes touched of the cells that are kept. Fails if they are too many.
static bool find_patches(const nf_clipmaps *clipmaps, int level, const nf_cells *kept,
                         patch *patches, int *count)
{
    const nf_world *world = clipmaps->world;
    if (world->change_count - clipmaps->change_count > NF_KEPT_CHANGES)
        return false;
    for (uint64_t i = clipmaps->change_count; i < world->change_count; i++) {
        const nf_box *changed = &world->changes[i % NF_KEPT_CHANGES];
        patch added = {nf_cells_near(clipmaps, level, changed), *changed};
        if (!nf_cells_clip(&added.cells, kept))
            continue;
        if (*count == MOST_PATCHES)
            return false;
        *count = merge_patch(patches, *count, added);
    }
    return true;
}

/// Whether a cell's surface is as far off as a change is. `gap` is squared, in steps of a texel.
static bool is_reached(int texel, float gap)
{
    int reach = nf_max_int(129 - texel, 1);
    return gap <= (float)(reach * reach);
}

/// Cuts a patch down to the cells that are no further from the changes than from the surface that
/// they hold. No instance there can have set the others, or can now. Returns whether any are left.
static bool trim_patch(const nf_clipmaps *clipmaps, int level, patch *trimmed)
{
    const nf_cells cells = trimmed->cells;
    double cell = clipmaps->levels[level].view.cell,
           steps = UINT8_MAX / (2 * clipmaps->band * cell);
    float gaps[3][NF_MAX_CLIPMAP_SIDE]; // Squared, in steps of a texel.
    int size[3], stored[3][NF_MAX_CLIPMAP_SIDE], side = clipmaps->resolution;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = (int)nf_box_side(&cells, axis);
        int first = nf_clipmap_wrap(clipmaps, cells.min[axis]);
        for (int i = 0; i < size[axis]; i++) {
            double at = (cells.min[axis] + i + 0.5) * cell;
            double gap =
                steps * (at - nf_clamp(at, trimmed->changed.min[axis], trimmed->changed.max[axis]));
            gaps[axis][i] = (float)(gap * gap);
            stored[axis][i] = first + i < side ? first + i : first + i - side;
        }
    }
    trimmed->cells = NF_EMPTY_BOX;
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            const uint8_t *row = clipmaps->levels[level].texels +
                                 ((size_t)stored[2][z] * side + stored[1][y]) * side;
            float across = gaps[1][y] + gaps[2][z];
            int low = 0, high = size[0];
            while (low < high && !is_reached(row[stored[0][low]], gaps[0][low] + across))
                low++;
            while (low < high && !is_reached(row[stored[0][high - 1]], gaps[0][high - 1] + across))
                high--;
            const double *first = cells.min;
            if (low < high)
                nf_box_merge(&trimmed->cells,
                             &(nf_cells){{first[0] + low, first[1] + y, first[2] + z},
                                         {first[0] + high, first[1] + y + 1, first[2] + z + 1}});
        }
    }
    return trimmed->cells.min[0] < trimmed->cells.max[0];
}

/// The slabs of `window` that lie outside `kept`.
static void add_uncovered(updating *work, int level, nf_cells window, const nf_cells *kept)
{
    for (int axis = 2; axis >= 0; axis--) {
        nf_cells slab = window;
        if (window.min[axis] < kept->min[axis])
            slab.max[axis] = kept->min[axis];
        else
            slab.min[axis] = kept->max[axis];
        if (slab.min[axis] < slab.max[axis])
            add_regions(work, level, slab);
        window.min[axis] = kept->min[axis];
        window.max[axis] = kept->max[axis];
    }
}

static void move_window(nf_clipmap_level *level, int resolution, const double centre[3])
{
    double cell = level->view.cell;
    for (int axis = 0; axis < 3; axis++) {
        level->window.min[axis] = floor(centre[axis] / cell + 0.5 - resolution / 2.0);
        level->window.max[axis] = level->window.min[axis] + resolution;
        level->view.layout.bounds.min[axis] = level->window.min[axis] * cell;
        level->view.layout.bounds.max[axis] = level->window.max[axis] * cell;
    }
}

static void plan_level(updating *work, int index, const double centre[3])
{
    nf_clipmaps *clipmaps = work->clipmaps;
    nf_clipmap_level *level = &clipmaps->levels[index];
    nf_cells kept = level->window;
    patch patches[MOST_PATCHES];
    int count = 0;
    move_window(level, clipmaps->resolution, centre);
    if (!clipmaps->is_current || !nf_cells_clip(&kept, &level->window) ||
        !find_patches(clipmaps, index, &kept, patches, &count)) {
        add_regions(work, index, level->window);
        return;
    }
    add_uncovered(work, index, level->window, &kept);
    for (int i = 0; i < count; i++)
        if (trim_patch(clipmaps, index, &patches[i]))
            add_regions(work, index, patches[i].cells);
}

static bool fill_piece(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const nf_clipmap_job *job = data;
    const nf_clipmap_piece *piece = &job->pieces[index];
    NF_PICK(job->clipmaps->isa, nf_fill_clipmap)(job->clipmaps, piece->level, &piece->cells);
    return true;
}

static bool fill_pieces(const updating *work, nf_host host, nf_error *error)
{
    nf_clipmap_job job = {work->clipmaps, work->pieces.items, work->pieces.count, work->cell_count};
    nf_outcome outcome = NF_OFFER(clipmaps, &job, &host, error);
    if (outcome != NF_LEFT_TO_CPU)
        return outcome == NF_DONE;
    if (job.cell_count < LEAST_SHARED)
        host.threads = 1;
    return nf_parallel_for(&host, NF_WHOLE_JOB, job.count, fill_piece, &job, error);
}

bool nf_clipmaps_update(nf_clipmaps *clipmaps, const double centre[3], const nf_host *host,
                        nf_error *error)
{
    if (!clipmaps || !centre || !nf_within_world(centre))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "clipmaps need a centre that is within %g of the origin",
                       NF_MAX_WORLD_EXTENT);
    clipmaps->store.error = error;
    clipmaps->store.top = (nf_arena_mark){0};
    clipmaps->regions = NF_LIST(nf_clipmap_region, &clipmaps->store);
    updating work = {.clipmaps = clipmaps, .pieces = NF_LIST(nf_clipmap_piece, &clipmaps->store)};
    for (int level = 0; level < clipmaps->level_count; level++)
        plan_level(&work, level, centre);

    clipmaps->change_count = clipmaps->world->change_count;
    clipmaps->is_current = !work.pieces.failed && !clipmaps->regions.failed &&
                           fill_pieces(&work, *nf_host_or_default(host), error);
    if (!clipmaps->is_current)
        clipmaps->regions.count = 0;
    return clipmaps->is_current;
}

static bool check_options(const nf_clipmap_options *options, nf_error *error)
{
    if (options->levels < 1 || options->levels > NF_MAX_CLIPMAP_LEVELS)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "clipmaps have from 1 to %d levels, not %d",
                       NF_MAX_CLIPMAP_LEVELS, options->levels);
    if (options->resolution < LEAST_SIDE || options->resolution > NF_MAX_CLIPMAP_SIDE)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a clipmap's resolution is from %d to %d, not %d",
                       LEAST_SIDE, NF_MAX_CLIPMAP_SIDE, options->resolution);
    if (!(options->cell >= 1e-6 && options->cell <= 1e6))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a clipmap's cell is from 1e-06 to 1e+06, not %g",
                       options->cell);
    if (!(options->band >= 1 && options->band <= WIDEST_BAND))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a clipmap's band is from 1 to %d cells, not %g",
                       WIDEST_BAND, options->band);
    return true;
}

static bool add_level(nf_clipmaps *clipmaps, double cell, nf_error *error)
{
    int side = clipmaps->resolution;
    size_t bytes = (size_t)side * (size_t)side * (size_t)side;
    uint8_t *texels = nf_allocate(&clipmaps->store.allocator, bytes + sizeof(int32_t), 1, error);
    if (!texels)
        return false;
    memset(texels + bytes, 0, sizeof(int32_t));
    double span = 2 * clipmaps->band * cell;
    clipmaps->levels[clipmaps->level_count++] =
        (nf_clipmap_level){.view = {{.size = {side, side, side}},
                                    cell,
                                    {NF_FORMAT_U8, -span, span / 2, NF_SDF},
                                    texels},
                           .texels = texels};
    return true;
}

nf_clipmaps *nf_clipmaps_create(const nf_world *world, const double centre[3],
                                const nf_clipmap_options *options, nf_error *error)
{
    if (!world) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the world must not be NULL");
        return NULL;
    }
    nf_clipmap_options chosen = options ? *options : nf_clipmap_defaults();
    if (chosen.cell == 0)
        chosen.cell = NF_DEFAULT_CLIPMAP_CELL / nf_world_metres(world);
    nf_clipmaps *clipmaps = check_options(&chosen, error)
                                ? nf_allocate(&chosen.host.allocator, 1, sizeof *clipmaps, error)
                                : NULL;
    if (!clipmaps)
        return NULL;
    *clipmaps = (nf_clipmaps){.world = world,
                              .isa = world->isa,
                              .resolution = chosen.resolution,
                              .band = chosen.band,
                              .store.allocator = chosen.host.allocator};
    bool done = true;
    for (int level = 0; done && level < chosen.levels; level++)
        done = add_level(clipmaps, ldexp(chosen.cell, level), error);
    if (done && nf_clipmaps_update(clipmaps, centre, &chosen.host, error))
        return clipmaps;
    nf_clipmaps_free(clipmaps);
    return NULL;
}

void nf_clipmaps_free(nf_clipmaps *clipmaps)
{
    if (!clipmaps)
        return;
    nf_allocator allocator = clipmaps->store.allocator;
    for (int level = 0; level < clipmaps->level_count; level++)
        nf_release(&allocator, clipmaps->levels[level].texels);
    nf_arena_clear(&clipmaps->store);
    nf_release(&allocator, clipmaps);
}

const nf_clipmap_region *nf_clipmaps_regions(const nf_clipmaps *clipmaps, size_t *count)
{
    *count = clipmaps->regions.count;
    return clipmaps->regions.items;
}

int nf_clipmaps_level_count(const nf_clipmaps *clipmaps)
{
    return clipmaps->level_count;
}

const nf_clipmap *nf_clipmaps_level(const nf_clipmaps *clipmaps, int level)
{
    return level >= 0 && level < clipmaps->level_count ? &clipmaps->levels[level].view : NULL;
}

void nf_clipmaps_sample(const nf_clipmaps *clipmaps, nf_points points, float *distances)
{
    NF_PICK(clipmaps->isa, nf_sample_clipmaps)(clipmaps, points, distances);
}
