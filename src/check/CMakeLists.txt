tacit_library(check PUBLIC tacit_spec PRIVATE tacit_logic)
