tacit_library(summary PUBLIC tacit_model Threads::Threads PRIVATE hwy::hwy)
# These files include themselves once for each instruction set.
set_source_files_properties(kernels.cpp shortcuts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
