tacit_unit_test(import tacit_import ZLIB::ZLIB)
target_compile_definitions(test_import PRIVATE TACIT_SHARED="${PROJECT_SOURCE_DIR}/../shared")
