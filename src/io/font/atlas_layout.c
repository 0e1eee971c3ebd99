#include "io/font/atlas_layout.h"

#include "base/error.h"
#include "base/geometry.h"
#include "io/text.h"

#include <nearfield/atlas.h>

enum { MOST_BYTES = 256 << 20 };

static bool name_layout(nf_atlas_layout *layout, nf_error *error)
{
    if (!nf_path_has_extension(layout->given, ".png"))
        return nf_path_append(layout->given, "", &layout->path, error);
    nf_path stem;
    if (!nf_path_with_ending(layout->given, "", &stem, error))
        return false;
    char *dot = strrchr(stem.text, '.');
    nf_span mark = nf_span_of(dot ? dot : "");
    uint64_t page;
    layout->given_page = 0;
    if (nf_span_skip(&mark, ".page") && nf_span_count(mark, &page) && page < NF_MAX_PAGES) {
        layout->given_page = (int)page;
        stem.text[dot - stem.text] = '\0';
    }
    return nf_path_append(stem.text, ".json", &layout->path, error);
}

static bool parse(nf_atlas_layout *layout, nf_span text, bool is_guess, nf_error *error)
{
    // This spares a node file from being parsed twice.
    nf_span rest = text;
    if (is_guess && !nf_span_pass(&rest, "\"atlas\""))
        return true;
    json_error_t cause;
    layout->document = json_loadb(text.start, nf_span_length(text), 0, &cause);
    layout->atlas = json_object_get(layout->document, "atlas");
    return layout->document ||
           NF_FAIL(error, NF_ERROR_INPUT, "damaged (line %d: %s); make the atlas again", cause.line,
                   cause.text);
}

bool nf_atlas_layout_read(nf_atlas_layout *layout, const char *given, bool is_guess,
                          const nf_allocator *allocator, nf_error *error)
{
    *layout = (nf_atlas_layout){.given = given, .given_page = -1};
    if (!name_layout(layout, error))
        return false;
    nf_buffer contents = {.allocator = allocator};
    bool read = nf_buffer_load_within(&contents, layout->path.text, MOST_BYTES, error) &&
                nf_text_decode(&contents, error) &&
                parse(layout, nf_span_of_text(&contents), is_guess, error);
    nf_buffer_free(&contents);
    if (!read && layout->given_page >= 0)
        nf_error_locate(error, nf_path_name(layout->path.text));
    return read;
}

bool nf_atlas_layout_page(const nf_atlas_layout *layout, int page, nf_path *path, nf_error *error)
{
    if (page == layout->given_page)
        return nf_path_append(layout->given, "", path, error);
    const json_t *pages = json_object_get(layout->atlas, "pages");
    const char *name = json_string_value(json_array_get(pages, (size_t)page));
    if (name && !nf_path_beside(layout->path.text, nf_path_name(name), path, error))
        return false;
    // The first page may have been renamed along with its layout.
    if (page == 0 && !(name && nf_file_exists(path->text)))
        return nf_path_with_ending(layout->path.text, ".png", path, error);
    return name || NF_FAIL(error, NF_ERROR_INPUT,
                           "the layout names no page %d; make the atlas again", page);
}

void nf_atlas_layout_files(const nf_atlas_layout *layout,
                           void (*on_file)(void *user, const char *path), void *user)
{
    if (!on_file)
        return;
    on_file(user, layout->path.text);
    size_t pages =
        nf_min_size(json_array_size(json_object_get(layout->atlas, "pages")), NF_MAX_PAGES);
    nf_path path;
    for (size_t page = 0; page == 0 || page < pages; page++)
        if (nf_atlas_layout_page(layout, (int)page, &path, NULL))
            on_file(user, path.text);
}
