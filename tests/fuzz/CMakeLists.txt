# tests/python/test_fuzz.py runs fuzz_replay, and ./dev fuzz the fuzzer.

option(NEARFIELD_FUZZ "Build the fuzzer, which needs Clang's libFuzzer" OFF)

add_library(fuzz_harness OBJECT harness.c mend.c targets.c)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(fuzz_harness SYSTEM PRIVATE ${ON_DEMAND_INCLUDE_DIRS})
target_link_libraries(fuzz_harness PUBLIC nearfield nearfield::formats)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_harness)

add_library(fuzz_entry OBJECT confine.c fuzzer.c mutate.c)
target_link_libraries(fuzz_entry PUBLIC fuzz_harness)
if(NOT NEARFIELD_FUZZ)
  return()
endif()

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_harness)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer
                    LINKER:--wrap=nf_os_open,--wrap=nf_os_status,--wrap=nf_os_list)

# Kernels parse nothing, so they run without counters.
target_compile_options(nearfield_core PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(nearfield PRIVATE -fsanitize=fuzzer-no-link)
target_compile_definitions(nearfield_core PRIVATE __SANITIZE_ADDRESS__) # As GCC does.

# Only the baseline kernels run, because ASan does not see what the others gather.
list(REMOVE_ITEM nearfield_kernels nearfield_baseline)
foreach(unused ${nearfield_kernels})
  target_compile_options(${unused} PRIVATE -O0 -fno-sanitize=all)
endforeach()

# No target reaches these, and they take minutes to compile with the sanitizers.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB unreached ${src}/render/*.c ${src}/surface/*.c ${src}/outline/fit*.c)
set_source_files_properties(${unreached} DIRECTORY ${PROJECT_SOURCE_DIR}
                            PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
