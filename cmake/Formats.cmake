# nearfield::formats: the libraries that the file formats are linked with. This file is installed
# too, since a program that links the static library needs them.

find_package(PkgConfig REQUIRED)
set(NEARFIELD_FORMAT_MODULES jansson libdeflate libjpeg libzstd zlib)
pkg_check_modules(NEARFIELD_FORMATS REQUIRED IMPORTED_TARGET GLOBAL ${NEARFIELD_FORMAT_MODULES})
find_package(GIF 5 REQUIRED)
find_package(Iconv REQUIRED)

# Only its C library: the C++ ones would slow every start.
pkg_check_modules(NEARFIELD_EXR REQUIRED OpenEXR>=3.1)
set(NEARFIELD_FORMAT_FILES ${NEARFIELD_EXR_LINK_LIBRARIES})
list(FILTER NEARFIELD_FORMAT_FILES INCLUDE REGEX "OpenEXRCore[^/]*$")
list(APPEND NEARFIELD_FORMAT_FILES ${GIF_LIBRARIES} ${Iconv_LIBRARIES})

add_library(nearfield::formats INTERFACE IMPORTED GLOBAL)
target_include_directories(nearfield::formats INTERFACE ${NEARFIELD_EXR_INCLUDE_DIRS}
                           ${GIF_INCLUDE_DIRS} ${Iconv_INCLUDE_DIRS})
target_link_libraries(nearfield::formats INTERFACE PkgConfig::NEARFIELD_FORMATS
                      ${NEARFIELD_FORMAT_FILES})
if(APPLE)
  # Where Homebrew and MacPorts keep the libraries that are opened at run time.
  target_link_options(nearfield::formats INTERFACE
                      LINKER:-rpath,/opt/homebrew/lib,-rpath,/usr/local/lib,-rpath,/opt/local/lib)
endif()
