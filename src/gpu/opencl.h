// The OpenCL loader, opened at run time, and the devices that it finds.
#ifndef NF_GPU_OPENCL_H
#define NF_GPU_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "base/shared_library.h"

#include <CL/cl.h>
#include <nearfield/device.h>

#define NF_OPENCL_FUNCTIONS(X)                                                                     \
    X(clBuildProgram)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateKernel)                                                                              \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueWriteBufferRect)                                                                    \
    X(clFinish)                                                                                    \
    X(clFlush)                                                                                     \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetEventProfilingInfo)                                                                     \
    X(clGetPlatformIDs)                                                                            \
    X(clGetProgramBuildInfo)                                                                       \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseEvent)                                                                              \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clSetKernelArg)                                                                              \
    X(clWaitForEvents)

typedef struct nf_opencl {
    NF_OPENCL_FUNCTIONS(NF_FUNCTION_MEMBER)
} nf_opencl;

/// Quick: no driver starts until devices are asked for.
bool nf_opencl_open(nf_opencl *cl, nf_error *error);

/// Returns how many there are. A platform that does not answer is passed over.
int nf_opencl_devices(const nf_opencl *cl, cl_device_id ids[NF_MAX_DEVICES],
                      nf_device_info infos[NF_MAX_DEVICES]);

#endif
