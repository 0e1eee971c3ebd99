/// The viewer's page in a file, and a live one that follows its sources.
#ifndef NEARFIELD_PAGE_FILE_H
#define NEARFIELD_PAGE_FILE_H

#include <nearfield/page.h>

/// Fails if `path` is no .html file (NF_ERROR_ARGUMENT), or cannot be written (NF_ERROR_FILE).
/// Changes nothing on disk: call it before slow work.
NF_API bool nf_check_page_output(const char *path, nf_error *error);

NF_API bool nf_save_page(const nf_page *page, const char *path, nf_error *error);

/// A page in a temporary folder that only this user can read. It looks there for news a few times
/// a second, so no port is opened. Use one from one thread at a time.
typedef struct nf_live_page nf_live_page;

/// It shows nothing yet. `host` may be NULL.
NF_API nf_live_page *nf_live_page_create(const nf_host *host, nf_error *error);

/// Removes its folder. A browser keeps what it last showed. Accepts NULL.
NF_API void nf_live_page_free(nf_live_page *page);

/// The file for a browser to open.
NF_API const char *nf_live_page_path(const nf_live_page *page);

/// Replaces the field, and keeps the camera and the sliders. `options` may be NULL.
NF_API bool nf_live_page_show(nf_live_page *page, const nf_field *field,
                              const nf_page_options *options, nf_error *error);

/// Shows `fault` over the last field, until the next is shown.
NF_API bool nf_live_page_complain(nf_live_page *page, const nf_error *fault, nf_error *error);

/// Notes how a file and its sidecar stand now, be they there or not. Call it before reading the
/// file, as from the `on_file` of nf_load_options.
NF_API bool nf_live_page_watch(nf_live_page *page, const char *path, nf_error *error);

/// Call it every 50 ms or so. Returns true once a watched file has been written, replaced, made or
/// removed, and all have then stayed as they are from one call to the next. None is watched after.
NF_API bool nf_live_page_is_stale(nf_live_page *page);

#endif
