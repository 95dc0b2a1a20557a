# libclang is opened when it is needed, since loading it takes longer than most commands do.
find_path(TACIT_LIBCLANG_HEADERS clang-c/Index.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(TACIT_LIBCLANG libclang-19.so.19 HINTS /usr/lib/llvm-19/lib REQUIRED)
find_program(TACIT_CLANG clang-19 REQUIRED)

tacit_library(annotate PUBLIC tacit_spec PRIVATE tacit_logic ${CMAKE_DL_LIBS})
target_include_directories(tacit_annotate SYSTEM PRIVATE ${TACIT_LIBCLANG_HEADERS})
target_compile_definitions(tacit_annotate PRIVATE TACIT_LIBCLANG="${TACIT_LIBCLANG}"
                                                  TACIT_COMPILER="${TACIT_CLANG}")
# The time goes to Clang's parser, so optimising this would only slow the build.
target_compile_options(tacit_annotate PRIVATE -O0)
