tacit_unit_test(model tacit_model)
