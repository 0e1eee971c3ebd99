# The viewer's page is put together by viewer/bundle.cmake, and compiled in as text.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/viewer)
file(GLOB viewer_sources CONFIGURE_DEPENDS ${viewer}/*)
add_custom_command(OUTPUT ${bundle}/start.html ${bundle}/end.html DEPENDS ${viewer_sources} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${bundle} -P ${viewer}/bundle.cmake)
nearfield_embed(nearfield_core nf_viewer_files ${bundle}/start.html ${bundle}/end.html
                ${viewer}/views.glsl)
