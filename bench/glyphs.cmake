# The programs that bake glyphs. See drivers/glyphs.h.

set(NEARFIELD_MSDFGEN "" CACHE PATH "Where msdfgen is installed; without it, no msdfgen driver")

find_package(PkgConfig REQUIRED)
pkg_check_modules(FREETYPE REQUIRED IMPORTED_TARGET freetype2)

add_library(bench_glyphs OBJECT drivers/glyphs.c ${PROJECT_SOURCE_DIR}/tests/io/glyph_oracle.c)
target_include_directories(bench_glyphs PUBLIC ${PROJECT_SOURCE_DIR}/tests/io)
target_link_libraries(bench_glyphs PUBLIC PkgConfig::FREETYPE Threads::Threads m)
# The oracle looks at thousands of millions of pixels.
target_compile_options(bench_glyphs PRIVATE -march=native -ffast-math)

add_executable(glyphs_nearfield_driver drivers/glyphs_nearfield.c)
target_include_directories(glyphs_nearfield_driver PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(glyphs_nearfield_driver PRIVATE bench_driver bench_glyphs nearfield)

add_executable(glyph_cache_driver drivers/glyph_cache.c ${PROJECT_SOURCE_DIR}/tests/io/cache_stream.c)
target_include_directories(glyph_cache_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests/io)
target_link_libraries(glyph_cache_driver PRIVATE bench_driver nearfield)

add_executable(glyphs_freetype_driver drivers/glyphs_freetype.c)
target_link_libraries(glyphs_freetype_driver PRIVATE bench_driver bench_glyphs)

if(NEARFIELD_MSDFGEN)
  # Enabling C++ for the project would change how the product itself is linked.
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/drivers/glyphs_msdfgen.cpp)
  list(TRANSFORM FREETYPE_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE freetype_flags)
  add_custom_command(OUTPUT glyphs_msdfgen.o DEPENDS ${source} drivers/glyphs.h VERBATIM
                     COMMAND c++ -O3 -fPIC -Wall -c ${source} ${freetype_flags}
                             -I${PROJECT_SOURCE_DIR}/tests/io -I${NEARFIELD_MSDFGEN}/include)
  add_executable(glyphs_msdfgen_driver glyphs_msdfgen.o)
  # msdfgen needs the newer C++ runtime that is installed beside it.
  set(libraries libmsdfgen-core.so libmsdfgen-ext.so libstdc++.so.6)
  list(TRANSFORM libraries PREPEND ${NEARFIELD_MSDFGEN}/lib/)
  target_link_libraries(glyphs_msdfgen_driver PRIVATE bench_driver bench_glyphs ${libraries})
  set_property(TARGET glyphs_msdfgen_driver PROPERTY SKIP_BUILD_RPATH ON)
  target_link_options(glyphs_msdfgen_driver PRIVATE "LINKER:-rpath,${NEARFIELD_MSDFGEN}/lib")
endif()
