# nearfield: the core plus the file formats.

# Only their headers: each library is opened when a file needs it.
pkg_check_modules(ON_DEMAND REQUIRED librsvg-2.0>=2.52 cairo-svg freetype2 harfbuzz>=4.0 fribidi)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.c)
list(FILTER io_sources EXCLUDE REGEX "/platform/[^/]*$")
nearfield_add_library(nearfield static ${io_sources} platform/${nearfield_platform}.c)
nearfield_embed(nearfield nf_atlas_scripts ${CMAKE_CURRENT_SOURCE_DIR}/font/atlas_unity.cs)
target_link_libraries(nearfield PUBLIC nearfield_core nearfield_gpu PRIVATE nearfield::formats)
target_include_directories(nearfield SYSTEM PRIVATE ${ON_DEMAND_INCLUDE_DIRS})
# GCC 12 packs a span's two pointers into a vector through memory, and stalls on every word.
target_compile_options(nearfield PRIVATE -fno-tree-slp-vectorize)
