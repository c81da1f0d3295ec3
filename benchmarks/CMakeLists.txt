if(NOT TARGET weft::jobs)
  weft_leave_out("the benchmarks" "they need the jobs layer")
endif()
weft_find_or_leave_out("the benchmarks" benchmark libbenchmark-dev)
weft_find_or_leave_out("the benchmarks" fmt libfmt-dev)

add_executable(weft-bench harness.cpp load.cpp loops.cpp spawn.cpp switch.cpp waits.cpp)
weft_set_build_flags(weft-bench)
target_link_libraries(weft-bench PRIVATE weft::jobs benchmark::benchmark fmt::fmt)

# The peers are optional: a row whose peer is missing says so.
find_package(TBB CONFIG QUIET)
find_package(Boost CONFIG QUIET COMPONENTS context fiber)
target_compile_definitions(weft-bench PRIVATE
  WEFT_BENCH_TBB=$<BOOL:${TBB_FOUND}> WEFT_BENCH_BOOST=$<BOOL:${Boost_FOUND}>)
target_link_libraries(weft-bench PRIVATE
  $<$<BOOL:${TBB_FOUND}>:TBB::tbb> "$<$<BOOL:${Boost_FOUND}>:Boost::context;Boost::fiber>")
