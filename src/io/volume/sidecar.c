#include "io/volume/sidecar.h"

#include "base/error.h"
#include "field/field.h"
#include "field/grid.h"
#include "field/texels.h"
#include "io/text.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

/// Readers ignore keys that they do not know, so raise this for any new key that changes what a
/// texel means or where it stands. Every older version must stay readable.
enum { FORMAT_VERSION = 1 };

/// Which end of y is a tile's top row, indexed by `top_row_is_lowest_y`.
static const char *const top_rows[] = {"max_y", "min_y"};

/// A space's members, and the names of the axes from -z to +z.
static const char *const directions[] = {"right", "up", "front"};
static const char *const axis_names[] = {"-z", "-y", "-x", NULL, "+x", "+y", "+z"};

/// Adds a member, which it takes over. Returns the document, or frees it and returns NULL.
static json_t *with(json_t *document, const char *key, json_t *value)
{
    if (json_object_set_new(document, key, value) == 0)
        return document;
    json_decref(document);
    return NULL;
}

static json_t *pack_encoding(const nf_sidecar *sidecar)
{
    const nf_grid_info *info = &sidecar->info;
    const nf_encoding *encoding = &info->encoding;
    json_t *object = json_object();
    nf_distance_type type = sidecar->in_alpha ? NF_SDF : encoding->type;
    if (nf_layout_dimension(&info->layout) == 2)
        object = with(object, "type", json_string(nf_distance_type_name(type)));
    if (sidecar->in_alpha)
        object = with(object, "channel", json_string("alpha"));
    object = with(object, "format", json_string(nf_format_name(encoding->format)));
    object = with(object, "scale", json_real(encoding->scale));
    object = with(object, "offset", json_real(encoding->offset));
    if (nf_format_is_integer(encoding->format)) {
        object = with(object, "span", json_real(fabs(encoding->scale)));
        // To six places, so that a range of 8 does not read 7.9999999999999991.
        double cells = fabs(encoding->scale) / nf_layout_cell(&info->layout);
        object = with(object, "range", json_real(round(cells * 1e6) / 1e6));
    }
    return info->band > 0 ? with(object, "band", json_real(info->band)) : object;
}

static json_t *pack_space(nf_space space)
{
    json_t *object = json_object();
    for (int i = 0; i < 3 && space.axes[i] != 0; i++)
        object = with(object, directions[i], json_string(axis_names[space.axes[i] + NF_AXIS_Z]));
    return space.unit != 0 ? with(object, "unit_in_metres", json_real(space.unit)) : object;
}

static json_t *pack(const nf_sidecar *sidecar)
{
    const int *size = sidecar->info.layout.size;
    const double *min = sidecar->info.layout.bounds.min;
    const double *max = sidecar->info.layout.bounds.max;
    bool flat = nf_layout_dimension(&sidecar->info.layout) == 2;
    const char *corner = flat ? "[ff]" : "[fff]";
    json_t *document =
        json_pack("{s:i, s:o, s:{s:o, s:o}, s:o}", "format_version", FORMAT_VERSION, "size",
                  json_pack(flat ? "[ii]" : "[iii]", size[0], size[1], size[2]), "bounds", "min",
                  json_pack(corner, min[0], min[1], min[2]), "max",
                  json_pack(corner, max[0], max[1], max[2]), "encoding", pack_encoding(sidecar));
    nf_space space = sidecar->info.space;
    if (space.axes[0] != 0 || space.unit != 0)
        document = with(document, "space", pack_space(space));
    if (sidecar->levels > 1)
        document = with(document, "levels", json_integer(sidecar->levels));
    const nf_sheet *sheet = &sidecar->sheet;
    if (flat || sheet->columns == 0)
        return document;
    return with(document, "sheet",
                json_pack("{s:i, s:i, s:s}", "columns", sheet->columns, "rows", sheet->rows,
                          "top_row", top_rows[sheet->top_row_is_lowest_y]));
}

bool nf_sidecar_write(const nf_sidecar *sidecar, nf_output *output, nf_error *error)
{
    char text[2048];
    json_t *document = pack(sidecar);
    // 17 digits bring every double back exactly. Jansson writes a point in any locale.
    size_t size =
        json_dumpb(document, text, sizeof text - 1, JSON_INDENT(2) | JSON_REAL_PRECISION(17));
    json_decref(document);
    if (size == 0 || size >= sizeof text)
        return NF_FAIL(error, NF_ERROR_MEMORY, "out of memory");
    text[size] = '\n';
    return nf_output_append(output, text, size + 1, error);
}

static bool fail_as_damaged(const char *cause, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "damaged (%s); restore it or bake the volume again",
                   cause);
}

static bool check_version(const json_t *document, nf_error *error)
{
    double version = json_number_value(json_object_get(document, "format_version"));
    if (version > FORMAT_VERSION)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "its format_version is %g, and this release reads up to %d; "
                       "use a newer Nearfield",
                       version, FORMAT_VERSION);
    return version == FORMAT_VERSION || fail_as_damaged("no valid format_version", error);
}

static bool to_side(double value, int *side, nf_error *error)
{
    if (!(value >= 1 && value <= NF_MAX_SHEET_SIDE && value == floor(value)))
        return fail_as_damaged("a size is not a whole number in range", error);
    *side = (int)value;
    return true;
}

/// Reads an array of exactly `dimension` numbers.
static bool unpack_numbers(json_t *array, int dimension, double numbers[3], nf_error *error)
{
    json_error_t cause;
    return json_unpack_ex(array, &cause, 0, dimension == 2 ? "[FF!]" : "[FFF!]", &numbers[0],
                          &numbers[1], &numbers[2]) == 0 ||
           fail_as_damaged(cause.text, error);
}

static bool unpack_space(json_t *object, nf_space *space, nf_error *error)
{
    const char *names[3] = {NULL};
    json_error_t cause;
    if (object && json_unpack_ex(object, &cause, 0, "{s?s, s?s, s?s, s?F}", directions[0],
                                 &names[0], directions[1], &names[1], directions[2], &names[2],
                                 "unit_in_metres", &space->unit) != 0)
        return fail_as_damaged(cause.text, error);
    for (int i = 0; i < 3; i++) {
        for (int axis = -NF_AXIS_Z; names[i] && axis <= NF_AXIS_Z; axis++)
            if (axis != 0 && strcmp(names[i], axis_names[axis + NF_AXIS_Z]) == 0)
                space->axes[i] = axis;
        if (names[i] && space->axes[i] == 0)
            return fail_as_damaged("an axis is not +x, -x, +y, -y, +z or -z", error);
    }
    return true;
}

static bool unpack_info(json_t *document, nf_grid_info *info, nf_error *error)
{
    *info = (nf_grid_info){0};
    nf_encoding *encoding = &info->encoding;
    json_t *sides, *min, *max;
    const char *format, *type = "sdf";
    json_error_t cause;
    if (json_unpack_ex(document, &cause, 0, "{s:o, s:{s:o, s:o}, s:{s?s, s:s, s:F, s:F, s?F}}",
                       "size", &sides, "bounds", "min", &min, "max", &max, "encoding", "type",
                       &type, "format", &format, "scale", &encoding->scale, "offset",
                       &encoding->offset, "band", &info->band) != 0)
        return fail_as_damaged(cause.text, error);
    int dimension = json_array_size(sides) == 2 ? 2 : 3;
    double size[3] = {1, 1, 1};
    if (!unpack_space(json_object_get(document, "space"), &info->space, error) ||
        !unpack_numbers(sides, dimension, size, error) ||
        !unpack_numbers(min, dimension, info->layout.bounds.min, error) ||
        !unpack_numbers(max, dimension, info->layout.bounds.max, error))
        return false;
    if (nf_layout_dimension(&info->layout) != dimension)
        return fail_as_damaged("the bounds have no depth", error);
    if (!nf_distance_type_from_name(type, &encoding->type))
        return fail_as_damaged("the type is not sdf, msdf or mtsdf", error);
    if (!nf_format_from_name(format, &encoding->format) || encoding->format == NF_FORMAT_AUTO)
        return fail_as_damaged("the format is not f32, f16, u16 or u8", error);
    for (int axis = 0; axis < 3; axis++)
        if (!to_side(size[axis], &info->layout.size[axis], error))
            return false;
    // To the core these are wrong arguments; here they are a damaged file.
    nf_error wrong;
    return nf_grid_check_info(info, &wrong) || fail_as_damaged(wrong.message, error);
}

static bool unpack_channel(const json_t *document, nf_sidecar *sidecar, nf_error *error)
{
    const json_t *channel = json_object_get(json_object_get(document, "encoding"), "channel");
    sidecar->in_alpha = channel;
    if (!channel)
        return true;
    if (!json_is_string(channel) || strcmp(json_string_value(channel), "alpha") != 0 ||
        sidecar->info.encoding.type != NF_SDF || nf_layout_dimension(&sidecar->info.layout) != 2)
        return fail_as_damaged("the channel is not the alpha of a 2D sdf", error);
    sidecar->info.encoding.type = NF_MTSDF;
    return true;
}

static bool unpack_sheet(json_t *object, nf_sidecar *sidecar, nf_error *error)
{
    nf_sheet *sheet = &sidecar->sheet;
    bool flat = nf_layout_dimension(&sidecar->info.layout) == 2;
    *sheet = flat ? (nf_sheet){.columns = 1, .rows = 1} : (nf_sheet){0};
    if (flat || !object)
        return true;
    double columns, rows;
    const char *top;
    json_error_t cause;
    if (json_unpack_ex(object, &cause, 0, "{s:F, s:F, s:s}", "columns", &columns, "rows", &rows,
                       "top_row", &top) != 0)
        return fail_as_damaged(cause.text, error);
    sheet->top_row_is_lowest_y = strcmp(top, top_rows[true]) == 0;
    if (strcmp(top, top_rows[sheet->top_row_is_lowest_y]) != 0)
        return fail_as_damaged("the sheet's top_row is not max_y or min_y", error);
    if (!to_side(columns, &sheet->columns, error) ||
        !nf_sheet_plan(sidecar->info.layout.size, sheet->columns, sheet, error))
        return false;
    return rows == sheet->rows || fail_as_damaged("the sheet's rows do not fit its depth", error);
}

static bool parse(const nf_buffer *contents, nf_sidecar *sidecar, nf_error *error)
{
    nf_span text = nf_span_of_text(contents);
    json_error_t cause;
    json_t *document = json_loadb(text.start, nf_span_length(text),
                                  JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (!document)
        return fail_as_damaged(cause.text, error);
    bool parsed = check_version(document, error) && unpack_info(document, &sidecar->info, error) &&
                  unpack_channel(document, sidecar, error) &&
                  unpack_sheet(json_object_get(document, "sheet"), sidecar, error);
    json_decref(document);
    return parsed;
}

bool nf_sidecar_read(const char *volume_path, nf_sidecar *sidecar, const nf_allocator *allocator,
                     nf_error *error)
{
    nf_path path;
    if (!nf_path_append(volume_path, NF_SIDECAR_SUFFIX, &path, error))
        return false;
    const char *name = nf_path_name(path.text);
    if (!nf_file_exists(path.text))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "its sidecar %s is missing, and only that turns texels into distances; "
                       "put it beside the file, or bake the volume again",
                       name);
    nf_buffer contents = {.allocator = allocator};
    bool read = nf_text_load(&contents, path.text, error) && parse(&contents, sidecar, error);
    nf_buffer_free(&contents);
    if (!read)
        nf_error_locate(error, name);
    return read;
}
