# These run on the first OpenCL device: PoCL, in CI. The conformance tests are the CPU's own.

set(conformance formula_pruning marching mesh_bake mesh_sample raster repair shadows clipmaps)
list(TRANSFORM conformance REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/tests/core/test_\\1.c")
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source ${conformance} ${programs})
  cmake_path(GET source STEM program)
  string(REPLACE test_ gpu_ name ${program})
  add_executable(test_${name} ${source})
  target_compile_options(test_${name} PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/on_opencl.h)
  target_link_libraries(test_${name} PRIVATE nearfield_gpu core_test_support)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()
