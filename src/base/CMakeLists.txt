tacit_library(base PRIVATE PkgConfig::xxhash)
