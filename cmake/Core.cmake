# nearfield_core: every layer above the file formats. It needs only libc, libm and threads.

set(core_folders base portable field outline raster mesh formula language emit world text surface
                 render)
list(TRANSFORM core_folders REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c"
     OUTPUT_VARIABLE core_patterns)
file(GLOB core_sources CONFIGURE_DEPENDS ${core_patterns})
set(simd_sources ${core_sources})
list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
list(FILTER core_sources EXCLUDE REGEX "_simd\\.c$")

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" NEARFIELD_X86_64)
if(NOT NEARFIELD_X86_64)
  # On x86-64 only kernels can fuse a multiply and an add. Geometry elsewhere relies on that: a
  # vector's cross product with itself must be 0.
  add_compile_options(-ffp-contract=off)
endif()

find_package(Threads REQUIRED)
nearfield_add_library(nearfield_core core_static ${core_sources})
target_link_libraries(nearfield_core PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

# A folder's own build.cmake says what else it needs, such as text to compile in.
include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)
list(TRANSFORM core_patterns REPLACE "\\*\\.c$" build.cmake OUTPUT_VARIABLE script_patterns)
file(GLOB folder_scripts CONFIGURE_DEPENDS ${script_patterns})
foreach(script ${folder_scripts})
  include(${script})
endforeach()

# Each *_simd.c file is compiled once for each instruction set: see src/base/isa.h.
function(nearfield_add_kernels isa)
  add_library(nearfield_${isa} OBJECT ${simd_sources})
  target_include_directories(nearfield_${isa} PRIVATE include src)
  target_compile_definitions(nearfield_${isa} PRIVATE NF_ISA_SUFFIX=${isa} ${nearfield_exports})
  target_compile_options(nearfield_${isa} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(nearfield_core PRIVATE $<TARGET_OBJECTS:nearfield_${isa}>)
  set(nearfield_kernels ${nearfield_kernels} nearfield_${isa} PARENT_SCOPE)
endfunction()

# A formula's ranges contain its values only if both are rounded just as they are written.
set(formula_sources ${core_sources} ${simd_sources})
list(FILTER formula_sources INCLUDE REGEX "/src/formula/[^/]+$")
set_source_files_properties(${formula_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

nearfield_add_kernels(baseline)

if(NEARFIELD_X86_64)
  set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC does not align the Windows stack for wide vectors (GCC bug 54412).
    list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
  endif()
  nearfield_add_kernels(avx2 ${avx2_flags})
  nearfield_add_kernels(avx512 ${avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
endif()
