weft_add_tests(snapshot
  SOURCES checkpoint_test.cpp evolution_test.cpp files_test.cpp merge_test.cpp refusal_test.cpp save_test.cpp
  LIBRARIES weft::snapshot)
set_target_properties(snapshot_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(snapshot_tests PRIVATE -O0)
target_compile_definitions(snapshot_tests PRIVATE
  WEFT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures" WEFT_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/scratch")

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_sources(snapshot_tests PRIVATE steady_test.cpp)
endif()
