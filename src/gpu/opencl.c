#include "gpu/opencl.h"

#include <stdio.h>

#if defined(_WIN32)
#define LOADER "OpenCL.dll"
#elif defined(__APPLE__)
#define LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define LOADER "libOpenCL.so.1"
#endif

bool nf_opencl_open(nf_opencl *cl, nf_error *error)
{
    static const char *const names[] = {NF_OPENCL_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    return nf_shared_library_open(LOADER, names, cl, "a GPU needs its vendor's OpenCL driver",
                                  error);
}

static nf_device_info describe(const nf_opencl *cl, cl_device_id id, int index)
{
    char name[1024] = "";
    cl_device_type type = 0;
    cl_bool is_integrated = CL_FALSE;
    cl_uint units = 1, megahertz = 1;
    cl_ulong memory = 0;
    cl->clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL);
    cl->clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl->clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_integrated, &is_integrated,
                        NULL);
    cl->clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    cl->clGetDeviceInfo(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof megahertz, &megahertz, NULL);
    cl->clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    nf_device_info info = {.index = index,
                           .is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU),
                           .is_integrated = is_integrated,
                           .compute_units = (int)units,
                           .megahertz = (int)megahertz,
                           .memory = memory};
    snprintf(info.name, sizeof info.name, "%.*s", (int)sizeof info.name - 1, name);
    return info;
}

int nf_opencl_devices(const nf_opencl *cl, cl_device_id ids[NF_MAX_DEVICES],
                      nf_device_info infos[NF_MAX_DEVICES])
{
    cl_platform_id platforms[NF_MAX_DEVICES];
    cl_uint platform_count = 0;
    if (cl->clGetPlatformIDs(NF_MAX_DEVICES, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    int count = 0;
    for (cl_uint i = 0; i < platform_count && i < NF_MAX_DEVICES; i++) {
        cl_uint found = 0;
        if (cl->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, (cl_uint)(NF_MAX_DEVICES - count),
                               ids + count, &found) != CL_SUCCESS)
            continue;
        for (; found > 0 && count < NF_MAX_DEVICES; found--, count++)
            infos[count] = describe(cl, ids[count], count);
    }
    return count;
}

int nf_device_list(nf_device_info devices[NF_MAX_DEVICES])
{
    nf_opencl cl;
    cl_device_id ids[NF_MAX_DEVICES];
    return nf_opencl_open(&cl, NULL) ? nf_opencl_devices(&cl, ids, devices) : 0;
}
