tacit_unit_test(check tacit_check tacit_logic)
