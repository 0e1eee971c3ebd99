# `cpack`, in the build folder, makes one .deb of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Nearfield authors" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Turns meshes, images, SVG, fonts and shader formulas into distance fields.
It has the nearfield command, and the C libraries with their headers.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# dpkg-shlibdeps finds the libraries that are linked, but not those that are opened at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
       "libassimp${NEARFIELD_ASSIMP_VERSION}" libfreetype6 libfribidi0
       "libharfbuzz0b (>= 4.0)" "librsvg2-2 (>= 2.52)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
# These are for linking the static library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libdeflate-dev libgif-dev
       libjansson-dev libjpeg-dev libopenexr-dev libzstd-dev pkg-config)

include(CPack)
