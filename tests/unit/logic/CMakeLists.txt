tacit_unit_test(logic tacit_logic)
