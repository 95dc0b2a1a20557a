tacit_library(diff PUBLIC tacit_spec PRIVATE tacit_logic)
