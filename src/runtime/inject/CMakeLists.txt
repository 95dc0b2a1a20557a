# Linked into each overlay that `tacit inject` makes, and never into a program.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tacit-inject STATIC ${sources})
add_dependencies(tacit_runtime tacit-inject)
