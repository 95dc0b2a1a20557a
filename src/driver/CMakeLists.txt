tacit_library(driver)
target_compile_definitions(tacit_driver PRIVATE TACIT_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

# The plugin loads only into the clang of the LLVM that it was built against.
# Debian's own comes before any on PATH, such as ccache's, which another machine may lack.
find_program(TACIT_CLANG clang-19 HINTS /usr/bin REQUIRED)
find_program(TACIT_CLANGXX clang++-19 HINTS /usr/bin REQUIRED)

function(tacit_wrapper name compiler)
  add_executable(${name} main.cpp)
  target_compile_options(${name} PRIVATE ${TACIT_WARNINGS})
  target_compile_definitions(${name} PRIVATE TACIT_PROGRAM="${name}" TACIT_COMPILER="${compiler}")
  target_link_libraries(${name} PRIVATE tacit_driver)
  # Loading the C++ library would take longer than all that a wrapper does.
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  add_dependencies(${name} tacit_runtime)
endfunction()

tacit_wrapper(tacit-cc ${TACIT_CLANG})
tacit_wrapper(tacit-c++ ${TACIT_CLANGXX})
