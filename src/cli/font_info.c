#include "font_info.h"

#include "report.h"
#include "system.h"

static json_t *describe_axes(const nf_font_info *info)
{
    json_t *list = json_array();
    for (const nf_font_axis *axis = info->axes; axis < info->axes + info->axis_count; axis++)
        json_array_append_new(list, json_pack("{s:s, s:o, s:f, s:f, s:f}", "tag", axis->tag, "name",
                                              report_path(axis->name), "min", axis->minimum,
                                              "default", axis->standard, "max", axis->maximum));
    return list;
}

static json_t *describe_face(const nf_font_info *info)
{
    const nf_font_metrics *metrics = &info->metrics;
    return json_pack("{s:i, s:o, s:o, s:I, s:i, s:f, s:f, s:f, s:o}", "face", info->face, "family",
                     report_path(info->family), "style", report_path(info->style), "glyphs",
                     (json_int_t)info->glyph_count, "units_per_em", info->units_per_em,
                     "line_height", metrics->line_height, "ascender", metrics->ascender,
                     "descender", metrics->descender, "axes", describe_axes(info));
}

static void print_face(const char *path, const nf_font_info *info)
{
    if (info->face == 0)
        print_line(stdout, "%s: a font file with %s", path,
                   phrase_count((size_t)info->face_count, "face").text);
    print_line(stdout, "  face %-5d %s %s: %s, %d units to the em, lines %.4g em apart", info->face,
               info->family, info->style, phrase_count(info->glyph_count, "glyph").text,
               info->units_per_em, info->metrics.line_height);
    for (const nf_font_axis *axis = info->axes; axis < info->axes + info->axis_count; axis++)
        print_line(stdout, "    axis     %s (%s) from %g to %g, by default %g", axis->tag,
                   axis->name, axis->minimum, axis->maximum, axis->standard);
}

exit_status show_font(job *work)
{
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;
    double start = nf_system_seconds();
    json_t *faces = json_array();
    for (int face = 0, count = 1; face < count; face++) {
        nf_error error;
        nf_font *font = nf_font_open(work->asked->input, &(nf_font_options){.face = face}, &error);
        if (!font) {
            json_decref(faces);
            return complain_of(&error);
        }
        const nf_font_info *info = nf_font_describe(font);
        count = info->face_count;
        if (work->asked->json)
            json_array_append_new(faces, describe_face(info));
        else
            print_face(work->asked->input, info);
        nf_font_free(font);
    }
    work->seconds.load = nf_system_seconds() - start;
    if (work->asked->json)
        return report_print(
            work, &info_command,
            json_pack("{s:s, s:o, s:[]}", "kind", "font", "faces", faces, "problems"));
    json_decref(faces);
    return STATUS_DONE;
}
