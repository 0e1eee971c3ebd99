/// What the programs that time the GPU share.
#ifndef BENCH_CARD_H
#define BENCH_CARD_H

#include "driver.h"

#include <nearfield/device.h>

typedef struct bench_card_job {
    const nf_device *device;
    double (*run_once)(void *data);
    void *data;
} bench_card_job;

static inline double bench_kernel_seconds(void *data)
{
    const bench_card_job *job = data;
    nf_device_report before = nf_device_describe(job->device);
    job->run_once(job->data);
    nf_device_report after = nf_device_describe(job->device);
    if (after.jobs == before.jobs)
        bench_fail("the GPU left the job to the CPU");
    return after.kernel_seconds - before.kernel_seconds;
}

/// As bench_median, of the seconds in the device's kernels.
static inline double bench_kernel_median(const nf_device *device, double (*run_once)(void *data),
                                         void *data)
{
    return bench_median(bench_kernel_seconds, &(bench_card_job){device, run_once, data});
}

#endif
