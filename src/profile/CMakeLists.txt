tacit_library(profile PUBLIC tacit_summary PRIVATE PkgConfig::zstd)
