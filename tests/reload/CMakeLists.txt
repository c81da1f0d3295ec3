weft_add_tests(reload SOURCES files_test.cpp jobs_test.cpp state_test.cpp LIBRARIES weft::reload ${CMAKE_DL_LIBS})
target_compile_definitions(reload_tests PRIVATE WEFT_TEST_STATIC=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>)

# Three builds of one game. The last is made without the helper, so that it exports all its symbols.
weft_add_module(reload_game_1 programs/game.cpp)
weft_add_module(reload_game_2 programs/game.cpp)
add_library(reload_game_3 MODULE programs/game.cpp)
target_link_libraries(reload_game_3 PRIVATE weft::reload)
target_link_options(reload_game_3 PRIVATE LINKER:--build-id)
foreach(build IN ITEMS 1 2 3)
  weft_set_build_flags(reload_game_${build})
  target_compile_definitions(reload_game_${build} PRIVATE WEFT_TEST_BUILD=${build})
  target_compile_options(reload_game_${build} PRIVATE -O0)
  target_link_options(reload_game_${build} PRIVATE LINKER:--strip-debug) # they are copied hundreds of times
  target_compile_definitions(reload_tests PRIVATE WEFT_TEST_GAME_${build}="$<TARGET_FILE:reload_game_${build}>")
  add_dependencies(reload_tests reload_game_${build})
endforeach()
