set(TACIT_WARNINGS -Wall -Wextra -Werror -Wno-missing-designated-field-initializers)

# Adds every folder under `parent` that has a CMakeLists.txt.
function(tacit_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Makes `name` a target that builds all that the folders added so far define.
function(tacit_group_target name)
  add_custom_target(${name})
  get_directory_property(folders SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    if(targets)
      add_dependencies(${name} ${targets})
    endif()
  endforeach()
endfunction()

# Makes the current folder's sources the library tacit_<name>.
function(tacit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(tacit_${name} STATIC ${sources})
  target_include_directories(tacit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(tacit_${name} PRIVATE ${TACIT_WARNINGS})
  target_link_libraries(tacit_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Makes the current folder's sources the GoogleTest program test_<name>.
function(tacit_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  # Test bodies are slow to optimise and gain nothing from it.
  target_compile_options(test_${name} PRIVATE ${TACIT_WARNINGS} -O0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=20261225")
  # The engine is all that runs inside `tacit`, as opposed to the compiler or the user's program.
  if(NOT name MATCHES "^(driver|instrument|runtime)$")
    set_tests_properties(unit.${name} PROPERTIES LABELS engine)
    add_dependencies(engine_tests test_${name})
  endif()
endfunction()
