# The 2D material and the ray marcher are compiled in as text.
set(marcher_files prelude.shader common.h march.h shade.h trace.h)
list(TRANSFORM marcher_files PREPEND ${PROJECT_SOURCE_DIR}/src/portable/)
nearfield_embed(nearfield_core nf_emit_files ${CMAKE_CURRENT_LIST_DIR}/paint.glsl ${marcher_files})

# So is the script that goes with the library's material functions for Unreal.
nearfield_embed(nearfield_core nf_unreal_files
                ${CMAKE_CURRENT_LIST_DIR}/create_material_functions.py)
