weft_add_tests(base OPTIMISED
  SOURCES cpu_quota_test.cpp function_ref_test.cpp result_test.cpp spin_lock_test.cpp
  LIBRARIES weft::base)
