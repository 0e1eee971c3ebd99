add_executable(bake_mesh bake_mesh.c)
target_link_libraries(bake_mesh PRIVATE nearfield)

add_executable(draw_text draw_text.c)
target_link_libraries(draw_text PRIVATE nearfield)
