// A formula on the card: its chain of links, and the cells that it is pruned for.
#ifndef NF_GPU_FORMULA_H
#define NF_GPU_FORMULA_H

#include "emit/links.h"
#include "gpu/cells.h"
#include "gpu/source.h"

typedef struct nf_gpu_chain {
    nf_chain distance;
    nf_chain attribute; ///< Only for NF_GPU_TO_PAINT.
    float band;
    int dimension;

    cl_program program;
    cl_mem constants, pool, cells; ///< NF_CHAIN_PARAMETERS of chain.cl.
    cl_uint capacity;              ///< Of the pool, in words.
    cl_uint attribute_start;       ///< The float4 at which its constants start.
} nf_gpu_chain;

#define NF_CHAIN_ARGS(chain)                                                                       \
    NF_ARG((chain)->constants), NF_ARG((chain)->pool), NF_ARG((chain)->cells)

/// The steps at each point of a formula that reads no other field. 0 for any other field.
int nf_gpu_formula_steps(const nf_field *field);

/// An nf_gpu_write_fn.
const char *nf_gpu_write_formula(const nf_field *field, nf_gpu_use use, nf_arena *scratch);

/// Builds the kernels and sends the links, with room for `cells` cells at the finest level. Returns
/// NULL on failure, or if it gives the job up.
nf_gpu_chain *nf_gpu_chain_begin(nf_gpu_task *task, const nf_field *field, nf_gpu_use use,
                                 const int cells[3]);

/// Queues the pruning for cells of `side` slices, and returns their level.
nf_cell_level nf_gpu_chain_prune(nf_gpu_task *task, const nf_gpu_chain *chain, nf_slicing slices,
                                 cl_mem bounds, int side);

/// nf_gpu_chain_begin for a formula that is read `reads` times, anywhere but mostly in `box`. It is
/// pruned for the cells of `warp`.
nf_gpu_chain *nf_gpu_chain_in_space(nf_gpu_task *task, const nf_field *field, nf_gpu_use use,
                                    const nf_box *box, double reads, nf_warp *warp);

#endif
