weft_add_tests(base SOURCES function_ref_test.cpp result_test.cpp spin_lock_test.cpp LIBRARIES weft::base)
