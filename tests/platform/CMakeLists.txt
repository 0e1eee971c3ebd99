# The platform code of io and of the command. It is built here without the format libraries, so
# that these tests run wherever the core's do.

set(io_sources buffer.c dictionary.c folder_cache.c mesh/names.c output.c path.c system.c text.c
               platform/${nearfield_platform}.c)
list(TRANSFORM io_sources PREPEND ${PROJECT_SOURCE_DIR}/src/io/)
add_executable(test_platform_files test_files.c ${io_sources})
target_link_libraries(test_platform_files PRIVATE core_test_support)
add_test(NAME platform_files COMMAND test_platform_files)

# On other systems, the tests in python/ try the same on the program itself.
if(WIN32)
  file(GLOB cli_sources ${PROJECT_SOURCE_DIR}/src/cli/platform/windows*.c)
  foreach(name windows windows_process)
    add_executable(test_platform_${name} test_${name}.c ${cli_sources})
    target_link_libraries(test_platform_${name} PRIVATE core_test_support)
    add_test(NAME platform_${name} COMMAND test_platform_${name})
  endforeach()
endif()

add_executable(test_without_opencl test_without_opencl.c
               ${PROJECT_SOURCE_DIR}/src/gpu/absent/device.c)
target_link_libraries(test_without_opencl PRIVATE core_test_support)
add_test(NAME without_opencl COMMAND test_without_opencl)
