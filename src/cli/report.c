#include "report.h"

#include "system.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool lacked_memory;

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        lacked_memory = true;
    return memory;
}

void report_watch_memory(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *report_path(const char *path)
{
    char mended[3 * PATH_BYTES];
    mend_utf8(path, mended, sizeof mended);
    return json_string(mended);
}

json_t *report_vector(const double *vector, int dimension)
{
    return json_pack(dimension == 2 ? "[ff]" : "[fff]", vector[0], vector[1], vector[2]);
}

json_t *report_box(nf_box box, int dimension)
{
    return json_pack("{s:o, s:o}", "min", report_vector(box.min, dimension), "max",
                     report_vector(box.max, dimension));
}

double cell_side(const nf_layout *layout, int axis)
{
    return (layout->bounds.max[axis] - layout->bounds.min[axis]) / layout->size[axis];
}

json_t *report_grid(const nf_grid_info *info)
{
    const nf_layout *layout = &info->layout;
    int dimension = nf_layout_dimension(layout);
    json_t *size = json_pack(dimension == 2 ? "[ii]" : "[iii]", layout->size[0], layout->size[1],
                             layout->size[2]);
    json_t *voxel = report_vector(
        (double[]){cell_side(layout, 0), cell_side(layout, 1), cell_side(layout, 2)}, dimension);
    const char *type = dimension == 2 ? nf_distance_type_name(info->encoding.type) : NULL;
    json_t *encoding = json_pack("{s:s*, s:s, s:f, s:f}", "type", type, "format",
                                 nf_format_name(info->encoding.format), "scale",
                                 info->encoding.scale, "offset", info->encoding.offset);
    return json_pack("{s:o, s:o, s:o, s:o}", "size", size, "bounds",
                     report_box(layout->bounds, dimension), "voxel", voxel, "encoding", encoding);
}

json_t *report_merge(json_t *first, json_t *second)
{
    if (json_object_update_new(first, second) == 0)
        return first;
    json_decref(first);
    return NULL;
}

json_t *report_make(const job *work, const command *chosen, json_t *details)
{
    const request *asked = work->asked;
    json_t *heading = json_pack("{s:s, s:o*}", "command", chosen->name, "input",
                                asked->input ? report_path(asked->input) : NULL);
    nf_device_report card =
        asked->device ? nf_device_describe(asked->device) : (nf_device_report){0};
    json_t *seconds = json_pack("{s:f, s:f, s:f, s:o*}", "load", work->seconds.load, "compute",
                                work->seconds.compute, "write", work->seconds.write, "kernels",
                                card.jobs ? json_real(card.kernel_seconds) : NULL);
    json_t *ending = json_pack(
        "{s:o, s:o*, s:s, s:i, s:o}", "device",
        card.jobs ? json_sprintf("opencl:%d", card.info.index) : json_string("cpu"), "device_name",
        card.jobs ? report_path(card.info.name) : NULL, "instruction_set", work->instruction_set,
        "threads", nf_host_threads(&(nf_host){.threads = asked->threads}), "seconds", seconds);
    return report_merge(report_merge(heading, details), ending);
}

exit_status report_dump(json_t *report)
{
    // In ASCII, no file name can upset a terminal. A failed write is caught as the program ends.
    char *text = json_dumps(report, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    json_decref(report);
    bool is_whole = text && !lacked_memory;
    if (is_whole)
        puts(text);
    else
        COMPLAIN("out of memory while making the report");
    free(text);
    return is_whole ? STATUS_DONE : STATUS_FAILED;
}

exit_status report_print(const job *work, const command *chosen, json_t *details)
{
    return report_dump(report_make(work, chosen, details));
}
