tacit_library(refine PUBLIC tacit_check tacit_collect tacit_infer tacit_profile
              PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

add_subdirectory(replay)
add_subdirectory(symbolic)
add_custom_target(tacit_refine_parts DEPENDS symbolic tacit-replay)
