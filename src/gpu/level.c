#include "gpu/level.h"

#include <nearfield/world_export.h>

enum { ROWS, REMAINDERS, ENTRIES, BRICKS, PARTS };

_Static_assert((int)PARTS == NF_GPU_KEPT, "a device keeps one world");

typedef void sender(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes);

static void send_floats(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes,
                        void (*write)(const nf_world *, float *))
{
    float *floats = nf_arena_take(&task->scratch, bytes, 1);
    if (floats)
        write(world, floats);
    nf_gpu_write(task, buffer, 0, floats, bytes);
}

static void send_rows(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes)
{
    send_floats(task, world, buffer, bytes, nf_world_write_instances);
}

static void send_entries(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes)
{
    send_floats(task, world, buffer, bytes, nf_world_write_indirection);
}

static void write_remainders(const nf_world *world, float *rows)
{
    for (int i = 0; i < world->slot_count; i++, rows += 4) {
        for (int axis = 0; axis < 3; axis++)
            nf_gpu_split(world->slots[i].centre.at[axis], &(float){0}, &rows[axis]);
        rows[3] = 0;
    }
}

static void send_remainders(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes)
{
    send_floats(task, world, buffer, bytes, write_remainders);
}

/// They stay end to end, as a brick then lies in four lines of the card's cache.
static void send_bricks(nf_gpu_task *task, const nf_world *world, cl_mem buffer, size_t bytes)
{
    for (size_t offset = 0, index = 0; offset < bytes; index++) {
        const nf_bricks *volume = nf_field_bricks(world->volumes[index].field);
        size_t size = (size_t)volume->info.brick_count * NF_BRICK_BYTES;
        nf_gpu_write(task, buffer, offset, volume->arrays.texels, size);
        offset += size;
    }
}

typedef struct part {
    uint64_t key;
    size_t bytes;
    sender *send;
} part;

static bool list_parts(const nf_world *world, part parts[PARTS])
{
    nf_world_sizes sizes;
    if (!nf_world_measure(world, &sizes, NULL))
        return false;
    // The rows' header describes the volumes. A key is never 0.
    uint64_t volumes = world->volumes_hash | 1;
    uint64_t instances = (world->instances_hash ^ world->volumes_hash) | 1;
    size_t entries = (size_t)sizes.indirection[0] * (size_t)sizes.indirection[1];
    parts[ROWS] = (part){instances, sizes.instance_rows * sizeof(cl_float4), send_rows};
    parts[REMAINDERS] =
        (part){instances, (size_t)world->slot_count * sizeof(cl_float4), send_remainders};
    parts[ENTRIES] = (part){volumes, entries * sizeof(float), send_entries};
    parts[BRICKS] = (part){volumes, world->brick_count * NF_BRICK_BYTES, send_bricks};
    return true;
}

static cl_mem send_part(nf_gpu_task *task, const nf_world *world, int index, const part *wanted)
{
    nf_gpu *gpu = task->gpu;
    cl_mem buffer = nf_gpu_kept_buffer(task, index, wanted->bytes);
    if (atomic_exchange(&gpu->kept_keys[index], 0) != wanted->key && nf_gpu_ok(task))
        wanted->send(task, world, buffer, wanted->bytes);
    if (nf_gpu_ok(task))
        atomic_store(&gpu->kept_keys[index], wanted->key);
    return buffer;
}

double nf_gpu_level_bytes(const nf_device *device, const nf_world *world)
{
    part parts[PARTS];
    if (!list_parts(world, parts))
        return -1;
    double bytes = 0;
    for (int i = 0; i < PARTS; i++)
        if (!device || atomic_load(&((const nf_gpu *)device)->kept_keys[i]) != parts[i].key)
            bytes += (double)parts[i].bytes;
    return bytes;
}

bool nf_gpu_send_level(nf_gpu_task *task, const nf_world *world, nf_gpu_level *level)
{
    part parts[PARTS];
    bool fits = list_parts(world, parts);
    for (int i = 0; fits && i < PARTS; i++)
        fits = parts[i].bytes <= task->gpu->largest_buffer;
    task->is_given_up = !fits;
    cl_mem *buffers[PARTS] = {&level->rows, &level->remainders, &level->entries, &level->bricks};
    for (int i = 0; fits && i < PARTS; i++)
        *buffers[i] = send_part(task, world, i, &parts[i]);
    return fits;
}

bool nf_gpu_begin_level(nf_gpu_task *task, const nf_host *host, nf_gpu_cost cost,
                        const nf_world *world, nf_gpu_level *level)
{
    double bytes = nf_gpu_level_bytes(host->device, world);
    cost.bytes += bytes;
    if (bytes < 0 || !nf_gpu_begin(task, host, cost))
        return false;
    if (nf_gpu_send_level(task, world, level))
        return true;
    nf_gpu_end(task, NULL);
    return false;
}
