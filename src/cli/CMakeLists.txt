tacit_library(cli PUBLIC
  tacit_annotate
  tacit_base
  tacit_check
  tacit_diff
  tacit_model
  tacit_collect
  tacit_profile
  tacit_infer
  tacit_inject
  tacit_refine
  tacit_report
  tacit_spec
  tacit_temporal
  tacit_import
  tacit_export
  tacit_html
  PRIVATE
  CLI11::CLI11
  fmt::fmt
)
# The argument parser is slow to optimise and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(help.cpp PROPERTIES COMPILE_DEFINITIONS
                                                TACIT_VERSION="${PROJECT_VERSION}")

add_executable(tacit main.cpp)
target_compile_options(tacit PRIVATE ${TACIT_WARNINGS})
target_link_libraries(tacit PRIVATE tacit_cli)
