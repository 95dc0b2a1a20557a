tacit_unit_test(report tacit_report nlohmann_json::nlohmann_json)
