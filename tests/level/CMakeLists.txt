weft_add_tests(level
  SOURCES checkpoint_test.cpp level_test.cpp merge_test.cpp model_test.cpp save_test.cpp
  LIBRARIES weft::level)
set_target_properties(level_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(level_tests PRIVATE -O0)

# Sanitizers bring an operator new of their own.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_sources(level_tests PRIVATE steady_test.cpp)
endif()
