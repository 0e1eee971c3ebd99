# A project that uses the core alone, as a game would: from its sources, or from an install.
cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C)
enable_testing()

if(NEARFIELD_SOURCE)
  add_subdirectory(${NEARFIELD_SOURCE} nearfield)
  set(libraries core_static)
else()
  find_package(nearfield REQUIRED COMPONENTS core)
  set(libraries core core_static)
endif()

foreach(library ${libraries})
  add_executable(embed_${library} embed.c)
  target_link_libraries(embed_${library} PRIVATE nearfield::${library} m)
  add_test(NAME embed_${library} COMMAND embed_${library})
endforeach()
