// One page of an atlas as a grid, by msdf-atlas-gen's layout beside it.
#include "base/error.h"
#include "field/grid.h"
#include "io/buffer.h"
#include "io/text.h"

#include <jansson.h>
#include <nearfield/file.h>
#include <nearfield/shader_file.h>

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

/// The layout's "atlas" object, or NULL if there is none or the picture has its own sidecar.
static json_t *load_description(const char *path, const nf_allocator *allocator)
{
    nf_path layout, sidecar;
    if (!name_layout(path, &layout) || !nf_path_append(path, ".json", &sidecar, NULL) ||
        nf_file_exists(sidecar.text))
        return NULL;
    nf_buffer contents = {.allocator = allocator};
    json_t *document = NULL;
    if (nf_text_load(&contents, layout.text, NULL)) {
        nf_span text = nf_span_of_text(&contents);
        document = json_loadb(text.start, nf_span_length(text), 0, NULL);
    }
    json_t *atlas = json_object_get(document, "atlas");
    atlas = json_is_string(json_object_get(atlas, "type")) ? json_incref(atlas) : NULL;
    json_decref(document);
    nf_buffer_free(&contents);
    return atlas;
}

bool nf_is_atlas_page(const char *path)
{
    json_t *atlas = load_description(path, &(nf_allocator){0});
    bool is_page = atlas;
    json_decref(atlas);
    return is_page;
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

nf_field *nf_load_atlas_page(const char *path, const nf_host *host, nf_error *error)
{
    nf_allocator allocator = host ? host->allocator : (nf_allocator){0};
    json_t *atlas = load_description(path, &allocator);
    nf_grid *grid = NULL;
    nf_image image;
    nf_path page;
    if (nf_path_has_extension(path, ".json") && nf_path_with_ending(path, ".png", &page, NULL))
        path = page.text;
    if (!atlas) {
        nf_error_set(error, NF_ERROR_INPUT, "no atlas's layout could be read beside it");
    } else if (nf_load_image(path, &image, host, error)) {
        grid = grid_of(atlas, &image, &allocator, error);
        nf_image_free(&image, host);
    }
    json_decref(atlas);
    if (!grid)
        nf_error_locate(error, path);
    return grid ? nf_grid_field(grid) : NULL;
}
