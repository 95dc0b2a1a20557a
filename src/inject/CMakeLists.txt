tacit_library(inject PUBLIC tacit_collect tacit_spec PRIVATE Threads::Threads fmt::fmt)
