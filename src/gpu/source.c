#include "gpu/source.h"

/// Measured with an H100's driver: building any kernels, and each byte of printed ones.
#define BUILD_SECONDS 0.85
#define BYTE_SECONDS 2.4e-5

const nf_gpu_source *nf_gpu_find_source(const nf_field *field, nf_need need, double samples,
                                        const nf_host *host, nf_gpu_cost *cost)
{
    static const nf_gpu_source *const sources[] = {&nf_gpu_mesh, &nf_gpu_formula, &nf_gpu_world,
                                                   NULL};
    for (const nf_gpu_source *const *source = sources; *source; source++) {
        *cost = (nf_gpu_cost){0};
        if ((*source)->accepts(field, need, samples, cost)) {
            cost->cpu /= nf_host_threads(host);
            return *source;
        }
    }
    return NULL;
}

bool nf_gpu_may_take_written(const nf_host *host, nf_gpu_write_fn *write, const nf_field *field,
                             nf_gpu_use use, nf_gpu_cost *cost)
{
    nf_gpu *gpu = (nf_gpu *)host->device;
    // Printing takes a while, and a device that is not open has built nothing.
    nf_gpu_cost least = *cost;
    least.build = write && !gpu->is_open ? BUILD_SECONDS : 0;
    if (!nf_gpu_may_take(host, least))
        return false;
    if (!write || gpu->options.choice != NF_DEVICE_AUTO)
        return true;
    nf_arena scratch = {.allocator = host->allocator};
    const char *text = write(field, use, &scratch);
    if (!text)
        cost->build = INFINITY;
    else if (!nf_gpu_has_built(gpu, text))
        cost->build = BUILD_SECONDS + BYTE_SECONDS * (double)strlen(text);
    nf_arena_clear(&scratch);
    return nf_gpu_may_take(host, *cost);
}
