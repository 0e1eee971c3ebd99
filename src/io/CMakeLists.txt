# nearfield: the core plus the file formats.

# Only their headers: each library is opened when a file needs it.
pkg_check_modules(ON_DEMAND REQUIRED assimp librsvg-2.0>=2.52 cairo-svg freetype2 harfbuzz>=4.0
                  fribidi)
string(REGEX MATCH "^[0-9]+" NEARFIELD_ASSIMP_VERSION ${ON_DEMAND_assimp_VERSION})
set(NEARFIELD_ASSIMP_VERSION ${NEARFIELD_ASSIMP_VERSION} PARENT_SCOPE)
set_source_files_properties(mesh/assimp.c PROPERTIES COMPILE_DEFINITIONS
                            NF_ASSIMP_VERSION=${NEARFIELD_ASSIMP_VERSION})

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.c)
list(FILTER io_sources EXCLUDE REGEX "/platform/[^/]*$")
nearfield_add_library(nearfield static ${io_sources} platform/${nearfield_platform}.c)
nearfield_embed(nearfield nf_atlas_scripts ${CMAKE_CURRENT_SOURCE_DIR}/font/atlas_unity.cs)
target_link_libraries(nearfield PUBLIC nearfield_core nearfield_gpu PRIVATE nearfield::formats)
target_include_directories(nearfield SYSTEM PRIVATE ${ON_DEMAND_INCLUDE_DIRS})
if(NEARFIELD_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # ASan lets Assimp throw only if the C++ runtime was there at the program's start.
  target_link_options(nearfield INTERFACE LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
# GCC 12 packs a span's two pointers into a vector through memory, and stalls on every word.
target_compile_options(nearfield PRIVATE -fno-tree-slp-vectorize)
