# The parts of the includes that a world is exported with. shader.c joins them.
set(world_texts portable/prelude.shader portable/common.h portable/bricks.h portable/instance.h
                portable/cast.h portable/shadows.h portable/world.h world/resources.glsl
                world/resources.hlsl world/store.shader world/reading.shader)
list(TRANSFORM world_texts PREPEND ${PROJECT_SOURCE_DIR}/src/)
nearfield_embed(nearfield_core nf_world_texts ${world_texts})
