// Included before a test program, this gives its `test_host` the first OpenCL device.
#ifndef NF_TESTS_ON_OPENCL_H
#define NF_TESTS_ON_OPENCL_H

#include "support.h"

static inline nf_device *open_first_device(uint64_t memory)
{
    nf_error error;
    nf_device *device = nf_device_create(
        &(nf_device_options){.choice = NF_DEVICE_OPENCL, .memory = memory}, &error);
    if (!device)
        print_error("%s\n", error.message);
    return device;
}

/// A run in which the device did nothing has failed.
static inline int close_test_device(int failures)
{
    uint64_t jobs = nf_device_describe(test_host.device).jobs;
    print_message("The device did %llu jobs.\n", (unsigned long long)jobs);
    nf_device_free(test_host.device);
    return failures > 0 || jobs == 0;
}

#undef RUN_TESTS
#define RUN_TESTS(tests)                                                                           \
    ((test_host.device = open_first_device(0))                                                     \
         ? close_test_device(cmocka_run_group_tests(tests, NULL, NULL))                            \
         : 1)

#endif
