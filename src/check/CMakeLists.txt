tacit_library(check PUBLIC tacit_spec tacit_summary PRIVATE tacit_logic)
