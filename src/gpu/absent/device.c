// The device API of a build without OpenCL's headers: it acts as on a machine with no GPU.
#include "field/device.h"

#include "base/memory.h"

#include <nearfield/device.h>

typedef struct idle_device {
    nf_device device;
    nf_allocator allocator;
} idle_device;

int nf_device_list(nf_device_info devices[NF_MAX_DEVICES])
{
    (void)devices;
    return 0;
}

nf_device *nf_device_create(const nf_device_options *options, nf_error *error)
{
    nf_device_options chosen = options ? *options : (nf_device_options){0};
    if (chosen.choice != NF_DEVICE_AUTO) {
        nf_error_set(error, NF_ERROR_DEVICE,
                     "Nearfield was built without OpenCL; use the CPU, or install OpenCL's headers "
                     "and build it again");
        return NULL;
    }
    idle_device *idle = nf_allocate(&chosen.allocator, 1, sizeof *idle, error);
    if (!idle)
        return NULL;
    *idle = (idle_device){.allocator = chosen.allocator};
    return &idle->device;
}

void nf_device_free(nf_device *device)
{
    if (!device)
        return;
    nf_allocator allocator = ((idle_device *)device)->allocator;
    nf_release(&allocator, device);
}

void nf_device_expect(nf_device *device, int jobs)
{
    (void)device, (void)jobs;
}

nf_device_report nf_device_describe(const nf_device *device)
{
    (void)device;
    return (nf_device_report){0};
}
