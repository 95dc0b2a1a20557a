tacit_library(report PUBLIC tacit_model tacit_spec PRIVATE nlohmann_json::nlohmann_json)
