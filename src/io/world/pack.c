// Packing a level: finding resolutions that fit, and using again what the old file has.
//
// The search for a budget goes by the true sizes of trial bakes. The file records them all, so a
// later pack takes the very same path, and bakes only the trials of the shapes that changed.
#include "base/error.h"
#include "base/platform.h"
#include "io/world/level_bake.h"
#include "io/world/nfw_file.h"

#include <stdlib.h>

/// The most steps from one trial down to a finer one, which bounds how far it can overshoot.
enum { LONGEST_LEAP = 2 * NF_STEPS_TO_DOUBLE };

typedef struct packing {
    nf_pack_options options;
    nf_pack_report report;
    nf_arena store;
    nf_level level;
    nf_nfw_contents old; ///< Its bakes are sorted by key.
    /// For each shape: the last trial, and the finest that has fitted.
    nf_shape_bake *tried, *kept;
    nf_shape_bake **pending;
    nf_list records; ///< An nf_nfw_bake for each shape in each trial.
    double progress;
} packing;

nf_pack_options nf_pack_defaults(void)
{
    return (nf_pack_options){.keep_thin = true};
}

static bool check(const char *path, const nf_pack_options *options, nf_output *output,
                  nf_error *error)
{
    nf_bake_options bake = nf_bake_defaults();
    bake.voxel = options->voxel;
    if (!(options->budget >= 0 && options->budget < INFINITY))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the budget is %g bytes; it must be above 0",
                       options->budget);
    return nf_bake_check(&bake, error) && (!path || nf_nfw_plan(output, path, error));
}

bool nf_pack_check(const char *path, const nf_pack_options *options, nf_error *error)
{
    nf_pack_options chosen = options ? *options : nf_pack_defaults();
    nf_output output;
    return check(path, &chosen, &output, error);
}

/// An old file that is missing, damaged or too new is no fault: it is only of no use.
static bool read_old_file(packing *self, const char *path)
{
    if (!path || self->options.fresh)
        return true;
    nf_error cause, *error = self->store.error;
    self->store.error = &cause;
    bool read = nf_nfw_load_contents(path, &self->options.host, &self->store, &self->old);
    self->store.error = error;
    if (self->old.bake_count > 0)
        qsort(self->old.bakes, self->old.bake_count, sizeof *self->old.bakes, nf_key_compare);
    return read || cause.status == NF_ERROR_INPUT || cause.status == NF_ERROR_FILE ||
           NF_FAIL(error, cause.status, "%s", cause.message);
}

static nf_nfw_bake *find_record(nf_nfw_bake *records, size_t count, const nf_key *key)
{
    return count > 0 ? bsearch(key, records, count, sizeof *records, nf_key_compare) : NULL;
}

static bool bake_pending(packing *self, size_t count, double share_of_the_rest)
{
    nf_stage stage = {self->progress, 1 - (1 - self->progress) * (1 - share_of_the_rest)};
    self->progress = stage.to;
    return nf_level_bake(&self->level, self->pending, count, &self->options, stage,
                         self->store.error);
}

/// Fills `tried`, baking only what has no known size, and adds up what the world would take.
static bool try_step(packing *self, int step, double *total)
{
    const nf_level *level = &self->level;
    size_t count = 0;
    for (size_t i = 0; i < level->shape_count; i++) {
        nf_shape_bake *bake = &self->tried[i];
        nf_field_free(bake->volume);
        *bake = nf_level_plan(level, i, step, &self->options);
        const nf_nfw_bake *known = find_record(self->old.bakes, self->old.bake_count, &bake->key);
        if (known)
            bake->bytes = known->bytes;
        else if (nf_key_compare(bake, &self->kept[i]) == 0)
            bake->bytes = self->kept[i].bytes;
        else
            self->pending[count++] = bake;
    }
    if (!bake_pending(self, count, self->options.budget > 0 ? 0.3 : 0.99))
        return false;
    *total = 0;
    for (size_t i = 0; i < level->shape_count; i++) {
        const nf_shape_bake *bake = &self->tried[i];
        *total += (double)bake->bytes;
        NF_PUSH(&self->records,
                &(nf_nfw_bake){{bake->key.words[0], bake->key.words[1]}, bake->bytes, -1});
    }
    for (size_t i = 0; i < level->node_count; i++)
        *total += self->tried[level->nodes[i].shape].bytes > 0 ? sizeof(nf_nfw_instance) : 0;
    return !self->records.failed;
}

static void keep_trial(packing *self)
{
    for (size_t i = 0; i < self->level.shape_count; i++) {
        if (nf_key_compare(&self->tried[i], &self->kept[i]) == 0)
            continue;
        nf_field_free(self->kept[i].volume);
        self->kept[i] = self->tried[i];
        self->tried[i].volume = NULL;
    }
}

/// Keeps a step that fits, and whose next finer one would not, or is not expected to.
static bool fit_budget(packing *self)
{
    double budget = self->options.budget, total;
    nf_level_steps steps = nf_level_find_steps(&self->level, &self->options);
    int too_fine = steps.finest - 1, fits = steps.coarsest + 1;
    for (int step = steps.quick; step > too_fine && step < fits;) {
        if (!try_step(self, step, &total))
            return false;
        // Size goes with the area in voxels, so it doubles in half the steps that they do.
        double spare = floor(NF_STEPS_TO_DOUBLE / 2.0 * log2(budget / nf_max(total, 1)));
        int next = step - (int)nf_clamp(spare, -steps.coarsest + steps.finest - 1, LONGEST_LEAP);
        if (total <= budget) {
            keep_trial(self);
            fits = step;
            step = nf_max_int(next, too_fine + 1);
        } else if (step == steps.coarsest) {
            return NF_FAIL(self->store.error, NF_ERROR_LIMIT,
                           "the level takes %.3g MB even at the lowest resolution; raise the "
                           "budget above that, or exclude some meshes",
                           total / 1e6);
        } else {
            too_fine = step;
            step = nf_min_int(nf_max_int(next, step + 1), fits - 1);
        }
    }
    return true;
}

static bool choose_resolutions(packing *self)
{
    size_t count = self->level.shape_count;
    nf_shape_bake *bakes = nf_arena_zeros(&self->store, 2 * count, sizeof *bakes);
    self->pending = (nf_shape_bake **)nf_arena_take(&self->store, count, sizeof(nf_shape_bake *));
    if (!bakes || !self->pending)
        return false;
    self->tried = bakes;
    self->kept = bakes + count;
    if (self->options.budget > 0)
        return fit_budget(self);
    nf_level_doubt_unit(&self->level);
    double total;
    if (!try_step(self, 0, &total))
        return false;
    keep_trial(self);
    return true;
}

/// Gets a volume for each kept bake that has only a size: from the old file, or else anew.
static bool gather_volumes(packing *self)
{
    nf_nfw_contents *old = &self->old;
    size_t count = 0;
    for (size_t i = 0; i < self->level.shape_count; i++) {
        nf_shape_bake *bake = &self->kept[i];
        if (bake->volume || bake->bytes == 0)
            continue;
        const nf_nfw_bake *known = find_record(old->bakes, old->bake_count, &bake->key);
        if (known && (uint64_t)known->volume < old->volume_count && old->volumes[known->volume]) {
            bake->volume = old->volumes[known->volume];
            old->volumes[known->volume] = NULL;
            self->report.reused++;
        } else {
            self->pending[count++] = bake;
        }
    }
    return bake_pending(self, count, 1);
}

static void sort_records(nf_list *list)
{
    nf_nfw_bake *records = list->items;
    qsort(records, list->count, sizeof *records, nf_key_compare);
    size_t distinct = 0;
    for (size_t i = 0; i < list->count; i++)
        if (distinct == 0 || nf_key_compare(&records[i], &records[distinct - 1]) != 0)
            records[distinct++] = records[i];
    list->count = distinct;
}

static nf_nfw_bake *record_of(const packing *self, size_t shape)
{
    return find_record(self->records.items, self->records.count, &self->kept[shape].key);
}

static bool add_volumes(packing *self, nf_world *world)
{
    sort_records(&self->records);
    for (size_t i = 0; i < self->level.shape_count; i++) {
        nf_field *volume = self->kept[i].volume;
        self->kept[i].volume = NULL;
        if (volume && (record_of(self, i)->volume =
                           nf_world_add_volume(world, volume, self->store.error)) < 0)
            return false;
    }
    self->report.baked = nf_world_volume_count(world) - self->report.reused;
    return nf_world_volume_count(world) > 0 ||
           NF_FAIL(self->store.error, NF_ERROR_INPUT,
                   "every face is transparent or has no area; mend its materials' alpha, or turn "
                   "cut-outs off");
}

static bool add_instances(packing *self, nf_world *world)
{
    const nf_pack_options *options = &self->options;
    nf_error *error = self->store.error;
    for (size_t i = 0; i < self->level.node_count; i++) {
        const nf_level_node *node = &self->level.nodes[i];
        int volume = (int)record_of(self, node->shape)->volume;
        self->report.empty_nodes += volume < 0;
        if (volume < 0)
            continue;
        int instance = nf_world_add(world, volume, &node->transform, error);
        if (instance < 0) {
            if (error && error->status == NF_ERROR_ARGUMENT)
                error->status = NF_ERROR_INPUT;
            if (*node->name)
                nf_error_locate(error, node->name);
            return false;
        }
        if (options->on_instance)
            options->on_instance(options->host.user, instance, node->name, node->mesh_name);
    }
    return nf_field_set_space(nf_world_field(world), self->level.asset->model.space, error);
}

static bool fill_world(packing *self, const nf_asset *asset, const char *path, nf_world *world)
{
    bool done = nf_level_survey(&self->level, asset, self->options.time, &self->store) &&
                read_old_file(self, path) && choose_resolutions(self) && gather_volumes(self) &&
                add_volumes(self, world) && add_instances(self, world);
    for (size_t i = 0; self->kept && i < self->level.shape_count; i++) {
        nf_field_free(self->tried[i].volume);
        nf_field_free(self->kept[i].volume);
    }
    nf_nfw_free_volumes(&self->old);
    if (!done)
        nf_error_locate(self->store.error, asset->model.path);
    return done;
}

nf_world *nf_pack(const nf_asset *asset, const char *path, const nf_pack_options *options,
                  nf_pack_report *report, nf_error *error)
{
    double start = nf_system_seconds();
    packing self = {.options = options ? *options : nf_pack_defaults()};
    const nf_host *host = &self.options.host;
    self.store = (nf_arena){.allocator = host->allocator, .error = error};
    self.records = NF_LIST(nf_nfw_bake, &self.store);
    nf_output output;
    bool is_valid = (asset || NF_FAIL(error, NF_ERROR_ARGUMENT, "the asset must not be NULL")) &&
                    check(path, &self.options, &output, error);
    nf_world *world = is_valid ? nf_world_create(host, error) : NULL;
    bool done = world && fill_world(&self, asset, path, world);
    self.report.compute_seconds = nf_system_seconds() - start;
    if (done && path) {
        done = nf_nfw_save(nf_world_field(world), self.records.items, self.records.count, &output,
                           host, error);
        self.report.file_bytes = output.size;
        self.report.write_seconds = nf_system_seconds() - start - self.report.compute_seconds;
    }
    nf_arena_clear(&self.store);
    if (done && report)
        *report = self.report;
    if (done)
        return world;
    nf_world_free(world);
    return NULL;
}
