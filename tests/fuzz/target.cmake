# The naive model's generators, and the service's random host.
set(borrowed model/expression_writer.cc model/random_domain.cc model/random_script.cc service/random_run.cc)
target_sources(${target} PRIVATE ${borrowed})
target_link_libraries(${target} PRIVATE htn::hddl htn_authoring)

# The same harnesses under libFuzzer. It links only in the `fuzz` preset; `lint` reads it too.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  list(FILTER sources EXCLUDE REGEX _test.cc$)
  htn_glob_sources(drivers fuzz/libfuzzer)
  add_executable(fuzzer EXCLUDE_FROM_ALL ${sources} ${drivers} ${borrowed})
  target_compile_definitions(fuzzer PRIVATE HTN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_include_directories(fuzzer PRIVATE . ../planner/src)
  target_link_libraries(fuzzer PRIVATE htn::hddl htn::json htn::testing htn_authoring GTest::gtest)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  htn_set_test_options(fuzzer)
  # Only the product's edges should guide it.
  target_compile_options(fuzzer PRIVATE -O1 -fno-sanitize=fuzzer-no-link)
endif()
