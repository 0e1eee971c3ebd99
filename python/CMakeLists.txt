# _nearfield, the built half of the Python package: the library, the program, and the declarations
# that generate.py reads from the headers. It needs no Python headers, and suits every version.

if(SKBUILD)
  set(NEARFIELD_PYTHON ${Python_EXECUTABLE})
endif()

# tools/wheel.py bundles the libraries that are opened at run time, under names that start so.
set(NEARFIELD_BUNDLE_PREFIX "" CACHE STRING "What the names of bundled libraries start with")
if(NEARFIELD_BUNDLE_PREFIX)
  target_compile_definitions(nearfield PRIVATE NF_LIBRARY_PREFIX="${NEARFIELD_BUNDLE_PREFIX}")
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/_nearfield)
set(parts nearfield nearfield_gpu nearfield_core ${nearfield_kernels})
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(nearfield_python MODULE watch.c ${objects})
add_dependencies(nearfield_python ${parts})
target_include_directories(nearfield_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(nearfield_python PRIVATE ${nearfield_exports})
target_link_libraries(nearfield_python PRIVATE nearfield::formats Threads::Threads m
                      ${CMAKE_DL_LIBS})
set_target_properties(nearfield_python PROPERTIES PREFIX "" OUTPUT_NAME library
                      LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/nearfield/*.h)
set(generated ${package}/__init__.py ${package}/ffi.py ${package}/py.typed)
add_custom_command(OUTPUT ${generated}
                   COMMAND ${NEARFIELD_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${package}
                   DEPENDS generate.py watch.h ${headers})
set(program ${package}/nearfield${CMAKE_EXECUTABLE_SUFFIX})
add_custom_command(OUTPUT ${program}
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:nearfield_cli> ${program}
                   DEPENDS nearfield_cli)
add_custom_target(nearfield_package ALL DEPENDS ${generated} ${program} nearfield_python)

if(SKBUILD)
  install(TARGETS nearfield_python nearfield_cli DESTINATION _nearfield)
  install(FILES ${generated} DESTINATION _nearfield)
  install(FILES _nearfield_command.py DESTINATION .)
endif()
