# What `make install` and `make package` deliver. No installed file names the prefix, so the tree
# can be moved.

# The build tree has the layout of an installation, so a target's folder says where it goes.
get_directory_property(folders SUBDIRECTORIES)
while(folders)
  list(POP_FRONT folders folder)
  get_directory_property(inner DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND folders ${inner})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      get_target_property(place ${target} RUNTIME_OUTPUT_DIRECTORY)
    elseif(type STREQUAL "STATIC_LIBRARY")
      get_target_property(place ${target} ARCHIVE_OUTPUT_DIRECTORY)
    elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      get_target_property(place ${target} LIBRARY_OUTPUT_DIRECTORY)
    else()
      continue()
    endif()
    if(place)
      cmake_path(RELATIVE_PATH place BASE_DIRECTORY ${PROJECT_BINARY_DIR})
      install(TARGETS ${target} DESTINATION ${place})
    endif()
  endforeach()
endwhile()

# Makes share/<file> from what `tacit` prints when given the further arguments.
function(tacit_self_description file)
  set(output ${PROJECT_BINARY_DIR}/share/${file})
  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(OUTPUT ${output} COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
                     COMMAND tacit ${ARGN} -o ${output} DEPENDS tacit VERBATIM)
  target_sources(self_descriptions PRIVATE ${output})
endfunction()

add_custom_target(self_descriptions ALL)
add_dependencies(programs self_descriptions)
foreach(program tacit tacit-cc tacit-c++)
  tacit_self_description(man/man1/${program}.1 manual)
endforeach()
tacit_self_description(bash-completion/completions/tacit completion bash)
tacit_self_description(zsh/vendor-completions/_tacit completion zsh)
tacit_self_description(fish/vendor_completions.d/tacit.fish completion fish)

install(DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake DESTINATION lib)
install(DIRECTORY hardware DESTINATION share/tacit USE_SOURCE_PERMISSIONS)
install(FILES README.md LICENSE DESTINATION share/doc/tacit)
install(DIRECTORY docs examples DESTINATION share/doc/tacit USE_SOURCE_PERMISSIONS
        PATTERN .tacit EXCLUDE PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tacit)
set(CPACK_PACKAGE_CONTACT "The Tacit project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "learn the contracts of C and C++ code from its tests")
set(CPACK_PACKAGE_DESCRIPTION "Tacit watches a program run its tests and writes down the contracts
that it keeps. It holds later versions to them, and uses them to find bugs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds the libraries that are linked. These are started or opened at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, libclang1-19")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, libclang-rt-19-dev, libomp-19-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "frama-c-base, why3, z3, iverilog, yosys, spin")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
