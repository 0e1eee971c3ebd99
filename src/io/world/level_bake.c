#include "io/world/level_bake.h"

#include "base/error.h"
#include "mesh/thin.h"

#include <stdio.h>
#include <stdlib.h>

/// Raise this with any change that makes a mesh bake to other bytes within one NF_VERSION.
#define RECIPE NF_VERSION ".3"

/// Voxels along the longest side of a shape.
enum {
    FOR_A_METRE = 50,
    FOR_A_METRE_OF_FOLIAGE = 70, // What is cut out is mostly edge, and its shadow shows that.
    FEWEST_BY_DEFAULT = 16,
    MOST_BY_DEFAULT = 512,
    FEWEST = 8,
    MOST_BY_BUDGET = 1024,
    QUICK = 64,
};

/// In voxels. Past a shell's thickness, this leaves room for the field to continue smoothly.
enum { PADDING = 3 };

/// Sheets are as thin as filtering is sure to keep, since their thickness widens their shadows.
#define SHEET_VOXELS (NF_THIN_CELLS + 0.02)

/// A shape whose cost is above this takes about half a second on one thread. It gets them all, so
/// that progress and cancelling stay prompt.
#define LONG_BAKE 1e6

/// In metres. If most meshes of a level are longer than the first of these, or shorter than the
/// second, its unit is in doubt. A small one is then taken to be at least the third.
#define HUGE_MESH 48
#define TINY_MESH 0.06
#define SMALL_MESH 0.5

/// The bytes that a level of huge meshes is aimed at, for the whole and for each mesh, and about
/// what a square voxel of surface takes.
#define BYTES_FOR_A_LEVEL 16e6
#define BYTES_FOR_A_MESH 0.25e6
#define BYTES_FOR_AREA 16

/// The next value on the ladder. The slack keeps rounding in a rotation from costing a step.
static double round_up(double value)
{
    return exp2(ceil(NF_STEPS_TO_DOUBLE * log2(value) - 1e-3) / NF_STEPS_TO_DOUBLE);
}

/// At step 0.
static double asked_voxel(const nf_level *level, const nf_level_shape *shape,
                          const nf_pack_options *options)
{
    if (options->voxel > 0)
        return options->voxel / round_up(shape->scale);
    double length = round_up(shape->length);
    double count =
        (shape->is_painted ? FOR_A_METRE_OF_FOLIAGE : FOR_A_METRE) * sqrt(length * level->unit);
    double side = nf_box_longest_side(&shape->bounds);
    return nf_clamp(length / count / round_up(shape->scale), side / MOST_BY_DEFAULT,
                    side / FEWEST_BY_DEFAULT);
}

static bool are_most_over(const nf_level *level, double metres)
{
    size_t over = 0, sized = 0;
    for (size_t i = 0; i < level->shape_count; i++) {
        over += level->shapes[i].length * level->unit > metres;
        sized += level->shapes[i].length > 0;
    }
    return 2 * over > sized || sized == 0;
}

static bool is_oversized(const nf_level *level)
{
    double excess = -BYTES_FOR_A_LEVEL;
    for (size_t i = 0; i < level->shape_count; i++) {
        const nf_level_shape *shape = &level->shapes[i];
        double voxel = shape->area > 0 ? asked_voxel(level, shape, &(nf_pack_options){0}) : 1;
        excess += BYTES_FOR_AREA * shape->area / (voxel * voxel) - BYTES_FOR_A_MESH;
    }
    return excess > 0;
}

// The unit is halved or doubled, so that a small edit seldom changes it.
void nf_level_doubt_unit(nf_level *level)
{
    if (are_most_over(level, HUGE_MESH)) {
        while (is_oversized(level) && are_most_over(level, SMALL_MESH))
            level->unit /= 2;
    } else if (!are_most_over(level, TINY_MESH)) {
        double stated = level->unit;
        while (!are_most_over(level, SMALL_MESH) && level->unit < NF_MAX_COORDINATE)
            level->unit *= 2;
        // The small meshes may be true props, among buildings that must not be blown up with them.
        while (level->unit > stated && is_oversized(level))
            level->unit /= 2;
    }
}

nf_shape_bake nf_level_plan(const nf_level *level, size_t shape, int step,
                            const nf_pack_options *options)
{
    const nf_asset *asset = level->asset;
    nf_shape_bake bake = {.key = level->shapes[shape].key, .shape = &level->shapes[shape]};
    double side = nf_box_longest_side(&bake.shape->bounds);
    if (side > 0) {
        double asked = asked_voxel(level, bake.shape, options);
        bake.voxel = nf_clamp(asked * exp2((double)step / NF_STEPS_TO_DOUBLE),
                              nf_min(asked, side / MOST_BY_BUDGET), side / FEWEST);
        bake.thickness = asset->mesh.thickness > 0
                             ? asset->mesh.thickness / round_up(bake.shape->scale)
                             : SHEET_VOXELS * bake.voxel;
    }
    const nf_space *space = &asset->model.space;
    const double settings[] = {
        bake.voxel,         bake.thickness, asset->mesh.sign, asset->cutouts == NF_CUTOUTS_EXACT,
        options->keep_thin, space->unit,    space->axes[0],   space->axes[1],
        space->axes[2]};
    nf_key_add(&bake.key, settings, sizeof settings);
    nf_key_add(&bake.key, RECIPE, strlen(RECIPE));
    // Instruction sets round differently. If there is none, the bake says so.
    const char *kernels = nf_instruction_set(NULL);
    nf_key_add(&bake.key, kernels, kernels ? strlen(kernels) : 0);
    return bake;
}

nf_level_steps nf_level_find_steps(const nf_level *level, const nf_pack_options *options)
{
    double most = FEWEST;
    for (size_t i = 0; i < level->shape_count; i++) {
        double side = nf_box_longest_side(&level->shapes[i].bounds);
        if (side > 0)
            most = nf_max(most, side / asked_voxel(level, &level->shapes[i], options));
    }
    double doublings = log2(nf_min(most, NF_MAX_COORDINATE) / FEWEST);
    nf_level_steps steps = {.finest = options->voxel > 0 ? 0 : -2 * NF_STEPS_TO_DOUBLE,
                            .coarsest = (int)ceil(NF_STEPS_TO_DOUBLE * doublings)};
    steps.quick = steps.coarsest - (int)(NF_STEPS_TO_DOUBLE * log2((double)QUICK / FEWEST));
    steps.quick = nf_max_int(steps.quick, steps.finest);
    return steps;
}

static bool bake_shape(const nf_level *level, nf_shape_bake *bake, bool keep_thin,
                       const nf_host *host, nf_arena *scratch)
{
    nf_mesh_options mending = {level->asset->mesh.sign, bake->thickness, *host};
    mending.host.progress = NULL;
    nf_bake_options options = nf_bake_defaults();
    options.voxel = bake->voxel;
    options.padding = PADDING;
    options.keep_thin = keep_thin;
    options.host = *host;
    nf_field *mesh = NULL;
    bool done = nf_level_field(level, bake->shape, bake->voxel, &mending, &mesh, scratch) &&
                (!mesh || (bake->volume = nf_bake_bricks(mesh, &options, scratch->error)));
    nf_field_free(mesh);
    bake->bytes = bake->volume ? nf_bricks_bytes(nf_bricks_describe(bake->volume)) : 0;
    if (!done && scratch->error && scratch->error->status != NF_ERROR_CANCELLED) {
        char place[256];
        snprintf(place, sizeof place, "the mesh '%.200s'", bake->shape->name);
        nf_error_locate(scratch->error, place);
    }
    return done;
}

/// A square voxel of a shape's box takes about as long as a triangle.
static double cost_of(const nf_shape_bake *bake)
{
    double cost = (double)bake->shape->triangles;
    for (int axis = 0; bake->voxel > 0 && axis < 3; axis++)
        cost += (nf_box_side(&bake->shape->bounds, axis) / bake->voxel + 2 * PADDING) *
                (nf_box_side(&bake->shape->bounds, (axis + 1) % 3) / bake->voxel + 2 * PADDING);
    return cost;
}

static int compare_costs(const void *first, const void *second)
{
    double a = cost_of(*(nf_shape_bake *const *)first),
           b = cost_of(*(nf_shape_bake *const *)second);
    return (a < b) - (a > b);
}

typedef struct batch {
    const nf_level *level;
    nf_shape_bake **bakes;
    const nf_pack_options *options;
    nf_stage stage; ///< Of the shape that has all the threads.
} batch;

static void relay_progress(void *user, double fraction)
{
    const batch *work = user;
    const nf_host *host = &work->options->host;
    host->progress(
        host->user,
        nf_min(work->stage.from + fraction * (work->stage.to - work->stage.from), work->stage.to));
}

static bool relay_cancelled(void *user)
{
    const nf_host *host = &((const batch *)user)->options->host;
    return host->cancelled(host->user);
}

static bool bake_on_all_threads(batch *work, nf_error *error)
{
    nf_host host = work->options->host;
    host.progress = host.progress ? relay_progress : NULL;
    host.cancelled = host.cancelled ? relay_cancelled : NULL;
    host.user = work;
    nf_arena scratch = {.allocator = host.allocator, .error = error};
    bool done = bake_shape(work->level, *work->bakes, work->options->keep_thin, &host, &scratch);
    nf_arena_clear(&scratch);
    return done;
}

static bool bake_on_one_thread(void *data, size_t index, nf_arena *scratch)
{
    const batch *work = data;
    nf_host serial = {.threads = 1, .allocator = scratch->allocator};
    return bake_shape(work->level, work->bakes[index], work->options->keep_thin, &serial, scratch);
}

// Large shapes go one at a time. Small ones cannot keep threads busy, and so go side by side.
bool nf_level_bake(const nf_level *level, nf_shape_bake **bakes, size_t count,
                   const nf_pack_options *options, nf_stage stage, nf_error *error)
{
    qsort((void *)bakes, count, sizeof(nf_shape_bake *), compare_costs);
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += cost_of(bakes[i]);
    double pace = count > 0 ? (stage.to - stage.from) / left : 0;
    batch work = {level, bakes, options, {stage.from, stage.from}};
    for (int threads = nf_host_threads(&options->host); count > 0; count--, work.bakes++) {
        double cost = cost_of(*work.bakes);
        if (cost < nf_min(left / (2 * threads), LONG_BAKE))
            break;
        work.stage = (nf_stage){work.stage.to, nf_min(work.stage.to + cost * pace, stage.to)};
        if (!bake_on_all_threads(&work, error))
            return false;
        left -= cost;
    }
    return nf_parallel_for(&options->host, (nf_stage){work.stage.to, stage.to}, count,
                           bake_on_one_thread, &work, error);
}
