target_sources(${target} PRIVATE agent/counted_heap.cc)
set_source_files_properties(agent/counted_heap.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Its full size is a billion agent ticks, so unlike the other tests it is optimised. `SHELL:` keeps CMake from dropping
# the option as a repeat.
set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:SHELL:-O2>)
