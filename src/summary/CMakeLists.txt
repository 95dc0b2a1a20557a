tacit_library(summary PUBLIC tacit_model Threads::Threads PRIVATE hwy::hwy)
# This file includes itself once for each instruction set.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
