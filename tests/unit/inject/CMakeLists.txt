tacit_unit_test(inject tacit_inject)
