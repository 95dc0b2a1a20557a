# It is loaded into users' programs, so it takes none of this build's own flags.
set(CMAKE_C_FLAGS "")
add_library(tacit-replay MODULE replay.c)
target_include_directories(tacit-replay PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(tacit-replay PRIVATE ${TACIT_WARNINGS})
set_target_properties(tacit-replay PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TACIT_PARTS_DIRECTORY})
