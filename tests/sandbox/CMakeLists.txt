find_package(nlohmann_json REQUIRED)

weft_add_tests(sandbox SOURCES program.cpp sandbox_test.cpp LIBRARIES weft::base nlohmann_json::nlohmann_json)
add_dependencies(sandbox_tests weft-sandbox)
target_compile_definitions(sandbox_tests PRIVATE
  WEFT_SANDBOX_PROGRAM="$<TARGET_FILE:weft-sandbox>"
  WEFT_SAMPLE_SCENES="${PROJECT_SOURCE_DIR}/../shared/scenes")
