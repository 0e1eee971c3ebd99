// A baked volume as a scene.
#include "field/grid.h"
#include "field/texels.h"
#include "gpu/scene.h"

/// Seconds for each ray: on an H100, and at most on one core.
#define CARD_SECONDS 1e-9
#define CORE_SECONDS 2e-6

typedef struct volume_on_card {
    nf_volume volume;
    cl_mem texels;
} volume_on_card;

static bool accepts(const nf_field *field, double rays, nf_gpu_cost *cost)
{
    const nf_grid *grid = nf_field_grid(field);
    if (!grid || nf_grid_describe(grid)->encoding.type != NF_SDF)
        return false;
    *cost = (nf_gpu_cost){.cpu = rays * CORE_SECONDS,
                          .kernels = rays * CARD_SECONDS,
                          .bytes = (double)nf_grid_bytes(nf_grid_describe(grid))};
    return true;
}

static const char *write_kernels(const nf_field *field, nf_gpu_use use, nf_arena *scratch)
{
    (void)field, (void)use, (void)scratch;
    return "#include \"gpu/volume_scene.cl\"\n";
}

nf_volume nf_gpu_volume_of(const nf_layout *layout, nf_point origin)
{
    nf_volume volume = {.bytes = sizeof(float), .scale = 1};
    for (int axis = 0; axis < 3; axis++) {
        volume.size[axis] = layout->size[axis];
        volume.first[axis] = (float)nf_layout_position(layout, axis, 0, origin.at[axis]);
        volume.spacing[axis] = (float)nf_layout_spacing(layout, axis);
    }
    return volume;
}

static nf_volume describe(const nf_field *field, const nf_grid_info *info, nf_point origin)
{
    const nf_encoding *encoding = &info->encoding;
    nf_volume volume = nf_gpu_volume_of(&info->layout, origin);
    volume.bytes = (int)nf_texel_bytes(encoding);
    volume.is_integer = nf_format_is_integer(encoding->format);
    volume.offset = (float)encoding->offset;
    double top = !volume.is_integer ? 1 : volume.bytes == 1 ? UINT8_MAX : UINT16_MAX;
    volume.scale = (float)(encoding->scale / top);
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++)
            volume.margins[axis][side] = (float)nf_grid_margin(field, axis, side);
    }
    return volume;
}

static void begin(nf_gpu_task *task, const nf_picture_job *job, nf_gpu_use use, double rays,
                  nf_gpu_stage *stage)
{
    (void)rays;
    const nf_grid *grid = nf_field_grid(job->field);
    const nf_grid_info *info = nf_grid_describe(grid);
    size_t bytes = (size_t)nf_grid_bytes(info), texel = nf_texel_bytes(&info->encoding);
    task->is_given_up = bytes / texel > nf_gpu_capacity(task, texel, texel);
    volume_on_card *made = nf_arena_take(&task->scratch, 1, sizeof *made);
    if (!made || task->is_given_up)
        return;
    *made = (volume_on_card){describe(job->field, info, job->origin),
                             nf_gpu_upload(task, nf_grid_texels(grid), bytes)};
    *stage = (nf_gpu_stage){nf_gpu_build(task, write_kernels(job->field, use, NULL)),
                            {NF_ARG(made->volume), NF_ARG(made->texels)},
                            .effort = 1};
}

const nf_gpu_scene nf_gpu_volume_scene = {accepts, write_kernels, begin};
