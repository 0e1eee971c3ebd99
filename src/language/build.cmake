# The library of shapes is compiled in as text.
file(GLOB shapes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/library/*.glsl)
nearfield_embed(nearfield_core nf_library_files ${CMAKE_CURRENT_LIST_DIR}/builtins.glsl ${shapes})
