# nearfield_gpu: the OpenCL device. It needs OpenCL's headers, and opens the loader at run time.

find_path(NEARFIELD_OPENCL_INCLUDE CL/cl.h REQUIRED)

file(GLOB gpu_sources CONFIGURE_DEPENDS *.c)
add_library(nearfield_gpu STATIC ${gpu_sources})
target_include_directories(nearfield_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(nearfield_gpu SYSTEM PRIVATE ${NEARFIELD_OPENCL_INCLUDE})
target_link_libraries(nearfield_gpu PUBLIC nearfield_core PRIVATE ${CMAKE_DL_LIBS})

# The kernels, and the headers that they share with the CPU. No two may have the same name.
file(GLOB kernels CONFIGURE_DEPENDS *.cl)
set(shared_headers
    base/lanes.h base/lanes_opencl.h
    gpu/group.h gpu/lines.h gpu/tree.h gpu/window.h
    mesh/ceiling.h mesh/crossing.h mesh/triangle.h)
list(TRANSFORM shared_headers PREPEND ${PROJECT_SOURCE_DIR}/src/)
nearfield_embed(nearfield_gpu nf_kernel_files ${kernels} ${shared_headers})
