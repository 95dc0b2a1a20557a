add_subdirectory(probed)

tacit_unit_test(collect tacit_collect)
add_dependencies(test_collect probed)
target_compile_definitions(test_collect PRIVATE TACIT_PROBED="$<TARGET_FILE:probed>")
