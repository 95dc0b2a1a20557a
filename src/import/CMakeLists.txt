tacit_library(import PUBLIC tacit_model PRIVATE fmt::fmt ZLIB::ZLIB PkgConfig::re2)
