find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_custom_target(engine_tests)
tacit_add_subdirectories(unit)
tacit_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR})
