# The runtime goes into users' programs, so it takes none of this build's own flags: it must need
# neither a C++ library nor a sanitizer.
set(CMAKE_CXX_FLAGS "")
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_CXX_FLAGS_${build_type} "")
# It is quick to compile as it is, and joining its files would change what is inlined into a probe.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${TACIT_PARTS_DIRECTORY})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${TACIT_PARTS_DIRECTORY})
include_directories(${PROJECT_SOURCE_DIR}/src)
add_compile_options(${TACIT_WARNINGS} -O2 -fno-exceptions -fno-rtti -fno-builtin -fno-plt
                    -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fno-stack-protector
                    -fvisibility=hidden -ftls-model=initial-exec)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mprfchw)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/interpose\\.cpp$")
add_library(tacit_runtime_objects OBJECT ${sources})

# A program holds the runtime and exports it. A shared library depends on the shared runtime, which
# serves only in a program that has none. That one has no soname, so it is found by its full path.
add_library(tacit-runtime STATIC $<TARGET_OBJECTS:tacit_runtime_objects>)
add_library(tacit-runtime-shared SHARED $<TARGET_OBJECTS:tacit_runtime_objects>)
set_target_properties(tacit-runtime-shared PROPERTIES OUTPUT_NAME tacit-runtime NO_SONAME ON)
target_link_options(tacit-runtime-shared PRIVATE -nostdlib++ LINKER:-z,nodelete,-z,now,-z,defs
                    LINKER:--as-needed)

configure_file(enforce.h ${PROJECT_BINARY_DIR}/include/tacit/enforce.h COPYONLY)

add_library(tacit-runtime-absent STATIC absent.c)

add_custom_target(tacit_runtime DEPENDS tacit-runtime tacit-runtime-shared tacit-runtime-absent)

function(tacit_interposer name attributes)
  add_library(tacit-signals-${name} STATIC interpose.cpp)
  target_compile_definitions(tacit-signals-${name} PRIVATE "TACIT_LINKAGE=[[${attributes}]]")
  add_dependencies(tacit_runtime tacit-signals-${name})
endfunction()

# For a program: it serves the libraries too, and yields to the program's own definitions.
tacit_interposer(weak "gnu::weak,gnu::visibility(\"default\")")
# For a program with a sanitizer, whose own weak definitions come first.
tacit_interposer(strong "gnu::visibility(\"default\")")
# For a shared library, which libc would otherwise come before.
tacit_interposer(hidden "gnu::weak")

add_subdirectory(inject)
