# Each test_<name>.py is the test system.<name>.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(stem ${module} NAME_WE)
  string(REGEX REPLACE "^test_" "system." name ${stem})
  add_test(NAME ${name} COMMAND Python3::Interpreter ${module} --verbose)
  set_tests_properties(
    ${name} PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION
    "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=set:${PROJECT_SOURCE_DIR}")
endforeach()
