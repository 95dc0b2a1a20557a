tacit_unit_test(spec tacit_spec)
target_compile_definitions(test_spec PRIVATE
                           TACIT_SPEC_SAMPLES="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus/spec")
