weft_add_tests(vulkan SOURCES driver.cpp fixture.cpp pages_test.cpp queue_test.cpp LIBRARIES weft::vulkan)
set_target_properties(vulkan_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(vulkan_tests PRIVATE -Wno-missing-field-initializers $<$<NOT:$<CONFIG:Debug>>:-O0>)
set_tests_properties(vulkan PROPERTIES PROCESSORS 2)
