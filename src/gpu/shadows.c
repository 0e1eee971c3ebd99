// Shadows and occlusion on the card, a strip of the picture at a time.
#include "world/shadows.h"

#include "gpu/level.h"
#include "gpu/level_jobs.h"

/// For the light or the openness of a pixel of a usual level: on one core, and on an H100.
#define CPU_SECONDS 1.2e-7
#define KERNEL_SECONDS 4e-10

enum { MOST_IN_STRIP = 1 << 23, SPOT_BYTES = 6 * sizeof(float), VECTOR_BYTES = 3 * sizeof(float) };

/// Of the card's memory, in all the buffers.
enum { PIXEL_BYTES = SPOT_BYTES + 2 * VECTOR_BYTES + 3 * sizeof(float) };

_Static_assert(NF_GPU_TILE == NF_SHADOW_TILE, "the tiles are those of the CPU");

typedef struct shading {
    nf_gpu_task task;
    const nf_shadow_job *job;
    nf_gpu_level level;
    nf_shadow_strip strip;
    nf_camera_on_card camera;
    nf_light_on_card light;
    cl_program program;
    cl_mem sent, normals, spots, lists, counts[2], results[2];
} shading;

/// Far depths crowd together, so they are counted from the far end before anything is rounded.
static void find_unprojection(const nf_receivers *receivers, double matrix[4][4])
{
    double rise = receivers->y_rises ? 1 : -1, low = receivers->signed_depth ? -1 : 0;
    double far_end = receivers->reversed_depth ? low : 1;
    double near_end = receivers->reversed_depth ? 1 : low;
    for (int i = 0; i < 4; i++) {
        const double *row = receivers->unproject[i];
        matrix[i][0] = row[0] * 2 / receivers->width;
        matrix[i][1] = row[1] * 2 * rise / receivers->height;
        matrix[i][2] = row[2] * (near_end - far_end);
        matrix[i][3] = row[3] + row[2] * far_end;
    }
}

/// Places from depths are measured from the middle of the near plane. Fails if that is nowhere.
static bool set_camera(shading *work)
{
    const nf_receivers *receivers = work->job->receivers;
    nf_camera_on_card *camera = &work->camera;
    *camera = (nf_camera_on_card){.has_depths = receivers->depths != NULL,
                                  .has_normals = receivers->normals != NULL,
                                  .reversed_depth = receivers->reversed_depth,
                                  .limit = (float)NF_MAX_WORLD_EXTENT};
    for (int axis = 0; axis < 3; axis++)
        camera->eye[axis] = (float)receivers->eye[axis];
    if (!receivers->depths)
        return true;
    double matrix[4][4], middle[3], largest = 0;
    find_unprojection(receivers, matrix);
    for (int i = 0; i < 4; i++)
        largest = nf_max(largest, fabs(matrix[3][i]));
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (matrix[axis][2] + matrix[axis][3]) / (matrix[3][2] + matrix[3][3]);
    if (!nf_within_world(middle))
        return false;
    float *origin = work->strip.origin;
    for (int axis = 0; axis < 3; axis++)
        nf_gpu_split(middle[axis], &origin[axis], &(float){0});
    for (int i = 0; i < 16; i++) {
        double shift = i / 4 < 3 ? origin[i / 4] : 0;
        double value = (matrix[i / 4][i % 4] - shift * matrix[3][i % 4]) / largest;
        if (!(fabs(value) <= FLT_MAX))
            return false;
        camera->unproject[i / 4][i % 4] = (float)value;
    }
    return true;
}

static nf_light_on_card light_of(const nf_shadow_job *job)
{
    const nf_lighting *lighting = &job->lighting;
    nf_light_on_card light = {.is_lamp = lighting->is_lamp,
                              .culls = lighting->culls,
                              .counts = job->results->tile_counts != NULL,
                              .size = lighting->size,
                              .reach = lighting->reach,
                              .occlusion_reach = lighting->occlusion_reach};
    for (int axis = 0; axis < 3; axis++)
        nf_gpu_split(lighting->light.at[axis], &light.coarse[axis], &light.fine[axis]);
    return light;
}

static size_t sent_bytes(const nf_receivers *receivers)
{
    return receivers->depths ? sizeof(float) : VECTOR_BYTES;
}

static size_t tiles_in(const shading *work, int rows)
{
    return (size_t)work->strip.columns * nf_groups((size_t)rows, NF_SHADOW_TILE);
}

static void make_buffers(shading *work, int rows)
{
    nf_gpu_task *task = &work->task;
    const nf_receivers *receivers = work->job->receivers;
    size_t width = (size_t)receivers->width, tiles = tiles_in(work, rows);
    work->sent = nf_gpu_buffer(task, width * (size_t)(rows + 2) * sent_bytes(receivers));
    work->normals = nf_gpu_buffer(task, receivers->normals ? width * rows * VECTOR_BYTES : 0);
    work->spots = nf_gpu_buffer(task, tiles * NF_TILE_PIXELS * SPOT_BYTES);
    work->lists = nf_gpu_buffer(task, tiles * NF_GPU_LISTED * sizeof(cl_int));
    for (int for_sky = 0; for_sky < 2; for_sky++) {
        work->counts[for_sky] = nf_gpu_buffer(task, tiles * sizeof(cl_uint));
        work->results[for_sky] = nf_gpu_buffer(task, width * rows * sizeof(float));
    }
}

/// Normals are worked out from neighbours, so a row to each side goes along.
static void find_spots(shading *work)
{
    nf_gpu_task *task = &work->task;
    const nf_receivers *receivers = work->job->receivers;
    nf_shadow_strip *strip = &work->strip;
    size_t width = (size_t)strip->width, row = width * sent_bytes(receivers);
    strip->first_sent = nf_max_int(strip->first - 1, 0);
    int rows = nf_min_int(strip->first + strip->count + 1, strip->height) - strip->first_sent;
    const void *all = receivers->depths ? receivers->depths : receivers->positions;
    nf_gpu_write(task, work->sent, 0, (const char *)all + strip->first_sent * row, rows * row);
    if (receivers->normals)
        nf_gpu_write(task, work->normals, 0, receivers->normals + 3 * width * strip->first,
                     width * strip->count * VECTOR_BYTES);
    NF_GPU_RUN(task, work->program, "find_spots", tiles_in(work, strip->count) * NF_TILE_PIXELS,
               NF_ARG(*strip), NF_ARG(work->camera), NF_ARG(work->sent), NF_ARG(work->normals),
               NF_ARG(work->spots));
}

/// Queues the kernels for the light or for the sky, and returns the last of them.
static cl_event queue_rays(shading *work, cl_int for_sky)
{
    nf_gpu_task *task = &work->task;
    size_t tiles = tiles_in(work, work->strip.count);
    NF_GPU_RUN(task, work->program, "cull_tiles", tiles * NF_GPU_GROUP, NF_LEVEL_ARGS(work->level),
               NF_ARG(work->strip), NF_ARG(work->light), NF_ARG(for_sky), NF_ARG(work->spots),
               NF_ARG(work->lists), NF_ARG(work->counts[for_sky]));
    if (for_sky || work->job->results->light)
        NF_GPU_RUN(task, work->program, for_sky ? "find_openness" : "find_light",
                   tiles * NF_TILE_PIXELS, NF_LEVEL_ARGS(work->level), NF_ARG(work->strip),
                   NF_ARG(work->light), NF_ARG(work->spots), NF_ARG(work->lists),
                   NF_ARG(work->counts[for_sky]), NF_ARG(work->results[for_sky]));
    return nf_gpu_submit(task);
}

static void shade_strip(shading *work)
{
    nf_gpu_task *task = &work->task;
    const nf_shadow_results *results = work->job->results;
    const nf_shadow_strip *strip = &work->strip;
    size_t first = (size_t)strip->width * strip->first;
    size_t bytes = (size_t)strip->width * strip->count * sizeof(float);
    find_spots(work);
    cl_event lit = work->job->lighting.has_shadows ? queue_rays(work, false) : NULL;
    cl_event opened = results->openness ? queue_rays(work, true) : NULL;
    if (results->light)
        nf_gpu_read(task, work->results[0], lit, nf_gpu_span(results->light + first, bytes));
    if (results->tile_counts)
        nf_gpu_read(task, work->counts[0], lit,
                    nf_gpu_span(results->tile_counts + tiles_in(work, strip->first),
                                tiles_in(work, strip->count) * sizeof(uint32_t)));
    if (results->openness)
        nf_gpu_read(task, work->results[1], opened, nf_gpu_span(results->openness + first, bytes));
}

static void shade_strips(shading *work)
{
    nf_gpu_task *task = &work->task;
    nf_shadow_strip *strip = &work->strip;
    size_t pixels = nf_min_size(nf_gpu_capacity(task, PIXEL_BYTES, SPOT_BYTES), MOST_IN_STRIP);
    int rows = NF_SHADOW_TILE * nf_max_int((int)(pixels / NF_TILE_PIXELS) / strip->columns, 1);
    work->program = nf_gpu_build(task, NF_GPU_FLUSHING "#include \"gpu/shadows.cl\"\n");
    make_buffers(work, nf_min_int(rows, strip->height));
    for (; strip->first < strip->height && nf_gpu_ok(task); strip->first += rows) {
        strip->count = nf_min_int(rows, strip->height - strip->first);
        shade_strip(work);
        nf_gpu_progress(task, (double)(strip->first + strip->count) / strip->height);
    }
}

nf_outcome nf_gpu_shadows(const nf_shadow_job *job, const nf_host *host, nf_error *error)
{
    const nf_receivers *receivers = job->receivers;
    int passes = job->lighting.has_shadows + (job->results->openness != NULL);
    double pixels = (double)receivers->width * receivers->height;
    size_t bytes = sent_bytes(receivers) + (receivers->normals ? VECTOR_BYTES : 0);
    nf_gpu_cost cost = {.cpu = CPU_SECONDS * passes * pixels / nf_host_threads(host),
                        .kernels = KERNEL_SECONDS * passes * pixels,
                        .bytes = pixels * (double)(bytes + passes * sizeof(float))};
    shading work = {.job = job,
                    .strip = {receivers->width, receivers->height,
                              .columns = (int)nf_groups((size_t)receivers->width, NF_SHADOW_TILE)},
                    .light = light_of(job)};
    if (passes == 0 || !set_camera(&work) ||
        !nf_gpu_begin_level(&work.task, host, cost, job->lighting.world, &work.level))
        return NF_LEFT_TO_CPU;
    shade_strips(&work);
    return nf_gpu_end(&work.task, error);
}
