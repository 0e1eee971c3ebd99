// The pieces of a clipmap update on the card, as many at a time as the stage holds.
#include "world/clipmaps.h"

#include "gpu/level.h"
#include "gpu/level_jobs.h"

/// For a cell of a usual level: on one core, and on an H100.
#define CPU_SECONDS 2.5e-9
#define KERNEL_SECONDS 1e-10

/// Below this, a float holds the index of a cell and a half.
#define MOST_INDEX 0x1p23

typedef struct batch {
    const nf_clipmaps *clipmaps;
    const nf_clipmap_piece *pieces;
    nf_piece_on_card *sent;
    int count, groups, texel_count;
    const uint8_t *texels; ///< The pieces' own, end to end.
} batch;

static void add_piece(batch *work)
{
    const nf_clipmap_piece *piece = &work->pieces[work->count];
    double cell = work->clipmaps->levels[piece->level].view.cell;
    nf_piece_on_card *sent = &work->sent[work->count++];
    *sent = (nf_piece_on_card){.first_group = work->groups,
                               .first_texel = work->texel_count,
                               .band = (float)(work->clipmaps->band * cell)};
    nf_gpu_split(cell, &sent->coarse, &sent->fine);
    int groups = 1;
    for (int axis = 0; axis < 3; axis++) {
        sent->first[axis] = (int)piece->cells.min[axis];
        sent->size[axis] = (int)nf_box_side(&piece->cells, axis);
        groups *= (int)nf_groups((size_t)sent->size[axis], NF_GPU_CELL_CUBE);
    }
    work->groups += groups;
    work->texel_count += sent->size[0] * sent->size[1] * sent->size[2];
}

static bool store_piece(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const batch *work = data;
    const nf_clipmap_piece *piece = &work->pieces[index];
    const int *size = work->sent[index].size;
    const uint8_t *from = work->texels + work->sent[index].first_texel;
    uint8_t *first = nf_clipmap_first_texel(work->clipmaps, piece->level, &piece->cells);
    size_t side = (size_t)work->clipmaps->resolution;
    for (size_t z = 0; z < (size_t)size[2]; z++)
        for (size_t y = 0; y < (size_t)size[1]; y++, from += size[0])
            memcpy(first + (z * side + y) * side, from, (size_t)size[0]);
    return true;
}

static void fill_batches(nf_gpu_task *task, const nf_clipmap_job *job, nf_gpu_level level)
{
    cl_program program = nf_gpu_build(task, "#include \"gpu/clipmaps.cl\"\n");
    size_t most = nf_min_size(nf_gpu_capacity(task, 1, 1), NF_GPU_STAGE_BYTES - NF_CLIPMAP_PIECE);
    nf_piece_on_card *sent = nf_arena_take(&task->scratch, job->count, sizeof *sent);
    cl_mem pieces = nf_gpu_buffer(task, job->count * sizeof *sent);
    cl_mem texels = nf_gpu_buffer(task, most + NF_CLIPMAP_PIECE);
    for (size_t done = 0; done < job->count && nf_gpu_ok(task);) {
        batch work = {job->clipmaps, job->pieces + done, .sent = sent};
        for (; done < job->count && (size_t)work.texel_count < most; done++)
            add_piece(&work);
        nf_gpu_write(task, pieces, 0, sent, (size_t)work.count * sizeof *sent);
        NF_GPU_RUN(task, program, "fill_cells", (size_t)work.groups * NF_GPU_GROUP,
                   NF_LEVEL_ARGS(level), NF_ARG(pieces), NF_ARG(work.count), NF_ARG(texels));
        work.texels = nf_gpu_view(task, texels, nf_gpu_submit(task), (size_t)work.texel_count);
        nf_host copier = *task->host;
        if (work.texel_count < NF_GPU_STAGE_BYTES / 16)
            copier.threads = 1;
        if (work.texels)
            nf_parallel_for(&copier, NF_UNREPORTED, (size_t)work.count, store_piece, &work,
                            &task->error);
        nf_gpu_progress(task, (double)done / (double)job->count);
    }
}

nf_outcome nf_gpu_clipmaps(const nf_clipmap_job *job, const nf_host *host, nf_error *error)
{
    const nf_cells *finest = &job->clipmaps->levels[0].window;
    for (int axis = 0; axis < 3; axis++)
        if (nf_max(-finest->min[axis], finest->max[axis]) >= MOST_INDEX)
            return NF_LEFT_TO_CPU;
    nf_gpu_cost cost = {.cpu = CPU_SECONDS * job->cell_count / nf_host_threads(host),
                        .kernels = KERNEL_SECONDS * job->cell_count,
                        .bytes = job->cell_count};
    nf_gpu_task task;
    nf_gpu_level level;
    if (job->count == 0 || !nf_gpu_begin_level(&task, host, cost, job->clipmaps->world, &level))
        return NF_LEFT_TO_CPU;
    fill_batches(&task, job, level);
    return nf_gpu_end(&task, error);
}
