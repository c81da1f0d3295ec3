weft_add_layer(level
  ledger.cpp level.cpp level_checkpoint.cpp merge.cpp placement.cpp record_checks.cpp record_planting.cpp
  record_taking.cpp save.cpp scene_shapes.cpp stand_ins.cpp)
set_target_properties(weft_level PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
