weft_add_tests(containers OPTIMISED
  SOURCES atomic_list_test.cpp bitmap_test.cpp flat_map_test.cpp probe_test.cpp small_vector_test.cpp
  LIBRARIES weft::containers)
