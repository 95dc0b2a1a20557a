# An ordinary project: nothing here knows of Tacit.
cmake_minimum_required(VERSION 3.25)
project(Ring C)

add_library(ring ring.c)
add_executable(ring_test ring_test.c)
target_link_libraries(ring_test ring)

enable_testing()
foreach(seed RANGE 1 6)
  add_test(NAME ring_${seed} COMMAND ring_test ${seed})
endforeach()
