# The module for weft-sandbox, which is built with it. It shares the sandbox's components.
weft_add_module(hop hop.cpp)
weft_set_build_flags(hop)
target_include_directories(hop PRIVATE ${PROJECT_SOURCE_DIR}/apps/sandbox)
