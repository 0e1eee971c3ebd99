# Each test_*.c is a cmocka program. Those in core/ run once for each instruction set.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(core)
add_subdirectory(platform)
if(NOT NEARFIELD_CORE_ONLY)
  add_subdirectory(io)
  add_subdirectory(fuzz)
  add_subdirectory(jobs)
  if(NEARFIELD_OPENCL_INCLUDE)
    add_subdirectory(gpu)
  endif()
endif()
