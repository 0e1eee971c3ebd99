cmake_minimum_required(VERSION 3.21)
project(bake LANGUAGES C)

find_package(nearfield 0.1 REQUIRED COMPONENTS shared static)

add_executable(bake bake.c)
target_link_libraries(bake PRIVATE nearfield::nearfield)

add_executable(bake_static bake.c)
target_link_libraries(bake_static PRIVATE nearfield::static)
