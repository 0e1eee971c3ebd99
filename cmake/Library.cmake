# Each layer that calls the operating system has platform/posix.c and platform/windows.c.
set(nearfield_platform posix)
if(WIN32)
  set(nearfield_platform windows)
endif()

# On Windows, this makes NF_API export a function.
set(nearfield_exports $<$<BOOL:${WIN32}>:NF_EXPORTS>)

# nearfield_add_library(TARGET NAME SOURCE...): a static library that users know as nearfield::NAME.
# The shared libraries are linked from the same objects: see Install.cmake.
function(nearfield_add_library target name)
  add_library(${target} STATIC ${ARGN})
  add_library(nearfield::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE ${nearfield_exports})
endfunction()
