# One table of tiny jobs, and the tests that run all of it: see jobs.h.

add_library(test_jobs STATIC jobs.c source_jobs.c consumer_jobs.c file_jobs.c folder.c)
target_link_libraries(test_jobs PUBLIC nearfield core_test_support)
target_compile_definitions(test_jobs PRIVATE TESTS="${PROJECT_SOURCE_DIR}/tests")
# The table's rows leave out the columns that they do not need.
target_compile_options(test_jobs PUBLIC -Wno-missing-field-initializers)

foreach(name failures threads)
  add_executable(test_jobs_${name} test_${name}.c)
  target_link_libraries(test_jobs_${name} PRIVATE test_jobs)
  add_test(NAME jobs_${name} COMMAND test_jobs_${name})
endforeach()
