pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
tacit_library(localize PUBLIC tacit_collect tacit_profile
                       PRIVATE tacit_check tacit_infer fmt::fmt PkgConfig::md)
