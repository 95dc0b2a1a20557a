# It stands for a user's program, and crashes on purpose, so it takes no sanitizer from this build.
set(CMAKE_CXX_FLAGS "")
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_CXX_FLAGS_${build_type} "")

add_executable(probed probed.cpp)
target_include_directories(probed PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(probed PRIVATE ${TACIT_WARNINGS})
target_link_libraries(probed PRIVATE tacit-signals-weak tacit-runtime Threads::Threads)
set_target_properties(probed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
