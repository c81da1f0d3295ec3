weft_add_tests(scene SOURCES animation_test.cpp scene_graph_test.cpp update_test.cpp LIBRARIES weft::scene)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_test(NAME scene_avx2_code_is_private
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECT=$<FILTER:$<TARGET_OBJECTS:weft_scene>,INCLUDE,_avx2\\.cpp>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/no_shared_functions.cmake)
endif()
