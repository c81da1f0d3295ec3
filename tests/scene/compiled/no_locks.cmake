# Usage: cmake -DCOMPILE=compiler;flags -DSOURCE=file -P no_locks.cmake
# Fails if the x86-64 code of SOURCE has an atomic read-modify-write or a fence, or leaves itself other than to
# report a broken contract.
execute_process(COMMAND ${COMPILE} -O2 -fno-stack-protector -S -o - ${SOURCE}
  OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
if(NOT code MATCHES "write_locally")
  message(FATAL_ERROR "${SOURCE} gave no code")
endif()

string(REGEX MATCHALL "\t(lock|xchg|cmpxchg|xadd|mfence|call|jmpq?\t[^.])[^\n]*" found "${code}")
list(FILTER found EXCLUDE REGEX "4weft6detail4fail")
if(found)
  message(FATAL_ERROR "A local write runs these instructions: ${found}")
endif()
