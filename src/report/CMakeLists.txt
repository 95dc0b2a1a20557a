tacit_library(report PUBLIC tacit_model PRIVATE nlohmann_json::nlohmann_json)
