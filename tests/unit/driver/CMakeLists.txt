tacit_unit_test(driver tacit_driver)
