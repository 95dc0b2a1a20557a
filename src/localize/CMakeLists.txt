tacit_library(localize PUBLIC tacit_collect tacit_profile PRIVATE tacit_check tacit_infer fmt::fmt)
