weft_add_tests(fiber OPTIMISED SOURCES fiber_test.cpp registers_x86_64_sysv.S stack_test.cpp LIBRARIES weft::fiber)
