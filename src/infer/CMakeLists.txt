tacit_library(infer PUBLIC tacit_summary tacit_logic PRIVATE Threads::Threads)
# libstdc++ 12 marks a part of its own std::stable_sort as deprecated, which clang 19 reports.
target_compile_options(tacit_infer PRIVATE -U__DEPRECATED)
