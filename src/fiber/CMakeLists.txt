if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  weft_leave_out(fiber "the switch exists for x86-64 Linux only")
endif()

weft_add_layer(fiber
  backtrace_itanium.cpp fiber.cpp overflow_linux.cpp sanitizers.cpp stack_memory_linux.cpp stack_pool.cpp switch_x86_64_sysv.S)
