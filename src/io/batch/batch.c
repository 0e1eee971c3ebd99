// A batch's plan: the name of each output, whether that name is free, and whether it is up to date.
#include "base/error.h"
#include "base/xxh64.h"
#include "io/batch/batch_search.h"
#include "io/find_file.h"
#include "io/volume/sidecar.h"
#include "io/volume/volume.h"

#include <nearfield/asset.h>
#include <nearfield/engine.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/// What is known of an item beyond what its caller sees.
typedef struct member {
    nf_batch_item *item;
    const nf_find *found;
    const char *source; ///< The input, from the output folder.
} member;

struct nf_batch {
    nf_error fault;
    nf_arena store;
    nf_record record;
    nf_batch_info info;
    member *members;
    uint64_t recipe;
    const char *folder;    ///< As it was spelled, with a slash at its end.
    nf_dictionary folders; ///< Those that hold outputs.
};

/// What only opening needs. Errors go to the batch's `fault`.
typedef struct planner {
    nf_batch *batch;
    const nf_batch_options *options;
    nf_search search;
    nf_path full;          ///< Of the output folder.
    nf_dictionary claims;  ///< The first member that wants each name.
    nf_dictionary sources; ///< The finds that are never replaced, by their place on the disk.
    nf_auditor auditor;
} planner;

const char *nf_batch_extension(nf_format format, const nf_save_options *save, int dimension)
{
    save = save ? save : &(nf_save_options){0};
    bool is_float = format == NF_FORMAT_F32 || format == NF_FORMAT_F16;
    const char *preset = nf_engine_extension(save->engine, dimension);
    if (save->compression != NF_COMPRESSION_NONE)
        return ".ktx2";
    if (preset)
        return is_float && strcmp(preset, ".png") == 0 ? ".exr" : preset;
    if (save->mips || (dimension == 3 && save->columns == 0))
        return ".dds";
    return is_float ? ".exr" : ".png";
}

/// Makes each folder of a path that ends with a slash.
static bool make_folders(const char *folder, nf_error *error)
{
    nf_path path;
    if (!nf_path_append(folder, "", &path, error))
        return false;
    path.text[strlen(path.text) - 1] = '\0';
    if (!*path.text || nf_file_exists(path.text))
        return !*path.text || nf_folder_check(path.text, error);
    char *name = path.text + (nf_path_name(path.text) - path.text), first = *name;
    *name = '\0';
    if (name > path.text && !make_folders(path.text, error))
        return false;
    *name = first;
    // Another batch may be making it too.
    return nf_folder_make(path.text, error) || nf_file_exists(path.text);
}

/// A full path as seen from a full folder, unless all that they share is the root.
static const char *path_from(nf_arena *store, const char *folder, const char *full)
{
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == full[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    if (shared <= strspn(full, "/"))
        return full;
    const char *path = full + shared;
    for (const char *at = folder + shared; (at = strchr(at, '/')); at++)
        path = nf_join_strings(store, "../", path);
    return path;
}

static const char *name_in_folder(const nf_batch *batch, const char *output)
{
    return output + strlen(batch->folder);
}

/// Of an item's two outputs, how many differ.
static int count_outputs(const nf_batch_item *item)
{
    return strcmp(item->outputs[0], item->outputs[1]) == 0 ? 1 : 2;
}

static bool name_outputs(planner *self, member *each)
{
    static const char *const defaults[] = {".png", ".dds"};
    nf_batch *batch = self->batch;
    const nf_find *found = each->found;
    nf_path bare;
    bool is_cut = !self->options->keep_extension && nf_path_with_extension(found->place, "", &bare);
    const char *stem =
        nf_join_strings(&batch->store, batch->folder, is_cut ? bare.text : found->place);
    bool is_flat = found->kind == NF_FIND_SVG ||
                   (found->kind == NF_FIND_BITMAP && !nf_path_has_extension(found->path, ".npy"));
    for (int i = 0; i < 2; i++) {
        int type = nf_is_asset_path(found->path) ? 1 : is_flat ? 0 : i;
        const char *extension = self->options->extensions[type];
        each->item->outputs[i] =
            nf_join_strings(&batch->store, stem, extension ? extension : defaults[type]);
    }
    each->source = path_from(&batch->store, self->full.text, found->full);
    return each->item->outputs[0] && each->item->outputs[1] && each->source;
}

static int compare_members(const void *first, const void *second)
{
    return strcmp(((const member *)first)->found->path, ((const member *)second)->found->path);
}

typedef struct disk_key {
    char text[40];
} disk_key;

static disk_key key_of(const nf_file_status *status)
{
    disk_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx64 " %" PRIx64, status->disk, status->number);
    return key;
}

/// A file that was reached twice counts once.
static bool list_members(planner *self)
{
    nf_batch *batch = self->batch;
    nf_find *finds = self->search.finds.items;
    nf_list members = NF_LIST(member, &batch->store);
    nf_dictionary seen = {.arena = &batch->store};
    for (nf_find *each = finds; each < finds + self->search.finds.count; each++) {
        bool is_ours =
            each->is_output || each->kind == NF_FIND_BAKED || each->kind == NF_FIND_SIDECAR;
        if (!each->fault && (each->is_input || !is_ours))
            nf_dictionary_set(&self->sources, key_of(&each->status).text, each);
        if (each->is_input && nf_dictionary_add(&seen, each->full))
            NF_PUSH(&members, &(member){.found = each});
    }
    nf_batch_item *items = nf_arena_take(&batch->store, members.count, sizeof *items);
    if (!items || members.failed || seen.failed || self->sources.failed)
        return false;
    qsort(members.items, members.count, sizeof(member), compare_members);
    batch->members = members.items;
    batch->info = (nf_batch_info){items, members.count, self->search.textures};
    for (size_t i = 0; i < members.count; i++) {
        member *each = &batch->members[i];
        items[i] = (nf_batch_item){.input = each->found->path, .bytes = each->found->status.size};
        each->item = &items[i];
        if (!name_outputs(self, each))
            return false;
    }
    return true;
}

/// Returns false only if memory runs out.
static bool refuse(nf_batch *batch, const member *each, nf_error *reason)
{
    nf_error_locate(reason, each->item->input);
    each->item->state = NF_BATCH_REFUSED;
    each->item->problem = nf_join_strings(&batch->store, reason->message, "");
    return each->item->problem != NULL;
}

static bool holds_name(const nf_batch *batch, const member *each, const char *output)
{
    const nf_record_entry *entry = nf_record_find(&batch->record, name_in_folder(batch, output));
    return entry && strcmp(entry->source, each->source) == 0;
}

static bool refuse_as_rival(nf_batch *batch, const member *each, const member *rival,
                            const char *output)
{
    if (each->item->state == NF_BATCH_REFUSED || holds_name(batch, each, output))
        return true;
    bool is_one_type =
        strcmp(nf_fold_case(each->found->place).text, nf_fold_case(rival->found->place).text) == 0;
    nf_error reason;
    nf_error_set(&reason, NF_ERROR_ARGUMENT, "it and %s would both go to %s; rename one%s",
                 rival->item->input, output, is_one_type ? "" : ", or add --keep-extension");
    return refuse(batch, each, &reason);
}

/// Of inputs that want one name, only one that had it before is made: any other choice would
/// depend on their order.
static bool claim_names(planner *self, member *each)
{
    nf_error reason;
    errno = each->found->fault;
    if (each->found->fault && !nf_input_fail(&reason))
        return refuse(self->batch, each, &reason);
    for (int i = 0; i < count_outputs(each->item); i++) {
        const char *output = each->item->outputs[i];
        nf_path key = nf_fold_case(output);
        const member *rival = nf_dictionary_get(&self->claims, key.text);
        if (!rival)
            nf_dictionary_set(&self->claims, key.text, each);
        else if (!refuse_as_rival(self->batch, each, rival, output) ||
                 !refuse_as_rival(self->batch, rival, each, output))
            return false;
    }
    return !self->claims.failed;
}

static bool check_spares_sources(const planner *self, const char *path, nf_error *reason)
{
    nf_file_status status;
    const nf_find *source = nf_os_status(path, &status)
                                ? nf_dictionary_get(&self->sources, key_of(&status).text)
                                : NULL;
    return !source || NF_FAIL(reason, NF_ERROR_ARGUMENT,
                              "writing %s would replace %s, which is among the inputs; choose "
                              "another folder or file type",
                              path, source->path);
}

/// An output that another input has made is free again once either is gone.
static bool check_owner(const planner *self, const member *each, const nf_record_entry *entry,
                        nf_error *reason)
{
    nf_path owner, output;
    if (strcmp(entry->source, each->source) == 0 ||
        !nf_path_beside(self->full.text, entry->source, &owner, NULL) ||
        !nf_path_append(self->batch->folder, entry->output, &output, NULL) ||
        !nf_file_exists(owner.text) || !nf_file_exists(output.text) ||
        nf_file_same(owner.text, each->item->input))
        return true;
    return NF_FAIL(reason, NF_ERROR_ARGUMENT,
                   "%s was made from another input, %s; rename one, or replace it with --force",
                   output.text, owner.text);
}

static bool check_free(const planner *self, const member *each, const char *output,
                       nf_error *reason)
{
    const nf_batch *batch = self->batch;
    nf_path sidecar;
    bool has_sidecar = nf_volume_type_of(output) != NULL;
    if (!nf_path_append(output, NF_SIDECAR_SUFFIX, &sidecar, reason) ||
        !check_spares_sources(self, output, reason) ||
        (has_sidecar && !check_spares_sources(self, sidecar.text, reason)))
        return false;
    if (self->options->force)
        return true;
    const nf_record_entry *entry = nf_record_find(&batch->record, name_in_folder(batch, output));
    if (entry)
        return check_owner(self, each, entry, reason);
    return !nf_file_exists(output) || (has_sidecar && nf_file_exists(sidecar.text)) ||
           NF_FAIL(reason, NF_ERROR_ARGUMENT,
                   "%s is not known to be an earlier output; move it, or replace it with --force",
                   output);
}

static bool is_current(planner *self, const member *each, const char *output)
{
    nf_batch *batch = self->batch;
    nf_record_entry *entry = nf_record_find(&batch->record, name_in_folder(batch, output));
    if (self->options->force || !entry || entry->recipe != batch->recipe ||
        !nf_receipt_holds(&self->auditor, entry->receipt, each->item->input, output))
        return false;
    batch->record.is_untidy |= self->auditor.renewed || strcmp(entry->source, each->source) != 0;
    entry->source = each->source;
    return true;
}

static bool check_folder(nf_batch *batch, const char *output, nf_error *reason)
{
    nf_path folder;
    if (!nf_path_beside(output, "", &folder, reason) ||
        (!nf_dictionary_get(&batch->folders, folder.text) && !make_folders(folder.text, reason)))
        return false;
    nf_dictionary_add(&batch->folders, folder.text);
    return true;
}

static nf_record_entry entry_for(const nf_batch *batch, const member *each, const char *output)
{
    return (nf_record_entry){batch->recipe, name_in_folder(batch, output), each->source, NULL};
}

static bool judge(planner *self, const member *each)
{
    nf_batch *batch = self->batch;
    nf_batch_item *item = each->item;
    nf_error reason;
    int count = count_outputs(item);
    for (int i = 0; i < count; i++)
        if (!check_free(self, each, item->outputs[i], &reason))
            return refuse(batch, each, &reason);
    if (!check_folder(batch, item->outputs[0], &reason))
        return refuse(batch, each, &reason);
    for (int i = 0; i < count; i++) {
        if (is_current(self, each, item->outputs[i])) {
            item->outputs[1 - i] = item->outputs[i];
            item->state = NF_BATCH_CURRENT;
            return true;
        }
    }
    // A process may be killed between writing a new file and recording it.
    for (int i = 0; i < count; i++)
        if (!nf_file_exists(item->outputs[i]))
            nf_record_add(&batch->record, entry_for(batch, each, item->outputs[i]), "");
    return true;
}

static bool check_arguments(const char *folder, const nf_batch_options *options, nf_error *error)
{
    for (int i = 0; i < 2; i++) {
        const char *extension = options->extensions[i];
        if (extension && (*extension != '.' || strpbrk(extension, "/\\")))
            return NF_FAIL(error, NF_ERROR_ARGUMENT, "'%s' is no extension; give one such as .dds",
                           extension);
    }
    return *folder || NF_FAIL(error, NF_ERROR_ARGUMENT, "the output folder has no name");
}

static bool plan(planner *self, nf_names inputs, const char *folder)
{
    nf_batch *batch = self->batch;
    const nf_batch_options *options = self->options;
    const char *recipe = options->recipe ? options->recipe : "";
    batch->recipe = nf_xxh64(recipe, strlen(recipe), nf_xxh64(NF_VERSION, sizeof NF_VERSION, 0));
    batch->folder = nf_join_strings(&batch->store, folder, *nf_path_name(folder) ? "/" : "");
    if (!batch->folder || !check_arguments(folder, options, &batch->fault) ||
        !nf_search_list(&self->search, inputs, folder) ||
        !make_folders(batch->folder, &batch->fault) ||
        !nf_record_open(&batch->record, batch->folder, options, &batch->store))
        return false;
    if (!nf_full_folder(folder, &self->full))
        return nf_output_fail(&batch->record.file, &batch->fault);
    if (!nf_search_choose(&self->search, &batch->record, self->full.text) || !list_members(self))
        return false;
    member *end = batch->members + batch->info.count;
    for (member *each = batch->members; each < end; each++)
        if (!claim_names(self, each))
            return false;
    for (member *each = batch->members; each < end; each++)
        if (!nf_host_continues(&options->host, &batch->fault) ||
            (each->item->state != NF_BATCH_REFUSED && !judge(self, each)))
            return false;
    return !batch->folders.failed && nf_record_flush(&batch->record, &batch->fault);
}

nf_batch *nf_batch_open(nf_names inputs, const char *folder, const nf_batch_options *options,
                        nf_error *error)
{
    options = options ? options : &(nf_batch_options){0};
    nf_batch *batch = nf_allocate(&options->host.allocator, 1, sizeof *batch, error);
    if (!batch)
        return NULL;
    nf_arena *store = &batch->store;
    *batch = (nf_batch){.store = {.allocator = options->host.allocator, .error = &batch->fault},
                        .record = {.file = {.descriptor = -1}},
                        .folders = {.arena = store}};
    planner self = {.batch = batch,
                    .options = options,
                    .search = {.store = store, .options = options},
                    .claims = {.arena = store},
                    .sources = {.arena = store},
                    .auditor = {nf_folder_cache_create(&options->host, &batch->fault), false}};
    bool planned = self.auditor.folders && plan(&self, inputs, folder);
    nf_folder_cache_free(self.auditor.folders);
    if (planned)
        return batch;
    if (error)
        *error = batch->fault;
    nf_batch_close(batch);
    return NULL;
}

const nf_batch_info *nf_batch_describe(const nf_batch *batch)
{
    return &batch->info;
}

bool nf_batch_record(nf_batch *batch, size_t index, const char *receipt, nf_error *error)
{
    if (index >= batch->info.count || batch->info.items[index].state == NF_BATCH_REFUSED)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the batch has no item %zu to make", index);
    const member *each = &batch->members[index];
    nf_batch_item *item = each->item;
    const char *output = item->outputs[!nf_receipt_is_for(receipt, item->outputs[0])];
    if (!nf_receipt_is_for(receipt, output))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "%s: the receipt is not for its output, %s",
                       item->input, output);
    nf_record_add(&batch->record, entry_for(batch, each, output), receipt);
    if (!nf_record_flush(&batch->record, error))
        return false;
    item->outputs[0] = item->outputs[1] = output;
    item->state = NF_BATCH_CURRENT;
    return true;
}

void nf_batch_close(nf_batch *batch)
{
    if (!batch)
        return;
    for (int i = 0; i < batch->folders.pairs.count; i++)
        nf_folder_sweep(batch->folders.pairs.items[i].key);
    nf_record_close(&batch->record);
    nf_allocator allocator = batch->store.allocator;
    nf_arena_clear(&batch->store);
    nf_release(&allocator, batch);
}
