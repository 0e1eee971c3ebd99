#include "render/page.h"

typedef struct whole_page {
    nf_page page;
    nf_arena arena; ///< Holds this struct too.
} whole_page;

nf_page_options nf_page_defaults(void)
{
    return (nf_page_options){.title = "Nearfield", .look = nf_render_defaults()};
}

void nf_put_page_start(nf_chars *text, bool is_live)
{
    NF_PUT_FILLED(text, nf_embedded_find(nf_viewer_files, "start.html")->text,
                  is_live ? " file:" : "");
}

void nf_put_page_end(nf_chars *text)
{
    nf_put(text, nf_embedded_find(nf_viewer_files, "end.html")->text);
}

nf_page *nf_page_create(const nf_field *field, const nf_page_options *options, nf_error *error)
{
    nf_page_options chosen = options ? *options : nf_page_defaults();
    nf_arena arena = {.allocator = chosen.host.allocator, .error = error};
    whole_page *made = nf_arena_take(&arena, 1, sizeof *made);
    if (!made)
        return NULL;
    nf_chars text = NF_LIST(char, &arena);
    nf_put_page_start(&text, false);
    bool done = nf_put_page_scene(&text, field, &chosen, error);
    nf_put_page_end(&text);
    const char *whole = nf_chars_string(&text);
    if (!done || text.failed) {
        nf_arena_clear(&arena);
        return NULL;
    }
    *made = (whole_page){{whole, text.count}, arena};
    return &made->page;
}

void nf_page_free(nf_page *page)
{
    if (!page)
        return;
    nf_arena arena = ((whole_page *)page)->arena;
    nf_arena_clear(&arena);
}
