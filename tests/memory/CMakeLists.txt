weft_add_tests(memory SOURCES cursor_test.cpp pool_test.cpp LIBRARIES weft::memory)
set_target_properties(memory_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(memory_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O0>)
