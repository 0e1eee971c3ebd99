// The viewer's page on disk: saved once, or kept up with its sources.
#include "base/error.h"
#include "io/output.h"
#include "io/platform/platform.h"
#include "render/page.h"
#include "render/script_json.h"

#include <errno.h>
#include <nearfield/page_file.h>

bool nf_check_page_output(const char *path, nf_error *error)
{
    if (!nf_path_has_extension(path, ".html") && !nf_path_has_extension(path, ".htm"))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "%s: a page's name must end in .html", path);
    nf_output output;
    return nf_output_plan(&output, path, error);
}

static bool write_whole(const char *path, const char *bytes, size_t size, nf_error *error)
{
    nf_output output;
    if (!nf_output_plan(&output, path, error))
        return false;
    bool whole = nf_output_open(&output, error) && nf_output_append(&output, bytes, size, error);
    return nf_outputs_finish(&output, 1, whole, error);
}

bool nf_save_page(const nf_page *page, const char *path, nf_error *error)
{
    return nf_check_page_output(path, error) && write_whole(path, page->text, page->length, error);
}

/// The scripts are those that viewer/live.js loads.
enum { DOCUMENT, NEWS, SCENE, FILE_COUNT };
static const char *const file_names[FILE_COUNT] = {"/view.html", "/news.js", "/scene.js"};

typedef struct watched_file {
    const char *path;
    nf_file_status status; ///< Zeros while it is missing.
} watched_file;

struct nf_live_page {
    nf_path folder, files[FILE_COUNT];
    int version;    ///< Of the scene; 0 before the first.
    nf_arena store; ///< Holds what is watched.
    nf_list watched;
    bool has_changed;
};

static nf_arena scratch_for(const nf_live_page *page, nf_error *error)
{
    return (nf_arena){.allocator = page->store.allocator, .error = error};
}

/// Frees the text's arena.
static bool publish(const nf_live_page *page, int file, nf_chars *text, bool is_whole)
{
    bool done = is_whole && !text->failed &&
                write_whole(page->files[file].text, text->items, text->count, text->arena->error);
    nf_arena_clear(text->arena);
    return done;
}

bool nf_live_page_complain(nf_live_page *page, const nf_error *fault, nf_error *error)
{
    nf_arena scratch = scratch_for(page, error);
    nf_chars text = NF_LIST(char, &scratch);
    nf_put(&text, "nearfieldReceive({");
    nf_json_put_number(&text, "version", page->version);
    nf_json_put_string(&text, "message", fault->message);
    nf_json_put_string(&text, "excerpt", fault->excerpt);
    nf_json_finish(&text);
    nf_put(&text, ");\n");
    return publish(page, NEWS, &text, true);
}

static bool tell_version(nf_live_page *page, nf_error *error)
{
    return nf_live_page_complain(page, &(nf_error){0}, error);
}

bool nf_live_page_show(nf_live_page *page, const nf_field *field, const nf_page_options *options,
                       nf_error *error)
{
    nf_page_options chosen = options ? *options : nf_page_defaults();
    nf_arena scratch = scratch_for(page, error);
    nf_chars text = NF_LIST(char, &scratch);
    nf_put(&text, "nearfieldReceive(");
    bool is_whole = nf_put_page_scene(&text, field, &chosen, error);
    nf_put(&text, ");\n");
    if (!publish(page, SCENE, &text, is_whole))
        return false;
    page->version++;
    return tell_version(page, error);
}

static bool write_document(nf_live_page *page, nf_error *error)
{
    for (int file = 0; file < FILE_COUNT; file++) {
        if (!nf_path_append(page->folder.text, file_names[file], &page->files[file], error))
            return false;
    }
    nf_arena scratch = scratch_for(page, error);
    nf_chars text = NF_LIST(char, &scratch);
    nf_put_page_start(&text, true);
    nf_put(&text, "null");
    nf_put_page_end(&text);
    return publish(page, DOCUMENT, &text, true);
}

nf_live_page *nf_live_page_create(const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_live_page *page = nf_allocate(allocator, 1, sizeof *page, error);
    if (!page)
        return NULL;
    *page = (nf_live_page){.store.allocator = *allocator};
    page->watched = NF_LIST(watched_file, &page->store);
    if (!nf_os_make_private_folder(&page->folder)) {
        nf_error_set(error, NF_ERROR_FILE, "cannot make a temporary folder for the page: %s",
                     strerror(errno));
        nf_release(allocator, page);
        return NULL;
    }
    if (write_document(page, error) && tell_version(page, error))
        return page;
    nf_live_page_free(page);
    return NULL;
}

void nf_live_page_free(nf_live_page *page)
{
    if (!page)
        return;
    for (int file = 0; file < FILE_COUNT; file++)
        nf_file_remove(page->files[file].text);
    nf_folder_remove(page->folder.text);
    nf_arena store = page->store;
    nf_arena_clear(&store);
    nf_release(&store.allocator, page);
}

const char *nf_live_page_path(const nf_live_page *page)
{
    return page->files[DOCUMENT].text;
}

static nf_file_status status_of(const char *path)
{
    nf_file_status status;
    return nf_os_status(path, &status) ? status : (nf_file_status){0};
}

static bool watch_one(nf_live_page *page, const char *path)
{
    size_t size = strlen(path) + 1;
    char *kept = nf_arena_take(&page->store, size, 1);
    if (kept)
        NF_PUSH(&page->watched, &(watched_file){memcpy(kept, path, size), status_of(path)});
    return kept && !page->watched.failed;
}

bool nf_live_page_watch(nf_live_page *page, const char *path, nf_error *error)
{
    page->store.error = error;
    page->watched.failed = false; // An earlier call has reported that.
    nf_path sidecar;
    return watch_one(page, path) && nf_path_append(path, ".json", &sidecar, error) &&
           watch_one(page, sidecar.text);
}

bool nf_live_page_is_stale(nf_live_page *page)
{
    bool is_changing = false;
    watched_file *files = page->watched.items;
    for (size_t i = 0; i < page->watched.count; i++) {
        nf_file_status before = files[i].status, now = status_of(files[i].path);
        is_changing = is_changing || now.modified != before.modified || now.size != before.size ||
                      now.number != before.number || now.disk != before.disk;
        files[i].status = now;
    }
    bool is_stale = page->has_changed && !is_changing;
    page->has_changed = is_changing;
    if (is_stale) {
        nf_arena_clear(&page->store);
        page->watched = NF_LIST(watched_file, &page->store);
    }
    return is_stale;
}
