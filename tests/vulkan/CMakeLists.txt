weft_add_tests(vulkan SOURCES driver.cpp fixture.cpp pages_test.cpp queue_test.cpp LIBRARIES weft::vulkan)
target_compile_options(vulkan_tests PRIVATE -Wno-missing-field-initializers)
set_tests_properties(vulkan PROPERTIES PROCESSORS 2)
