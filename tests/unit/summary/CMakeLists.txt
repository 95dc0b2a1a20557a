tacit_unit_test(summary tacit_summary hwy::hwy)
