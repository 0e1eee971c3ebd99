# nearfield_gpu: the OpenCL device. It needs OpenCL's headers, and opens the loader at run time.

find_path(NEARFIELD_OPENCL_INCLUDE CL/cl.h DOC "The folder that holds CL/cl.h, or OFF for no GPUs")
if(NOT NEARFIELD_OPENCL_INCLUDE)
  message(NOTICE "Without OpenCL's headers, this build computes only on the CPU.")
  nearfield_add_library(nearfield_gpu gpu_static absent/device.c)
  target_link_libraries(nearfield_gpu PUBLIC nearfield_core)
  return()
endif()

file(GLOB gpu_sources CONFIGURE_DEPENDS *.c)
nearfield_add_library(nearfield_gpu gpu_static ${gpu_sources})
target_include_directories(nearfield_gpu SYSTEM PRIVATE ${NEARFIELD_OPENCL_INCLUDE})
target_link_libraries(nearfield_gpu PUBLIC nearfield_core)

# The kernels, and the headers that they share with the CPU. No two may have the same name.
file(GLOB kernels CONFIGURE_DEPENDS *.cl)
set(shared_headers
    base/lanes.h base/lanes_opencl.h
    formula/elementary.h formula/step.h formula/step_range.h formula/step_slope.h
    formula/step_value.h
    gpu/cells.h gpu/group.h gpu/level_jobs.h gpu/lines.h gpu/strip.h gpu/tree.h gpu/volume.h
    gpu/window.h
    mesh/ceiling.h mesh/crossing.h mesh/triangle.h
    portable/prelude.h portable/common.h portable/bricks.h portable/instance.h portable/cast.h
    portable/shadows.h
    portable/tiles.h portable/clipmap.h portable/world.h
    portable/march.h portable/shade.h portable/trace.h
    render/findings.h render/light.h render/look.h)
list(TRANSFORM shared_headers PREPEND ${PROJECT_SOURCE_DIR}/src/)
nearfield_embed(nearfield_gpu nf_kernel_files ${kernels} ${shared_headers})
