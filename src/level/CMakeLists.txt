weft_add_layer(level
  ledger.cpp level.cpp level_checkpoint.cpp merge.cpp placement.cpp record_checks.cpp record_planting.cpp
  record_taking.cpp save.cpp scene_shapes.cpp stand_ins.cpp)
# Most of the time that these files take goes on the same headers.
set_target_properties(weft_level PROPERTIES UNITY_BUILD ON)
# This one stays apart, and gives editors and clang-tidy the folder's flags.
set_source_files_properties(scene_shapes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
