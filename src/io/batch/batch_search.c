#include "io/batch/batch_search.h"

#include "base/error.h"
#include "io/find_file.h"
#include "io/image/bitmap.h"
#include "io/mesh/names.h"
#include "io/text.h"
#include "io/volume/volume.h"

#include <nearfield/asset.h>

#include <errno.h>
#include <stdlib.h>

/// A larger file is not read to see what it is, or what it includes.
#define MOST_TEXT_BYTES ((uint64_t)64 << 20)

/// A folder that was named, and its stretch of the finds.
typedef struct tree {
    const char *path;
    size_t first, end;
} tree;

/// Both end with a slash.
typedef struct folder {
    const char *path, *full;
} folder;

typedef struct walk {
    nf_search *search;
    const char *root; ///< In full.
    size_t place;     ///< Where in each path the mirrored part starts.
    nf_list folders, links;
} walk;

static bool has_any_extension(const char *path, const char *const *extensions)
{
    for (; *extensions; extensions++)
        if (nf_path_has_extension(path, *extensions))
            return true;
    return false;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool nf_full_folder(const char *path, nf_path *full)
{
    nf_path bare;
    return nf_os_full_path(path, &bare) &&
           nf_path_append(bare.text, *nf_path_name(bare.text) ? "/" : "", full, NULL);
}

/// Formulas may have other extensions, but in a game's folders those are its shaders and headers.
static nf_find_kind kind_of(const char *path)
{
    nf_path volume;
    if (nf_is_asset_path(path))
        return NF_FIND_MESH;
    if (nf_is_svg_path(path))
        return NF_FIND_SVG;
    if (nf_is_bitmap(path))
        return NF_FIND_BITMAP;
    if (nf_path_has_extension(path, ".nfw") ||
        (nf_volume_type_of(path) && nf_path_append(path, NF_SIDECAR_SUFFIX, &volume, NULL) &&
         nf_file_exists(volume.text)))
        return NF_FIND_BAKED;
    if (nf_path_has_extension(path, ".json") && nf_path_with_ending(path, "", &volume, NULL) &&
        nf_volume_type_of(volume.text))
        return NF_FIND_SIDECAR;
    return has_any_extension(path, (const char *[]){".glsl", ".hlsl", ".vm", ".json", NULL})
               ? NF_FIND_FORMULA
               : NF_FIND_OTHER;
}

static nf_find look_at(const char *path)
{
    nf_find found = {.path = path};
    if (!nf_os_status(path, &found.status))
        found.fault = errno;
    if (found.status.kind != NF_KIND_FOLDER)
        found.kind = kind_of(path);
    return found;
}

static bool note_outputs_of(nf_search *search, const char *record, const char *full_folder)
{
    nf_dictionary entries = {.arena = search->store};
    if (!nf_record_read(record, &entries))
        return false;
    for (int i = 0; i < entries.pairs.count; i++) {
        const nf_record_entry *entry = entries.pairs.items[i].value;
        nf_path full;
        if (entry && nf_path_append(full_folder, entry->output, &full, NULL))
            nf_dictionary_add(&search->made, full.text);
    }
    return true;
}

/// A link is followed last, so that what it leads to keeps its own name if it is in the tree.
static bool queue_folder(walk *self, const nf_find *found)
{
    nf_arena *store = self->search->store;
    nf_path full;
    if (!nf_full_folder(found->path, &full) && !nf_path_append(found->full, "/", &full, NULL))
        return true;
    // A link to a folder around the tree would bring in all that lies beside it.
    if (starts_with(self->root, full.text) || strcmp(full.text, self->search->output.text) == 0)
        return true;
    folder next = {nf_join_strings(store, found->path, "/"), nf_join_strings(store, full.text, "")};
    bool is_link =
        strlen(full.text) != strlen(found->full) + 1 || !starts_with(full.text, found->full);
    NF_PUSH(is_link ? &self->links : &self->folders, &next);
    return next.path && next.full;
}

static bool take_name(walk *self, folder in, const char *name)
{
    nf_search *search = self->search;
    bool is_record = strcmp(name, NF_BATCH_RECORD) == 0;
    if (*name == '.' && !is_record)
        return true;
    const char *path = nf_join_strings(search->store, in.path, name);
    if (!path || is_record)
        return path && note_outputs_of(search, path, in.full);
    nf_find found = look_at(path);
    found.place = path + self->place;
    found.full = nf_join_strings(search->store, in.full, name);
    if (!found.full)
        return false;
    if (found.status.kind == NF_KIND_FOLDER)
        return queue_folder(self, &found);
    NF_PUSH(&search->finds, &found);
    return true;
}

static bool collect_name(void *user, const char *name)
{
    nf_list *names = user;
    const char *copy = nf_join_strings(names->arena, name, "");
    names->failed |= !copy;
    if (copy)
        NF_PUSH(names, &copy);
    return !names->failed;
}

static bool list_folder(walk *self, folder in)
{
    nf_search *search = self->search;
    if (!nf_dictionary_add(&search->visited, in.full))
        return true;
    nf_list list = NF_LIST(const char *, search->store);
    if (!nf_os_list(in.path, collect_name, &list))
        NF_PUSH(&search->finds, &(nf_find){.path = in.path,
                                           .place = in.path + self->place,
                                           .full = in.full,
                                           .fault = errno,
                                           .is_input = true});
    nf_names names = nf_names_of(&list);
    for (size_t i = 0; i < names.count; i++)
        if (!take_name(self, in, names.items[i]))
            return false;
    return !list.failed && !search->visited.failed &&
           nf_host_continues(&search->options->host, search->store->error);
}

/// One of several folders keeps its own name in the output.
static bool list_tree(nf_search *search, const char *given, const char *full, bool keeps_name)
{
    char *path = nf_join_strings(search->store, given, "/");
    if (!path)
        return false;
    size_t end = strlen(path) - 1;
    while (end > 0 && strchr(NF_PATH_SEPARATORS, path[end - 1]))
        end--;
    path[end] = '\0';
    const char *name = nf_path_name(path);
    bool has_name = strspn(name, ".") != strlen(name);
    memcpy(path + end, "/", 2);
    walk self = {search, full, keeps_name && has_name ? (size_t)(name - path) : end + 1,
                 NF_LIST(folder, search->store), NF_LIST(folder, search->store)};
    size_t first = search->finds.count;
    NF_PUSH(&self.folders, &(folder){path, full});
    for (size_t folders = 0, links = 0; folders < self.folders.count || links < self.links.count;) {
        folder next = folders < self.folders.count ? ((folder *)self.folders.items)[folders++]
                                                   : ((folder *)self.links.items)[links++];
        if (!list_folder(&self, next))
            return false;
    }
    NF_PUSH(&search->trees, &(tree){path, first, search->finds.count});
    return !self.folders.failed && !self.links.failed;
}

static bool list_input(nf_search *search, const char *input, bool is_one_of_several)
{
    nf_find found = look_at(input);
    nf_path around, full;
    if (found.status.kind == NF_KIND_FOLDER && nf_full_folder(input, &full)) {
        const char *root = nf_join_strings(search->store, full.text, "");
        return root && list_tree(search, input, root, is_one_of_several);
    }
    bool is_placed =
        nf_path_beside(input, ".", &around, NULL) && nf_full_folder(around.text, &full);
    found.path = nf_join_strings(search->store, input, "");
    found.full = nf_join_strings(search->store, is_placed ? full.text : "",
                                 is_placed ? nf_path_name(input) : input);
    if (!found.path || !found.full)
        return false;
    found.place = nf_path_name(found.path);
    found.is_input = true;
    NF_PUSH(&search->finds, &found);
    return true;
}

static bool is_matched(const nf_search *search, const nf_find *found)
{
    nf_names match = search->options->match;
    for (size_t i = 0; i < match.count; i++)
        if (nf_name_matches(nf_span_of(match.items[i]), found->place) ||
            nf_name_matches(nf_span_of(match.items[i]), nf_path_name(found->place)))
            return true;
    return false;
}

static bool fail_as_empty(const nf_search *search)
{
    nf_error *error = search->store->error;
    if (search->trees.count == 0 && search->finds.count == 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a batch needs an input");
    if (search->trees.count == 0) {
        const nf_find *first = search->finds.items;
        errno = first->fault;
        nf_input_fail(error);
        nf_error_locate(error, first->path);
        return false;
    }
    return NF_FAIL(error, NF_ERROR_INPUT, "%s: %s; check the path",
                   ((const tree *)search->trees.items)->path,
                   search->options->match.count ? "no file in it matches the patterns"
                                                : "it holds no mesh, image, formula or baked file");
}

bool nf_search_list(nf_search *search, nf_names inputs, const char *output_folder)
{
    search->finds = NF_LIST(nf_find, search->store);
    search->trees = NF_LIST(tree, search->store);
    search->visited = search->made = (nf_dictionary){.arena = search->store};
    if (!nf_full_folder(output_folder, &search->output))
        *search->output.text = '\0';
    for (size_t i = 0; i < inputs.count; i++)
        if (!list_input(search, inputs.items[i], inputs.count > 1))
            return false;
    if (search->finds.failed || search->trees.failed || search->made.failed)
        return false;
    const nf_find *finds = search->finds.items;
    for (size_t i = 0; i < search->finds.count; i++) {
        bool may_be_chosen = search->options->match.count ? is_matched(search, &finds[i])
                                                          : finds[i].kind != NF_FIND_OTHER;
        if (!finds[i].fault && (finds[i].is_input || may_be_chosen))
            return true;
    }
    return fail_as_empty(search);
}

static void note_part(void *parts, const char *path)
{
    nf_path full;
    if (nf_os_full_path(path, &full))
        nf_dictionary_add(parts, full.text);
}

static bool mentions(nf_span text, const char *word)
{
    return nf_span_pass(&text, word);
}

/// Finds what a formula includes or an SVG shows, and whether a JSON file is a node graph.
static bool skim(nf_search *search, nf_find *found, nf_dictionary *parts)
{
    nf_buffer file = {.allocator = &search->store->allocator};
    if (found->status.size <= MOST_TEXT_BYTES)
        nf_text_load(&file, found->path, NULL);
    nf_span text = file.data ? (nf_span){file.data, file.data + file.size} : nf_span_of("");
    if (!nf_path_has_extension(found->path, ".json"))
        nf_skim_links(found->path, text,
                      found->kind == NF_FIND_SVG ? NF_LINK_HREF : NF_LINK_INCLUDE, note_part,
                      parts);
    else if (!mentions(text, "\"nodes\"") || !mentions(text, "\"result\""))
        found->kind = NF_FIND_OTHER;
    bool done = nf_buffer_check(&file, search->store->error);
    nf_buffer_free(&file);
    return done && !parts->failed;
}

static bool is_part(const nf_dictionary *parts, const nf_find *found)
{
    nf_path full;
    return (found->kind == NF_FIND_FORMULA || found->kind == NF_FIND_BITMAP) &&
           parts->pairs.count > 0 && nf_os_full_path(found->path, &full) &&
           nf_dictionary_get(parts, full.text);
}

static bool choose_by_kind(nf_search *search, nf_find *first, nf_find *end)
{
    static const char *const textured[] = {".mtl", ".gltf", ".glb", ".fbx", NULL};
    bool has_materials = false, has_bitmaps = false, has_sources = false;
    for (nf_find *each = first; each < end; each++) {
        if (each->is_output || nf_dictionary_get(&search->made, each->full))
            each->kind = NF_FIND_BAKED;
        else
            has_materials = has_materials || has_any_extension(each->path, textured);
        has_bitmaps = has_bitmaps || each->kind == NF_FIND_BITMAP;
    }
    nf_dictionary parts = {.arena = search->store};
    for (nf_find *each = first; each < end; each++)
        if ((each->kind == NF_FIND_FORMULA || (each->kind == NF_FIND_SVG && has_bitmaps)) &&
            !skim(search, each, &parts))
            return false;
    for (nf_find *each = first; each < end; each++) {
        if (each->kind == NF_FIND_OTHER || each->kind >= NF_FIND_BAKED)
            continue;
        bool is_texture = each->kind == NF_FIND_BITMAP && has_materials;
        search->textures += is_texture;
        each->is_input = !is_texture && !is_part(&parts, each);
        has_sources = true;
    }
    for (nf_find *each = first; each < end && !has_sources; each++)
        each->is_input |= each->kind == NF_FIND_BAKED && !each->is_output;
    return true;
}

bool nf_search_choose(nf_search *search, const nf_record *record, const char *full_output_folder)
{
    nf_find *finds = search->finds.items;
    const tree *trees = search->trees.items;
    for (size_t i = 0; i < search->trees.count; i++) {
        nf_find *first = finds + trees[i].first, *end = finds + trees[i].end;
        for (nf_find *each = first; each < end; each++) {
            const char *name = starts_with(each->full, full_output_folder)
                                   ? each->full + strlen(full_output_folder)
                                   : NULL;
            const nf_record_entry *entry = name ? nf_record_find(record, name) : NULL;
            each->is_output = entry && strcmp(entry->output, name) == 0;
            each->is_input |=
                !each->is_output && each->kind != NF_FIND_SIDECAR && is_matched(search, each);
        }
        if (search->options->match.count == 0 && !choose_by_kind(search, first, end))
            return false;
    }
    for (size_t i = 0; i < search->finds.count; i++)
        if (finds[i].is_input)
            return true;
    return fail_as_empty(search);
}
