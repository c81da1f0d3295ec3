weft_add_tests(base
  SOURCES cpu_quota_test.cpp function_ref_test.cpp result_test.cpp spin_lock_test.cpp
  LIBRARIES weft::base)
set_target_properties(base_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
