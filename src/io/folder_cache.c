#include "io/folder_cache.h"

#include "base/ascii.h"
#include "base/parallel.h"
#include "io/dictionary.h"
#include "io/mesh/names.h"
#include "io/platform/platform.h"

#include <string.h>

struct nf_folder_cache {
    nf_error fault;
    nf_arena store;
    nf_dictionary listed;
    nf_dictionary names; ///< As they are spelled, by their paths with the last name in lower case.
};

nf_folder_cache *nf_folder_cache_create(const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_folder_cache *cache = nf_allocate(allocator, 1, sizeof *cache, error);
    if (cache)
        *cache = (nf_folder_cache){.store = {.allocator = *allocator, .error = &cache->fault},
                                   .listed = {.arena = &cache->store},
                                   .names = {.arena = &cache->store}};
    return cache;
}

void nf_folder_cache_free(nf_folder_cache *cache)
{
    if (!cache)
        return;
    nf_allocator allocator = cache->store.allocator;
    nf_arena_clear(&cache->store);
    nf_release(&allocator, cache);
}

static bool name_key(const char *path, const char *name, nf_path *key)
{
    if (!nf_path_beside(path, name, key, NULL))
        return false;
    for (char *letter = key->text + strlen(key->text) - strlen(name); *letter; letter++)
        *letter = (char)nf_lower_case(*letter);
    return true;
}

typedef struct listing {
    nf_dictionary *names;
    const char *path; ///< Of anything in the folder.
} listing;

/// Of names that differ only in case the first counts, as it does without a cache.
static bool remember_name(void *user, const char *name)
{
    const listing *self = user;
    nf_path key;
    if (name_key(self->path, name, &key) && !nf_dictionary_get(self->names, key.text))
        nf_dictionary_set(self->names, key.text, nf_join_strings(self->names->arena, name, ""));
    return true;
}

static bool take_spelling(void *name, const char *on_disk)
{
    if (nf_name_compare(nf_span_of(on_disk), nf_span_of(name)) != 0)
        return true;
    memcpy(name, on_disk, strlen(name));
    return false;
}

/// Gives `name`, which is the end of `path`, its letter case on disk. Fails if it is not there.
static bool mend_by_listing(const char *path, char *name)
{
    nf_path folder;
    return nf_path_beside(path, ".", &folder, NULL) &&
           nf_os_list(folder.text, take_spelling, name) && nf_file_exists(path);
}

static bool mend_from_cache(nf_folder_cache *cache, const char *path, char *name)
{
    nf_path folder, key;
    if (!nf_path_beside(path, ".", &folder, NULL) || !name_key(path, name, &key))
        return false;
    nf_os_lock();
    if (cache->fault.status == NF_OK && nf_dictionary_add(&cache->listed, folder.text))
        nf_os_list(folder.text, remember_name, &(listing){&cache->names, path});
    bool is_whole = cache->fault.status == NF_OK;
    const char *spelled = nf_dictionary_get(&cache->names, key.text);
    nf_os_unlock();
    if (spelled)
        memcpy(name, spelled, strlen(name));
    return spelled || (!is_whole && mend_by_listing(path, name));
}

bool nf_folder_cache_mend(nf_folder_cache *cache, nf_path *path, size_t known)
{
    for (char *name = path->text + known; *name;) {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        bool found =
            end == name || nf_file_exists(path->text) ||
            (cache ? mend_from_cache(cache, path->text, name) : mend_by_listing(path->text, name));
        *end = after;
        if (!found)
            return false;
        name = end + (after != '\0');
    }
    nf_file_status status;
    return nf_os_status(path->text, &status) && status.kind == NF_KIND_FILE;
}
