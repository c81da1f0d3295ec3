find_package(glm QUIET)
if(NOT glm_FOUND)
  weft_leave_out(scene "GLM was not found (Debian: libglm-dev)")
endif()

weft_add_layer(scene
  animator.cpp clip_compiling.cpp clip_sampling.cpp compose.cpp factor.cpp graph_image.cpp hierarchy.cpp
  node_table.cpp packed_row.cpp prefab.cpp propagate.cpp rows.cpp scene_graph.cpp scene_view.cpp storage.cpp
  strays.cpp transform.cpp world_space.cpp)
set_target_properties(weft_scene PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(weft_scene PUBLIC glm::glm)
# Lets four square roots be one instruction. It changes no result.
target_compile_options(weft_scene PRIVATE -fno-math-errno)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(weft_scene PRIVATE compose_x86_64_avx2.cpp)
  set_source_files_properties(compose_x86_64_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_definitions(weft_scene PRIVATE WEFT_SCENE_AVX2=1)
endif()
