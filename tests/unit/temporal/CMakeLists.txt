tacit_unit_test(temporal tacit_temporal tacit_import PkgConfig::re2)
target_compile_definitions(test_temporal PRIVATE TACIT_SHARED="${PROJECT_SOURCE_DIR}/../shared")
