tacit_unit_test(infer tacit_infer)
