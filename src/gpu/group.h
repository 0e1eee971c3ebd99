// How work is shared among work-items. Compiles as C and as OpenCL C.
#ifndef NF_GPU_GROUP_H
#define NF_GPU_GROUP_H

/// The work-items in a group, for every kernel.
#define NF_GPU_GROUP 64

/// Where there is little to do for each thing, a work-item does this many.
#define NF_GPU_STINT 16

#ifdef __OPENCL_VERSION__

// Make every helper NF_INLINE, and unroll loops over private arrays. That keeps them in registers,
// and PoCL 3 mixes up the work-items' copies of a private array that lives across a barrier.
#include "base/lanes.h"

#define NF_GROUP_INDEX ((uint)(get_global_id(0) / NF_GPU_GROUP))

/// Steps `i` through the work-item's things, such that a group's are side by side at each step.
#define NF_EACH_OF_STINT(i, count)                                                                 \
    for (uint i = NF_GROUP_INDEX * (NF_GPU_GROUP * NF_GPU_STINT) + get_local_id(0),                \
              end_ = min(i + NF_GPU_GROUP * NF_GPU_STINT, (uint)(count));                          \
         i < end_; i += NF_GPU_GROUP)

#endif

#endif
