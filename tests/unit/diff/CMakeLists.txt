tacit_unit_test(diff tacit_diff tacit_logic)
