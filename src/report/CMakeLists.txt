tacit_library(report PUBLIC tacit_inject tacit_localize tacit_model tacit_refine tacit_spec tacit_temporal
              PRIVATE fmt::fmt pugixml::pugixml nlohmann_json::nlohmann_json)
