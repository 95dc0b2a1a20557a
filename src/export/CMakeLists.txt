tacit_library(export PUBLIC tacit_summary PRIVATE tacit_infer fmt::fmt)
