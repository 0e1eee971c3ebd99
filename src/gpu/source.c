#include "gpu/source.h"

const nf_gpu_source *nf_gpu_find_source(const nf_field *field, nf_need need, double samples,
                                        const nf_host *host, nf_gpu_cost *cost)
{
    static const nf_gpu_source *const sources[] = {&nf_gpu_mesh, NULL};
    for (const nf_gpu_source *const *source = sources; *source; source++) {
        *cost = (nf_gpu_cost){0};
        if ((*source)->accepts(field, need, samples, cost)) {
            cost->cpu /= nf_host_threads(host);
            return *source;
        }
    }
    return NULL;
}
