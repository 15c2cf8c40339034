find_package(benchmark REQUIRED)
find_package(Python3 3.9 REQUIRED)
find_package(TBB CONFIG REQUIRED)

set(HTN_BENCH_SEED 1 CACHE STRING "The seed of the benchmarks' states")

# The yardstick is a program of its own, with none of the project's flags or lint, so that it never moves.
add_executable(htn_baseline workloads/baseline.cc)
set_target_properties(htn_baseline PROPERTIES
  CXX_STANDARD 20 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(htn_baseline PRIVATE -O2)
target_link_libraries(htn_baseline PRIVATE nlohmann_json::nlohmann_json)

htn_glob_sources(sources . wide)
add_executable(htn_bench ${sources})
set_target_properties(htn_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(htn_bench PRIVATE
  HTN_WORKLOADS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/workloads"
  HTN_STATES_DIR="${CMAKE_CURRENT_BINARY_DIR}"
  HTN_PROGRAM="$<TARGET_FILE:htn>"
  HTN_BASELINE="$<TARGET_FILE:htn_baseline>")
target_include_directories(htn_bench PRIVATE . ../tools)
target_link_libraries(htn_bench PRIVATE
  htn::htn htn::json benchmark::benchmark_main nlohmann_json::nlohmann_json TBB::tbb)
htn_set_compile_options(htn_bench)
add_dependencies(htn_bench htn htn_baseline)

find_package(Lua 5.4 EXACT REQUIRED)
target_include_directories(htn_bench SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
set_source_files_properties(interfaces.cc wide/writes.cc PROPERTIES COMPILE_OPTIONS -fno-plt)
target_link_libraries(htn_bench PRIVATE htn::c htn::lua ${LUA_LIBRARIES})

set(workloads soldier crafting targets route sentry)
set(state_counts 4096 4096 256 64 4096)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/workloads/states.py)
foreach(workload count IN ZIP_LISTS workloads state_counts)
  set(states ${CMAKE_CURRENT_BINARY_DIR}/${workload}.jsonl)
  add_custom_command(OUTPUT ${states}
    COMMAND Python3::Interpreter ${generator} ${workload} ${count} ${HTN_BENCH_SEED} > ${states}
    DEPENDS ${generator})
  target_sources(htn_bench PRIVATE ${states})

  if(HTN_BUILD_TESTS AND NOT workload STREQUAL sentry)
    add_test(NAME bench/${workload}_plans
      COMMAND ${CMAKE_COMMAND} -DHTN=$<TARGET_FILE:htn> -DBASELINE=$<TARGET_FILE:htn_baseline>
              -DWORKLOAD=${workload} -DSTATES=${states} -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_plans.cmake)
  endif()
endforeach()

if(HTN_BUILD_TESTS)
  # Each benchmark checks that it did its work; no time is asserted.
  add_test(NAME bench/runs COMMAND htn_bench --benchmark_min_time=0.001 "--benchmark_filter=-agents:1000000|large:")
endif()
