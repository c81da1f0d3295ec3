# Tests of layers that do not see each other, used as a game uses them: together, on the real scheduler.

weft_find_or_leave_out("the tests of layers together" TBB libtbb-dev)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_tests(together OPTIMISED SOURCES ${sources} LIBRARIES weft::weft TBB::tbb)
target_compile_options(together_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_tests_properties(together PROPERTIES PROCESSORS 2)
