weft_add_layer(frame frame_run.cpp gpu_timeline.cpp pipeline.cpp step_clock.cpp)
set_target_properties(weft_frame PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
