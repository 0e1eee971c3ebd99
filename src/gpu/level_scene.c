// A world as a scene.
#include "gpu/level.h"
#include "gpu/scene.h"
#include "world/shadows.h"

/// Seconds for each ray: on an H100, and at most on one core.
#define CARD_SECONDS 1e-8
#define CORE_SECONDS 4e-6

/// A ray that walks the tree three times, against one in a light scene.
#define EFFORT 4

typedef struct level_on_card {
    nf_gpu_level level;
    cl_float3 coarse, fine; ///< Their sum is the origin.
    float spread;
} level_on_card;

static bool accepts(const nf_field *field, double rays, nf_gpu_cost *cost)
{
    const nf_world *world = nf_field_world(field);
    *cost = (nf_gpu_cost){.cpu = rays * CORE_SECONDS,
                          .kernels = rays * CARD_SECONDS,
                          .bytes = world ? nf_gpu_level_bytes(NULL, world) : -1};
    return cost->bytes >= 0;
}

static const char *write_kernels(const nf_field *field, nf_gpu_use use, nf_arena *scratch)
{
    (void)field, (void)use, (void)scratch;
    return "#include \"gpu/level_scene.cl\"\n";
}

static void begin(nf_gpu_task *task, const nf_picture_job *job, nf_gpu_use use, double rays,
                  nf_gpu_stage *stage)
{
    (void)rays;
    level_on_card *made = nf_arena_take(&task->scratch, 1, sizeof *made);
    if (!made)
        return;
    *made = (level_on_card){.spread = nf_sun_spread(job->view->shot.sun_size)};
    if (!nf_gpu_send_level(task, nf_field_world(job->field), &made->level))
        return;
    for (int axis = 0; axis < 3; axis++)
        nf_gpu_split(job->origin.at[axis], &made->coarse.s[axis], &made->fine.s[axis]);
    *stage = (nf_gpu_stage){nf_gpu_build(task, write_kernels(job->field, use, NULL)),
                            {NF_LEVEL_ARGS(made->level), NF_ARG(made->coarse), NF_ARG(made->fine),
                             NF_ARG(made->spread)},
                            .effort = EFFORT,
                            .casts_rays = true};
}

const nf_gpu_scene nf_gpu_level_scene = {accepts, write_kernels, begin};
