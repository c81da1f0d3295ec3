weft_add_layer(frame frame_run.cpp gpu_timeline.cpp pipeline.cpp step_clock.cpp)
