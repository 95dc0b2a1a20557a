tacit_library(summary PUBLIC tacit_model Threads::Threads PRIVATE hwy::hwy)
