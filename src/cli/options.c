#include "options.h"

#include "text.h"
#include "values.h"

#include <string.h>
#include <strings.h>

bool read_output(request *asked, argument given)
{
    return read_path(given, &asked->output);
}

static bool read_threads(request *asked, argument given)
{
    return read_whole(given, 0, NF_MAX_THREADS, &asked->threads);
}

static bool read_device(request *asked, argument given)
{
    static const char prefix[] = "opencl:";
    asked->only_cpu = strcasecmp(given.text, "cpu") == 0;
    asked->device_options.choice =
        strcasecmp(given.text, "gpu") == 0 ? NF_DEVICE_GPU : NF_DEVICE_AUTO;
    double index;
    if (strncasecmp(given.text, prefix, strlen(prefix)) == 0 &&
        scan_numbers(given.text + strlen(prefix), &index, 1) == 1 &&
        is_whole(index, 0, NF_MAX_DEVICES - 1))
        asked->device_options = (nf_device_options){NF_DEVICE_OPENCL, .index = (int)index};
    return asked->only_cpu || asked->device_options.choice != NF_DEVICE_AUTO ||
           strcasecmp(given.text, "auto") == 0 ||
           refuse_value(given, "auto, cpu, gpu, or a device of 'info --devices' such as opencl:0");
}

const option general_options[] = {
    {"--threads", NULL, "N", "Threads to use (0, the default: one for each core)", read_threads, 0},
    {"--device", NULL, "auto|cpu|gpu|opencl:N",
     "Where to compute. auto: on a GPU if there is one and\n"
     "the job repays its start (auto)",
     read_device, 0},
    {"--json", NULL, NULL, "Print a report on standard output", NULL, offsetof(request, json)},
    {"--quiet", "-q", NULL, "Print no progress, summary or warning", NULL,
     offsetof(request, quiet)},
    {"--help", "-h", NULL, "Print this help", NULL, offsetof(request, help)},
    {0},
};

static bool read_sign(request *asked, argument given)
{
    static const nf_sign signs[] = {NF_SIGN_AUTO, NF_SIGN_SOLID, NF_SIGN_SHELL, NF_SIGN_NONE};
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->load.sign = signs[index];
    return true;
}

static bool read_thickness(request *asked, argument given)
{
    return read_positive(given, "a size above 0, such as 0.02", &asked->load.thickness);
}

const option input_options[] = {
    {"--sign", NULL, "auto|solid|shell|none",
     "For a mesh. auto: mend it, and take each part as a\n"
     "solid or a shell. solid, shell: take all as that.\n"
     "none: unsigned distance (auto)",
     read_sign, 0},
    {"--thickness", NULL, "SIZE", "Of a mesh's shells, in its units (1.5 cells)", read_thickness,
     0},
    {0},
};

static bool read_resolution(request *asked, argument given)
{
    double cells[3];
    int count = scan_numbers(given.text, cells, 3);
    if (count == 0)
        return refuse_value(given, "one number of cells (128), two (128,64) or three (128,64,32)");
    for (int i = 0; i < count; i++)
        if (!is_whole(cells[i], 1, NF_MAX_GRID_SIDE))
            return REFUSE("--res needs whole numbers from 1 to %d, not '%s'", NF_MAX_GRID_SIDE,
                          given.text);
    asked->bake.resolution = count == 1 ? (int)cells[0] : 0;
    for (int axis = 0; axis < 3; axis++)
        asked->bake.size[axis] = count > 1 && axis < count ? (int)cells[axis] : 0;
    return true;
}

bool read_voxel(request *asked, argument given)
{
    return read_positive(given, "a size above 0, such as 0.05", &asked->bake.voxel);
}

bool read_bounds(request *asked, argument given)
{
    double corners[6];
    int count = scan_numbers(given.text, corners, 6);
    if (count != 4 && count != 6)
        return refuse_value(given, "six numbers, MINX,MINY,MINZ,MAXX,MAXY,MAXZ, or four in 2D");
    asked->bake.bounds = (nf_box){0};
    for (int axis = 0; axis < count / 2; axis++) {
        double low = corners[axis], high = corners[axis + count / 2];
        if (low >= high)
            return REFUSE("--bounds runs from %g to %g along %c; give the low corner first, then "
                          "the high one: MINX,MINY[,MINZ],MAXX,MAXY[,MAXZ]",
                          low, high, "xyz"[axis]);
        asked->bake.bounds.min[axis] = low;
        asked->bake.bounds.max[axis] = high;
    }
    asked->bake.has_bounds = true;
    return true;
}

bool read_distance_type(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->bake.type = (nf_distance_type)(NF_SDF + index);
    return true;
}

static bool read_padding(request *asked, argument given)
{
    return read_whole(given, 0, NF_MAX_GRID_SIDE / 2 - 1, &asked->bake.padding);
}

const option grid_options[] = {
    {"--res", NULL, "N|X,Y[,Z]",
     "Cells along the longest side, or along each axis,\n"
     "padding included (128, or 256 in 2D; an image or a\n"
     "baked file keeps its own)",
     read_resolution, 0},
    {"--voxel", NULL, "SIZE", "The side of a cell in INPUT's units, in place of --res", read_voxel,
     0},
    {"--bounds", NULL, "BOX",
     "The box to cover: MINX,MINY[,MINZ],MAXX,MAXY[,MAXZ]\n"
     "(INPUT's own box)",
     read_bounds, 0},
    {"--padding", NULL, "N",
     "Cells of margin on each side (a sixteenth of the\n"
     "longest side; 0 for --bounds, images and baked files)",
     read_padding, 0},
    {"--cube", NULL, NULL, "Grow the shorter sides to match the longest", NULL,
     offsetof(request, bake.cube)},
    {"--keep-thin", NULL, NULL, "Thicken walls that would fall between the samples", NULL,
     offsetof(request, bake.keep_thin)},
    {0},
};
