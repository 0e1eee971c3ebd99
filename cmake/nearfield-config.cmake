# find_package(nearfield [COMPONENTS core|shared|static...]). With none named, shared.
#
#   core    nearfield::core and nearfield::core_static, which every component brings
#   shared  nearfield::nearfield
#   static  nearfield::static, which needs the format libraries' development files

include(CMakeFindDependencyMacro)
find_dependency(Threads)

if(NOT nearfield_FIND_COMPONENTS)
  set(nearfield_FIND_COMPONENTS shared)
  set(nearfield_FIND_REQUIRED_shared TRUE)
endif()

foreach(_nearfield_part IN LISTS nearfield_FIND_COMPONENTS ITEMS core)
  set(nearfield_${_nearfield_part}_FOUND FALSE)
  if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/${_nearfield_part}-targets.cmake")
    set(nearfield_${_nearfield_part}_FOUND TRUE)
  elseif(nearfield_FIND_REQUIRED_${_nearfield_part})
    set(nearfield_FOUND FALSE)
    set(nearfield_NOT_FOUND_MESSAGE
        "Its component '${_nearfield_part}' is not installed. A core-only build has just 'core'.")
    return()
  endif()
endforeach()
unset(_nearfield_part)

include("${CMAKE_CURRENT_LIST_DIR}/core-targets.cmake")
if(nearfield_shared_FOUND)
  include("${CMAKE_CURRENT_LIST_DIR}/shared-targets.cmake")
endif()
if(nearfield_static_FOUND AND NOT TARGET nearfield::static)
  include("${CMAKE_CURRENT_LIST_DIR}/Formats.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/static-targets.cmake")
endif()
