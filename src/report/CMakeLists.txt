tacit_library(report PUBLIC tacit_model tacit_spec PRIVATE pugixml::pugixml nlohmann_json::nlohmann_json)
