weft_add_tests(fiber SOURCES fiber_test.cpp registers_x86_64_sysv.S stack_test.cpp LIBRARIES weft::fiber)
set_target_properties(fiber_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
