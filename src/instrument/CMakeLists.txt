# LLVM's symbols come from the compiler that loads the plugin, so only its headers are needed.
find_program(TACIT_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${TACIT_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tacit_pass MODULE ${sources})
target_include_directories(tacit_pass SYSTEM PRIVATE ${llvm_headers})
# The time goes into LLVM's own code, so optimising this harder would only slow the build.
target_compile_options(tacit_pass PRIVATE ${TACIT_WARNINGS} -Wno-missing-field-initializers -O1
                                          -fvisibility=hidden)
target_precompile_headers(tacit_pass PRIVATE ir.h)
target_link_libraries(tacit_pass PRIVATE tacit_spec)
target_link_options(tacit_pass PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(tacit_pass PROPERTIES OUTPUT_NAME tacit-pass PREFIX ""
                                            LIBRARY_OUTPUT_DIRECTORY ${TACIT_PARTS_DIRECTORY})
