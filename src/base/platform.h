// All that the core asks of the operating system.
#ifndef NF_BASE_PLATFORM_H
#define NF_BASE_PLATFORM_H

#include <nearfield/host.h>
#include <nearfield/system.h>

void *nf_system_allocate(size_t size, size_t alignment);
void nf_system_release(void *memory);

/// The cores that this process may run on.
int nf_system_cores(void);

/// Runs job(data, i) for each i below count, each on its own thread; job 0 runs on the caller's.
/// A job whose thread cannot be started runs on the caller's too. No thread outlives the call.
void nf_system_run_jobs(nf_job_fn *job, void *data, int count);

#endif
