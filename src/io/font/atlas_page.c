#include "io/font/atlas_page.h"

#include "base/error.h"
#include "field/grid.h"
#include "io/text.h"

#include <jansson.h>
#include <nearfield/atlas.h>
#include <nearfield/shader_file.h>

/// A larger file is taken for no layout, unread.
enum { MOST_LAYOUT_BYTES = 256 << 20 };

/// OUT.json for itself, for OUT.png and for OUT.page1.png.
static bool name_layout(const char *path, nf_path *layout)
{
    if (nf_path_has_extension(path, ".json"))
        return nf_path_append(path, "", layout, NULL);
    if (!nf_path_has_extension(path, ".png") || !nf_path_with_ending(path, "", layout, NULL))
        return false;
    char *dot = strrchr(layout->text, '.');
    if (dot && strncmp(dot, ".page", 5) == 0 && dot[5] && !dot[5 + strspn(dot + 5, "0123456789")])
        *dot = '\0';
    nf_path stem = *layout;
    return nf_path_append(stem.text, ".json", layout, NULL);
}

/// Sets `atlas` to the layout's object of that name, or to NULL if this is no layout. Fails only
/// for want of memory.
static bool load_description(const char *layout, const nf_allocator *allocator, json_t **atlas,
                             nf_error *error)
{
    nf_buffer contents = {.allocator = allocator};
    nf_error cause = {0};
    json_t *document = NULL;
    if (nf_buffer_load_within(&contents, layout, MOST_LAYOUT_BYTES, &cause) &&
        nf_text_decode(&contents, &cause)) {
        size_t length = nf_span_length(nf_span_of_text(&contents));
        nf_buffer_add(&contents, "", 1);
        // This spares a node file from being parsed twice.
        if (nf_buffer_check(&contents, &cause) && strstr(contents.data, "\"atlas\""))
            document = json_loadb(nf_span_of_text(&contents).start, length, 0, NULL);
    }
    nf_buffer_free(&contents);
    *atlas = json_object_get(document, "atlas");
    *atlas = json_is_string(json_object_get(*atlas, "type")) ? json_incref(*atlas) : NULL;
    json_decref(document);
    return cause.status != NF_ERROR_MEMORY || NF_FAIL(error, cause.status, "%s", cause.message);
}

static double number(const json_t *atlas, const char *key)
{
    return json_number_value(json_object_get(atlas, key));
}

/// A mask has no range, and its edge is about a texel wide.
static bool describe(const json_t *atlas, const nf_image *image, nf_grid_info *info,
                     nf_error *error)
{
    double range = number(atlas, "distanceRange") > 0 ? number(atlas, "distanceRange") : 1;
    *info = (nf_grid_info){
        .layout = {{image->size[0], image->size[1], 1}, {{0}, {image->size[0], image->size[1], 0}}},
        .encoding = {.format = image->format,
                     .scale = -range,
                     .offset = range / 2 - number(atlas, "distanceRangeMiddle")}};
    nf_distance_type_from_name(json_string_value(json_object_get(atlas, "type")),
                               &info->encoding.type);
    return (image->size[0] == number(atlas, "width") && image->size[1] == number(atlas, "height") &&
            image->channels >= nf_distance_type_channels(info->encoding.type)) ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "not the page that the layout beside it describes; make the atlas again");
}

/// For TextMeshPro and BMFont, a single distance is in alpha, and the colour is white.
static size_t first_channel(const nf_image *image, const nf_grid_info *info)
{
    if (info->encoding.type != NF_SDF || image->channels % 2 != 0)
        return 0;
    size_t bytes = nf_format_bytes(image->format), alpha = (size_t)image->channels - 1;
    const uint8_t *pixels = image->pixels;
    for (size_t i = 0; i < (size_t)image->size[0] * image->size[1]; i++) {
        if (pixels[(i * image->channels + alpha) * bytes] != UINT8_MAX)
            return alpha;
    }
    return 0;
}

static nf_grid *grid_of(const json_t *atlas, const nf_image *image, const nf_allocator *allocator,
                        nf_error *error)
{
    nf_grid_info info;
    void *texels;
    nf_grid *grid = describe(atlas, image, &info, error)
                        ? nf_grid_allocate(&info, &texels, allocator, error)
                        : NULL;
    if (!grid)
        return NULL;
    size_t bytes = nf_format_bytes(image->format), size = nf_texel_bytes(&info.encoding);
    const uint8_t *pixels = (const uint8_t *)image->pixels + first_channel(image, &info) * bytes;
    for (size_t i = 0; i < (size_t)image->size[0] * image->size[1]; i++)
        memcpy((uint8_t *)texels + i * size, pixels + i * image->channels * bytes, size);
    nf_grid_finish(grid);
    return grid;
}

/// Fails if the layout lists no such page.
static bool name_listed_page(const json_t *atlas, const char *layout, size_t page, nf_path *path)
{
    const char *name = json_string_value(json_array_get(json_object_get(atlas, "pages"), page));
    return name && nf_path_beside(layout, nf_path_name(name), path, NULL);
}

static nf_field *load_page(const json_t *atlas, const char *path, const char *layout,
                           const nf_load_options *options, nf_error *error)
{
    nf_path first, other;
    if (nf_path_has_extension(path, ".json")) {
        bool is_listed = name_listed_page(atlas, layout, 0, &first) && nf_file_exists(first.text);
        if (!is_listed && !nf_path_with_ending(layout, ".png", &first, error))
            return NULL;
        path = first.text;
    }
    if (options->on_file) {
        options->on_file(options->host.user, layout);
        options->on_file(options->host.user, path);
        for (size_t page = 0; page < NF_MAX_PAGES && name_listed_page(atlas, layout, page, &other);
             page++)
            options->on_file(options->host.user, other.text);
    }
    nf_image image;
    if (!nf_load_image(path, &image, &options->host, error))
        return NULL;
    nf_grid *grid = grid_of(atlas, &image, &options->host.allocator, error);
    nf_image_free(&image, &options->host);
    return grid ? nf_grid_field(grid) : NULL;
}

bool nf_try_atlas_page(const char *path, const nf_load_options *options, nf_field **page,
                       nf_error *error)
{
    nf_path layout, sidecar;
    if (!name_layout(path, &layout) || !nf_path_append(path, ".json", &sidecar, NULL) ||
        nf_file_exists(sidecar.text))
        return false;
    json_t *atlas;
    if (load_description(layout.text, &options->host.allocator, &atlas, error) && !atlas)
        return false;
    *page = atlas ? load_page(atlas, path, layout.text, options, error) : NULL;
    json_decref(atlas);
    return true;
}

nf_field *nf_load_atlas_page(const char *path, const nf_host *host, nf_error *error)
{
    return nf_load(path, &(nf_load_options){.host = host ? *host : (nf_host){0}}, error);
}

bool nf_is_atlas_page(const char *path)
{
    nf_field *page = NULL;
    bool is_page = nf_try_atlas_page(path, &(nf_load_options){0}, &page, NULL);
    nf_field_free(page);
    return is_page;
}
