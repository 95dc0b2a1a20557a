find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

tacit_add_subdirectories(unit)
