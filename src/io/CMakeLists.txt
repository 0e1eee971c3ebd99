# nearfield: the core plus the file formats.

find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET assimp jansson libgif libdeflate libjpeg libpng libzstd zlib)
# Its pkg-config file would bring in the C++ libraries too, which slow every start.
find_package(OpenEXR 3.1 REQUIRED)
# Only their headers: each library is opened when a file needs it.
pkg_check_modules(ON_DEMAND REQUIRED librsvg-2.0>=2.52 cairo-svg freetype2 harfbuzz>=4.0 fribidi)

file(GLOB io_sources CONFIGURE_DEPENDS *.c)
add_library(nearfield STATIC ${io_sources})
nearfield_embed(nearfield nf_atlas_scripts ${CMAKE_CURRENT_SOURCE_DIR}/atlas_unity.cs)
target_include_directories(nearfield PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(nearfield PUBLIC nearfield_core nearfield_gpu PRIVATE PkgConfig::FORMATS OpenEXR::OpenEXRCore)
target_include_directories(nearfield SYSTEM PRIVATE ${ON_DEMAND_INCLUDE_DIRS})
target_link_libraries(nearfield PRIVATE ${CMAKE_DL_LIBS})
# GCC 12 packs a span's two pointers into a vector through memory, and stalls on every word.
target_compile_options(nearfield PRIVATE -fno-tree-slp-vectorize)
