target_sources(${target} PRIVATE cli/command_test.cc)
add_dependencies(${target} htn)
target_compile_definitions(${target} PRIVATE HTN_COMMAND="$<TARGET_FILE:htn>")
target_link_libraries(${target} PRIVATE htn_authoring)
