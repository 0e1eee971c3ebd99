# The programs for a level's shadows and clipmaps. See drivers/level.c.

add_executable(level_driver drivers/level.c)
target_link_libraries(level_driver PRIVATE bench_driver nearfield)

add_executable(gpu_level_driver drivers/gpu_level.c)
target_link_libraries(gpu_level_driver PRIVATE bench_driver nearfield)

if(NEARFIELD_EMBREE)
  add_executable(level_embree_driver drivers/level_embree.c)
  target_link_libraries(level_embree_driver PRIVATE bench_driver embree m)
  target_link_options(level_embree_driver PRIVATE "LINKER:-rpath-link,${NEARFIELD_EMBREE}/lib")
endif()
