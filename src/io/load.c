// Opening any file as a field.
#include "io/load.h"

#include "base/error.h"
#include "field/grid.h"
#include "io/font/atlas_page.h"
#include "io/font/font_path.h"
#include "io/font/string_file.h"
#include "io/formula_file.h"
#include "io/image/bitmap.h"
#include "io/mesh/mesh_file.h"
#include "io/svg/svg.h"
#include "io/volume/alpha.h"
#include "io/volume/volume.h"
#include "io/world/nfw_file.h"

#include <nearfield/font.h>

nf_load_options nf_load_defaults(void)
{
    return (nf_load_options){.sign = NF_SIGN_AUTO};
}

bool nf_is_field_path(const char *path)
{
    return nf_is_asset_path(path) || nf_is_formula_path(path) || nf_is_svg_path(path) ||
           nf_volume_type_of(path) || nf_is_bitmap(path);
}

static nf_field *load_mesh(const char *path, const nf_load_options *options, nf_error *error)
{
    nf_asset *asset = nf_asset_open(path, options, error);
    double time = options->formula.time;
    nf_field *field = asset ? nf_asset_field(asset, time, NULL, error) : NULL;
    nf_asset_free(asset);
    return field;
}

static nf_field *load_volume(const char *path, const nf_volume_type *type, const nf_host *host,
                             nf_error *error)
{
    nf_volume_reader reader = {.host = host};
    if (!nf_input_open(&reader.input, path, error))
        return NULL;
    bool read =
        nf_sidecar_read(path, &reader.sidecar, &host->allocator, error) &&
        nf_volume_read(type, &reader, error) && nf_grid_check_texels(reader.grid, error) &&
        (!reader.sidecar.in_alpha || nf_take_from_alpha(&reader.grid, &host->allocator, error));
    nf_input_close(&reader.input);
    if (!read) {
        nf_grid_free(reader.grid);
        return NULL;
    }
    return nf_grid_field(reader.grid);
}

static nf_field *load_any(const char *path, const nf_load_options *options, nf_error *error)
{
    nf_field *page;
    if (nf_try_atlas_page(path, options, &page, error))
        return page;
    if (nf_is_formula_path(path))
        return nf_load_formula(path, options, error);
    if (nf_is_svg_path(path))
        return nf_load_svg(path, options, error);
    if (nf_is_bitmap(path))
        return nf_load_bitmap(path, options, error);
    const nf_volume_type *volume_type = nf_volume_type_of(path);
    if (volume_type && volume_type->is_sparse)
        return nf_nfw_load(path, &options->host, error);
    if (volume_type)
        return load_volume(path, volume_type, &options->host, error);

    // That it is missing or a folder says more than that its name is wrong.
    nf_font_path named;
    const char *file = nf_font_path_parse(path, &named, NULL) && nf_is_font_path(named.file.text)
                           ? named.file.text
                           : path;
    nf_input input;
    if (!nf_input_open(&input, file, error))
        return NULL;
    nf_input_close(&input);
    if (nf_is_font_path(file)) {
        nf_error_set(error, NF_ERROR_INPUT,
                     "a font is many shapes; choose some by adding %ctext=Hello to its name, or "
                     "bake them all into an atlas",
                     strcmp(file, path) == 0 ? '?' : '&');
        return NULL;
    }
    nf_error_set(
        error, NF_ERROR_INPUT,
        "unknown file type; use a mesh (" NF_MESH_EXTENSIONS "), "
        "a formula (.glsl, .hlsl, .json or .vm), an image (.svg, .png, .jpg, .tga or .npy) "
        "or a baked volume (" NF_VOLUME_EXTENSIONS ")");
    return NULL;
}

nf_field *nf_load(const char *path, const nf_load_options *options, nf_error *error)
{
    nf_load_options defaults = nf_load_defaults();
    options = options ? options : &defaults;
    if (nf_path_has_text(path))
        return nf_load_path_text(path, options, error);
    if (nf_is_asset_path(path))
        return load_mesh(path, options, error);
    nf_field *field = load_any(path, options, error);
    if (!field)
        nf_error_locate(error, path);
    return field;
}
