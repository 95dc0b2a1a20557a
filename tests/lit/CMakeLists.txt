set(TACIT_LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "Holds bin/FileCheck and build/utils/lit")

configure_file(lit.in ${PROJECT_BINARY_DIR}/lit @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                WORLD_READ WORLD_EXECUTE)

add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/lit --show-unsupported ${CMAKE_CURRENT_SOURCE_DIR})
# lit runs its tests on every core.
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 1800)
