add_library(io_test_support STATIC support.c)
target_include_directories(io_test_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(io_test_support PUBLIC nearfield PkgConfig::CMOCKA)

foreach(name batch damage deflate outputs page pictures polygon spaces volumes worlds)
  add_executable(test_io_${name} test_${name}.c)
  target_link_libraries(test_io_${name} PRIVATE io_test_support)
  target_compile_definitions(test_io_${name} PRIVATE
                             STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/version1")
  add_test(NAME io_${name} COMMAND test_io_${name})
endforeach()

# A locale with a decimal comma, which few Linux machines have ready.
if(EXISTS /usr/share/i18n/locales/de_DE)
  add_test(NAME io_make_locale
           COMMAND localedef -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
  set_tests_properties(io_make_locale PROPERTIES FIXTURES_SETUP locale)
  set_tests_properties(io_volumes PROPERTIES FIXTURES_REQUIRED locale
                       ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

pkg_check_modules(FONT_ORACLES REQUIRED IMPORTED_TARGET freetype2 harfbuzz)
add_library(glyph_oracle STATIC glyph_oracle.c)
target_link_libraries(glyph_oracle PUBLIC PkgConfig::FONT_ORACLES m)
foreach(name atlas fonts shaping tiles)
  add_executable(test_io_${name} test_${name}.c)
  target_link_libraries(test_io_${name} PRIVATE io_test_support glyph_oracle)
  target_compile_definitions(test_io_${name} PRIVATE
                             SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
  add_test(NAME io_${name} COMMAND test_io_${name})
endforeach()
target_sources(test_io_tiles PRIVATE cache_stream.c)

find_package(ZLIB REQUIRED)
target_link_libraries(test_io_deflate PRIVATE ZLIB::ZLIB)
find_package(PNG REQUIRED)
target_link_libraries(test_io_spaces PRIVATE PNG::PNG)

# tests/python/test_world_export.py runs it.
add_executable(world_probe world_probe.c)
target_link_libraries(world_probe PRIVATE nearfield)

# tests/package/test_matrix.py runs it.
add_executable(matrix_jobs matrix_jobs.c)
target_link_libraries(matrix_jobs PRIVATE nearfield)
