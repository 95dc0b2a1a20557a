tacit_library(export PUBLIC tacit_check tacit_summary PRIVATE tacit_infer fmt::fmt)
