# Everything that a user can choose when configuring Weft.

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and examples" ON)
  get_property(weft_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT weft_multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()

option(WEFT_BUILD_SANDBOX "Build weft-sandbox" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(WEFT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_REQUIRE_ALL "Fail, instead of leaving out a part whose dependency is missing" OFF)
option(WEFT_UNITY_BUILD "Compile the larger targets from joined source files, which is quicker from clean" OFF)
option(WEFT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(WEFT_LAYERS "" CACHE STRING "The layers to build, with those that they use; empty means all")
set(WEFT_SKIP_TESTS "" CACHE STRING "The tests not to build: layers, together, sandbox, examples or install")
set(WEFT_CHECKED "" CACHE STRING "Keep the costlier contract checks: ON, OFF, or empty for Debug builds only")
