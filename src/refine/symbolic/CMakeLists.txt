# The executor is a module, so that only `tacit refine` pays for loading LLVM. It describes
# functions with the pass's own code, and so agrees with it on every loop and `$name`.
find_program(TACIT_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${TACIT_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${TACIT_LLVM_CONFIG} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(symbolic MODULE ${sources} "$<FILTER:$<TARGET_OBJECTS:tacit_pass>,INCLUDE,\\.o$>")
target_include_directories(symbolic SYSTEM PRIVATE ${llvm_headers})
target_compile_options(symbolic PRIVATE ${TACIT_WARNINGS} -Wno-missing-field-initializers -O1
                                        -fvisibility=hidden)
target_link_libraries(symbolic PRIVATE tacit_refine tacit_spec fmt::fmt PkgConfig::z3
                                       PkgConfig::zstd ${llvm_library})
target_link_options(symbolic PRIVATE LINKER:--exclude-libs,ALL,--as-needed,-z,defs)
set_target_properties(symbolic PROPERTIES OUTPUT_NAME tacit-symbolic PREFIX "" UNITY_BUILD_BATCH_SIZE 0
                                          LIBRARY_OUTPUT_DIRECTORY ${TACIT_PARTS_DIRECTORY})

add_custom_command(
  OUTPUT ${TACIT_PARTS_DIRECTORY}/tacit-models.bc
  COMMAND ${CMAKE_C_COMPILER} --target=x86_64-linux-gnu -O0 -fno-builtin -fwrapv -emit-llvm -c
          ${CMAKE_CURRENT_SOURCE_DIR}/models.c -o ${TACIT_PARTS_DIRECTORY}/tacit-models.bc
  DEPENDS models.c)
add_custom_target(symbolic_models DEPENDS ${TACIT_PARTS_DIRECTORY}/tacit-models.bc)
add_dependencies(symbolic symbolic_models)

install(FILES ${TACIT_PARTS_DIRECTORY}/tacit-models.bc DESTINATION lib/tacit)
