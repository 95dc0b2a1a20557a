tacit_library(report PUBLIC tacit_localize tacit_model tacit_spec tacit_temporal PRIVATE pugixml::pugixml nlohmann_json::nlohmann_json)
