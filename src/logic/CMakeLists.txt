tacit_library(logic PUBLIC tacit_model PRIVATE PkgConfig::z3)
