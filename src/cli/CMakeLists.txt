# The nearfield program. It sees only the public headers.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
add_executable(nearfield_cli ${cli_sources} platform/${nearfield_platform}.c
               platform/${nearfield_platform}_process.c)
target_link_libraries(nearfield_cli PRIVATE nearfield PkgConfig::JANSSON)
set_target_properties(nearfield_cli PROPERTIES OUTPUT_NAME nearfield
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
  target_link_options(nearfield_cli PRIVATE LINKER:--stack,8388608) # As on Linux and macOS.
endif()
