# The shared libraries, and all that `cmake --install` installs, in four components: program,
# libraries (the shared ones), development and manual.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nearfield)

# add_shared(NAME FILE_NAME PART...): nearfield::NAME, from the objects of the targets PART.
function(add_shared name file_name)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  add_library(${file_name}_shared SHARED ${objects})
  add_library(nearfield::${name} ALIAS ${file_name}_shared)
  add_dependencies(${file_name}_shared ${ARGN})
  target_include_directories(${file_name}_shared
                             INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${file_name}_shared PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
  if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT NEARFIELD_SANITIZE)
    target_link_options(${file_name}_shared PRIVATE LINKER:--no-undefined)
  elseif(MINGW)
    target_link_options(${file_name}_shared PRIVATE -static-libgcc) # One DLL fewer to ship.
  endif()
  # Before 1.0, a minor version may change the structs.
  set_target_properties(${file_name}_shared PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME ${file_name}
                        LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# install_libraries(EXPORT TARGET...)
function(install_libraries export)
  install(TARGETS ${ARGN} EXPORT ${export}
          RUNTIME COMPONENT libraries
          LIBRARY COMPONENT libraries NAMELINK_COMPONENT development
          ARCHIVE COMPONENT development
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${export} NAMESPACE nearfield:: DESTINATION ${config_folder} COMPONENT development)
endfunction()

# install_pc(NAME DESCRIPTION REQUIRES LINK_OPTION...). The file finds its prefix from its own place.
function(install_pc name description requires)
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN requires " " requires)
  list(JOIN ARGN " " link_options)
  configure_file(cmake/nearfield.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
          COMPONENT development)
endfunction()

# install_printed(FOLDER FILE_NAME ARGUMENT...): what the program prints for those arguments.
function(install_printed folder file_name)
  set(file ${PROJECT_BINARY_DIR}/manual/${file_name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  add_custom_command(OUTPUT ${file} COMMAND nearfield_cli ${ARGN} > ${file} DEPENDS nearfield_cli)
  target_sources(nearfield_manual PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder} COMPONENT manual)
endfunction()

install(DIRECTORY include/nearfield TYPE INCLUDE COMPONENT development)
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT manual)
write_basic_package_version_file(nearfield-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/nearfield-config.cmake ${PROJECT_BINARY_DIR}/nearfield-config-version.cmake
        DESTINATION ${config_folder} COMPONENT development)

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_option)
set(static_core [[${libdir}/libnearfield_core.a]] ${CMAKE_THREAD_LIBS_INIT} -lm ${dl_option})
add_shared(core nearfield_core nearfield_core ${nearfield_kernels})
install_libraries(core-targets nearfield_core nearfield_core_shared)
install_pc(nearfield-core "the core" "" [[-L${libdir}]] -lnearfield_core)
install_pc(nearfield-core-static "the core, static" "" ${static_core})
if(NEARFIELD_CORE_ONLY)
  return()
endif()

add_shared(nearfield nearfield nearfield nearfield_gpu nearfield_core ${nearfield_kernels})
target_link_libraries(nearfield_shared PRIVATE nearfield::formats)
install_libraries(shared-targets nearfield_shared)
install_libraries(static-targets nearfield nearfield_gpu)
install(FILES cmake/Formats.cmake DESTINATION ${config_folder} COMPONENT development)
install_pc(nearfield "with the file formats" "" [[-L${libdir}]] -lnearfield)
install_pc(nearfield-static "with the file formats, static" "${NEARFIELD_FORMAT_MODULES}"
           [[${libdir}/libnearfield.a ${libdir}/libnearfield_gpu.a]] ${static_core}
           ${NEARFIELD_FORMAT_FILES})

# The program has the static library in it, and so starts sooner.
install(TARGETS nearfield_cli COMPONENT program)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT manual)
install(DIRECTORY docs examples TYPE DOC COMPONENT manual)
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  add_custom_target(nearfield_manual ALL)
  set(data ${CMAKE_INSTALL_DATADIR})
  install_printed(${CMAKE_INSTALL_MANDIR}/man1 nearfield.1 --manual)
  install_printed(${data}/bash-completion/completions nearfield --completions bash)
  install_printed(${data}/fish/vendor_completions.d nearfield.fish --completions fish)
  install_printed(${data}/zsh/site-functions _nearfield --completions zsh)
endif()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(cmake/Package.cmake)
endif()
