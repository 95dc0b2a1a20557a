# One libFuzzer program for each parser, with a sanitized copy of the importer.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/import/*.cpp)
add_library(fuzzed_import STATIC ${sources})
target_compile_options(fuzzed_import PUBLIC ${TACIT_WARNINGS} ${sanitizers}
                                            -fsanitize=fuzzer-no-link -O1 -gline-tables-only)
target_link_options(fuzzed_import PUBLIC ${sanitizers} -fsanitize=fuzzer)
target_include_directories(fuzzed_import PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzzed_import PUBLIC tacit_model PRIVATE fmt::fmt ZLIB::ZLIB PkgConfig::re2)
set_target_properties(fuzzed_import PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(format IN ITEMS Daikon Csv Events)
  string(TOLOWER ${format} name)
  if(format STREQUAL Events)
    add_executable(fuzz_events fuzz_events.cpp)
  else()
    add_executable(fuzz_${name} fuzz_import.cpp)
  endif()
  target_compile_definitions(fuzz_${name} PRIVATE TACIT_FUZZED_FORMAT=${format})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_import)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests/bin)
  # libFuzzer writes new inputs to the first folder that it is given.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} -seed=1 -runs=5000 ${name}
                                     ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endforeach()

# Expressions are parsed in model/, so that is sanitized too.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/base/*.cpp
     ${PROJECT_SOURCE_DIR}/src/model/*.cpp ${PROJECT_SOURCE_DIR}/src/spec/*.cpp)
add_executable(fuzz_spec fuzz_spec.cpp ${sources})
target_compile_options(fuzz_spec PRIVATE ${TACIT_WARNINGS} ${sanitizers} -fsanitize=fuzzer -O0)
target_link_options(fuzz_spec PRIVATE ${sanitizers} -fsanitize=fuzzer)
target_include_directories(fuzz_spec PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_spec PRIVATE PkgConfig::gmp PkgConfig::xxhash)
set_target_properties(fuzz_spec PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spec)
add_test(NAME fuzz.spec COMMAND fuzz_spec -seed=1 -runs=5000 spec ${CMAKE_CURRENT_SOURCE_DIR}/corpus/spec)
