tacit_library(collect PUBLIC tacit_model PRIVATE Threads::Threads fmt::fmt
              nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::re2)
