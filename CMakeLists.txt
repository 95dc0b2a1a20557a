cmake_minimum_required(VERSION 3.25)
project(Tacit VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so the programs find their parts in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TACIT_PARTS_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tacit)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

tacit_add_subdirectories(src)
tacit_group_target(programs)
add_subdirectory(cmake/package)
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
