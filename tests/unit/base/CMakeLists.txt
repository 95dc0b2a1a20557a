tacit_unit_test(base tacit_base)
