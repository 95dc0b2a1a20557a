tacit_library(model PUBLIC tacit_base PRIVATE PkgConfig::gmp)
