weft_add_tests(containers
  SOURCES atomic_list_test.cpp bitmap_test.cpp flat_map_test.cpp probe_test.cpp small_vector_test.cpp
  LIBRARIES weft::containers)
set_target_properties(containers_tests PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
