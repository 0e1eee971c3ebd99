#include "devices.h"

#include "report.h"

static json_t *describe(const job *work, const nf_device_info *devices, int count)
{
    json_t *list = json_pack("[{s:s, s:s, s:i}]", "name", "cpu", "instruction_set",
                             work->instruction_set, "cores", nf_host_threads(NULL));
    for (const nf_device_info *each = devices; each < devices + count; each++) {
        json_t *item =
            json_pack("{s:o, s:o, s:b, s:i, s:I}", "name", json_sprintf("opencl:%d", each->index),
                      "model", report_path(each->name), "gpu", each->is_gpu, "compute_units",
                      each->compute_units, "memory", (json_int_t)each->memory);
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return json_pack("{s:o}", "devices", list);
}

exit_status show_devices(job *work)
{
    if (work->asked->input) {
        COMPLAIN("info takes --devices or an INPUT, not both");
        return STATUS_USAGE;
    }
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;
    nf_device_info devices[NF_MAX_DEVICES];
    int count = nf_device_list(devices);
    if (work->asked->json)
        return report_print(work, &info_command, describe(work, devices, count));
    printf("cpu: %s, %s kernels\n", phrase_count((size_t)nf_host_threads(NULL), "core").text,
           work->instruction_set);
    for (const nf_device_info *each = devices; each < devices + count; each++)
        print_line(stdout, "opencl:%d: %s, %s, %.1f GB%s", each->index, each->name,
                   phrase_count((size_t)each->compute_units, "compute unit").text,
                   (double)each->memory / 1e9,
                   each->is_gpu ? "" : " (no GPU, so used only by this name)");
    return STATUS_DONE;
}
