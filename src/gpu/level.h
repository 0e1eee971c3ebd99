// A world on the card. What was sent stays there until another world, or a change, replaces it.
#ifndef NF_GPU_LEVEL_H
#define NF_GPU_LEVEL_H

#include "gpu/task.h"
#include "world/world.h"

typedef struct nf_gpu_level {
    cl_mem rows, remainders, entries, bricks;
} nf_gpu_level;

/// For a kernel that starts with NF_LEVEL_PARAMETERS (level.cl).
#define NF_LEVEL_ARGS(level)                                                                       \
    NF_ARG((level).rows), NF_ARG((level).remainders), NF_ARG((level).entries),                     \
        NF_ARG((level).bricks)

/// The bytes of the world that the device lacks: all, if it is NULL. Negative if no card can hold
/// it.
double nf_gpu_level_bytes(const nf_device *device, const nf_world *world);

/// Sends those. If the world is too large for this card, it gives the job up and returns false.
bool nf_gpu_send_level(nf_gpu_task *task, const nf_world *world, nf_gpu_level *level);

/// nf_gpu_begin, and then that. `cost` is that of the job alone.
bool nf_gpu_begin_level(nf_gpu_task *task, const nf_host *host, nf_gpu_cost cost,
                        const nf_world *world, nf_gpu_level *level);

/// A place that is too far out for one float: their sum holds 48 bits of it.
static inline void nf_gpu_split(double value, float *coarse, float *fine)
{
    volatile float rounded = (float)value; // GCC 12 drops the rounding when it vectorises this.
    *coarse = rounded;
    *fine = (float)(value - rounded);
}

#endif
