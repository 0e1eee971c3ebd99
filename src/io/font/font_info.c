// A font file's names, metrics and axes.
#include "base/error.h"
#include "base/geometry.h"
#include "base/memory.h"
#include "io/font/font_file.h"
#include "io/mesh/names.h"

#include <stdio.h>

enum { MOST_AXES = 64 };

/// In English. Returns whether there is one.
static bool read_name(const nf_font_file *file, hb_ot_name_id_t id, char *name, unsigned room)
{
    name[0] = '\0';
    return file->library.hb_ot_name_get_utf8(file->face, id, HB_LANGUAGE_INVALID, &room, name) > 0;
}

static double measure(const nf_font_file *file, hb_ot_metrics_tag_t tag)
{
    hb_position_t position = 0;
    file->library.hb_ot_metrics_get_position_with_fallback(file->font, tag, &position);
    return position * file->unit;
}

void nf_font_file_describe(const nf_font_file *file, nf_font_info *info)
{
    if (!read_name(file, HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY, info->family, sizeof info->family))
        read_name(file, HB_OT_NAME_ID_FONT_FAMILY, info->family, sizeof info->family);
    if (!read_name(file, HB_OT_NAME_ID_TYPOGRAPHIC_SUBFAMILY, info->style, sizeof info->style))
        read_name(file, HB_OT_NAME_ID_FONT_SUBFAMILY, info->style, sizeof info->style);

    nf_font_metrics *metrics = &info->metrics;
    metrics->ascender = measure(file, HB_OT_METRICS_TAG_HORIZONTAL_ASCENDER);
    metrics->descender = measure(file, HB_OT_METRICS_TAG_HORIZONTAL_DESCENDER);
    metrics->line_height = metrics->ascender - metrics->descender +
                           measure(file, HB_OT_METRICS_TAG_HORIZONTAL_LINE_GAP);
    metrics->cap_height = measure(file, HB_OT_METRICS_TAG_CAP_HEIGHT);
    metrics->x_height = measure(file, HB_OT_METRICS_TAG_X_HEIGHT);
    // The file gives the top of the line.
    metrics->underline_thickness = measure(file, HB_OT_METRICS_TAG_UNDERLINE_SIZE);
    metrics->underline_y =
        measure(file, HB_OT_METRICS_TAG_UNDERLINE_OFFSET) - metrics->underline_thickness / 2;
}

static void read_axis(const nf_font_file *file, unsigned index, nf_font_axis *axis)
{
    hb_ot_var_axis_info_t found = {0};
    file->library.hb_ot_var_get_axis_infos(file->face, index, &(unsigned){1}, &found);
    *axis = (nf_font_axis){.minimum = found.min_value,
                           .standard = found.default_value,
                           .maximum = found.max_value,
                           .value = found.default_value};
    for (int i = 0; i < 4; i++) {
        unsigned letter = found.tag >> (24 - 8 * i) & 0xFF;
        axis->tag[i] = (char)(letter > ' ' && letter <= '~' ? letter : 0);
    }
    read_name(file, found.name_id, axis->name, sizeof axis->name);
}

static bool is_named(const char *name, const char *typed)
{
    return nf_name_compare(nf_span_of(name), nf_span_of(typed)) == 0;
}

/// Tags that differ only in case are different axes, so one spelled exactly comes first.
static nf_font_axis *find_axis(nf_font_axis *axes, size_t count, const char *typed)
{
    nf_font_axis *found = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(axes[i].tag, typed) == 0)
            return &axes[i];
        if (!found && (is_named(axes[i].tag, typed) || is_named(axes[i].name, typed)))
            found = &axes[i];
    }
    return found;
}

static bool fail_on_axis(const nf_font_info *info, const char *typed, nf_error *error)
{
    if (info->axis_count == 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "there is no axis '%s': this is not a variable font", typed);
    char list[768];
    size_t used = 0;
    for (size_t i = 0; i < info->axis_count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s (%s)", i > 0 ? ", " : "",
                                 info->axes[i].tag, info->axes[i].name);
    return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no axis '%s'; the font has %s", typed, list);
}

static bool set_axis(nf_font_file *file, const nf_font_info *info, nf_axis_setting setting,
                     bool nearest, nf_error *error)
{
    if (!setting.axis || isnan(setting.value))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "an axis needs a name and a number");
    nf_font_axis *axis = find_axis(file->axes, info->axis_count, setting.axis);
    if (!axis)
        return nearest || fail_on_axis(info, setting.axis, error);
    axis->value = nf_clamp(setting.value, axis->minimum, axis->maximum);
    // The file's limits are multiples of 1/65536, which a typed decimal only comes near.
    return nearest || fabs(axis->value - setting.value) < 1e-3 ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "the axis %s runs from %g to %g, so it cannot be %g",
                   axis->tag, axis->minimum, axis->maximum, setting.value);
}

bool nf_font_file_vary(nf_font_file *file, const nf_font_options *options, nf_font_info *info,
                       nf_error *error)
{
    unsigned count = file->library.hb_ot_var_get_axis_count(file->face);
    count = count < MOST_AXES ? count : MOST_AXES;
    if (count > 0 &&
        !(file->axes = nf_allocate(&file->allocator, count, sizeof *file->axes, error)))
        return false;
    for (unsigned i = 0; i < count; i++)
        read_axis(file, i, &file->axes[i]);
    info->axes = file->axes;
    info->axis_count = count;
    for (size_t i = 0; i < options->axis_count; i++)
        if (!set_axis(file, info, options->axes[i], options->nearest_axes, error))
            return false;
    float values[MOST_AXES];
    for (unsigned i = 0; i < count; i++)
        values[i] = (float)file->axes[i].value;
    if (count > 0)
        file->library.hb_font_set_var_coords_design(file->font, values, count);
    return true;
}
