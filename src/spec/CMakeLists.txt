tacit_library(spec PUBLIC tacit_model)
