#include "io/font/atlas_page.h"

#include "base/error.h"
#include "field/grid.h"
#include "io/font/atlas_layout.h"
#include "io/system.h"

#include <nearfield/atlas.h>
#include <string.h>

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
                   "not the page that the layout beside it describes; make the atlas again or, "
                   "if this is another image, move that .json file away");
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
    return grid;
}

static nf_field *load_page(const nf_atlas_layout *layout, const nf_load_options *options,
                           nf_error *error)
{
    nf_atlas_layout_files(layout, options->on_file, options->host.user);
    nf_path path;
    nf_image image;
    if (!nf_atlas_layout_page(layout, layout->given_page < 0 ? 0 : layout->given_page, &path,
                              error) ||
        !nf_load_image(path.text, &image, &options->host, error))
        return NULL;
    nf_grid *grid = grid_of(layout->atlas, &image, &options->host.allocator, error);
    nf_image_free(&image, &options->host);
    return nf_grid_field(grid);
}

bool nf_try_atlas_page(const char *path, const nf_load_options *options, nf_field **page,
                       nf_error *error)
{
    nf_path sidecar;
    if (!(nf_path_has_extension(path, ".json") || nf_path_has_extension(path, ".png")) ||
        !nf_path_append(path, ".json", &sidecar, NULL) || nf_file_exists(sidecar.text))
        return false;
    nf_atlas_layout layout;
    nf_error cause = {0};
    if (!nf_atlas_layout_read(&layout, path, true, &options->host.allocator, &cause) &&
        cause.status == NF_ERROR_MEMORY) {
        nf_error_set(error, cause.status, "%s", cause.message);
        *page = NULL;
        return true;
    }
    bool is_page = json_is_string(json_object_get(layout.atlas, "type"));
    if (is_page)
        *page = load_page(&layout, options, error);
    json_decref(layout.document);
    return is_page;
}
