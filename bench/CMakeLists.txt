# The programs that `./dev bench` times. See drivers/driver.h.

set(NEARFIELD_EMBREE "" CACHE PATH "Where Embree 4 is installed; without it, no Embree driver")

add_library(bench_driver OBJECT drivers/driver.c)

add_executable(nearfield_driver drivers/nearfield.c)
target_link_libraries(nearfield_driver PRIVATE bench_driver nearfield_core)

add_executable(raster_driver drivers/raster.c)
target_link_libraries(raster_driver PRIVATE bench_driver nearfield_core)

add_executable(formula_driver drivers/formula.c)
target_link_libraries(formula_driver PRIVATE bench_driver nearfield_core)

add_executable(features_driver drivers/features.c)
target_link_libraries(features_driver PRIVATE bench_driver nearfield)

add_executable(gpu_driver drivers/gpu.c)
target_link_libraries(gpu_driver PRIVATE bench_driver nearfield_gpu)

add_executable(gpu_field_driver drivers/gpu_field.c)
target_link_libraries(gpu_field_driver PRIVATE bench_driver nearfield)

if(NEARFIELD_EMBREE)
  find_package(embree 4 REQUIRED PATHS ${NEARFIELD_EMBREE} NO_DEFAULT_PATH)
  add_executable(embree_driver drivers/embree.c)
  # Unlike the product, the peer is compiled for this very processor.
  target_compile_options(embree_driver PRIVATE -O3 -march=native)
  target_link_libraries(embree_driver PRIVATE bench_driver embree Threads::Threads m)
  # Embree needs the newer C++ runtime that is installed beside it.
  target_link_options(embree_driver PRIVATE "LINKER:-rpath-link,${NEARFIELD_EMBREE}/lib")
endif()

include(glyphs.cmake)
include(level.cmake)
