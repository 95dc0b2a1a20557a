tacit_library(temporal PUBLIC tacit_model PRIVATE fmt::fmt)
