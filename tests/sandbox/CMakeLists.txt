find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_tests(sandbox SOURCES ${sources} LIBRARIES weft::base weft::ecs nlohmann_json::nlohmann_json)
add_dependencies(sandbox_tests weft-sandbox)
target_compile_definitions(sandbox_tests PRIVATE
  WEFT_SANDBOX_PROGRAM="$<TARGET_FILE:weft-sandbox>"
  WEFT_SAMPLE_SCENES="${PROJECT_SOURCE_DIR}/../shared/scenes")
