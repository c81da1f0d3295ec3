// Which peers the build found. A row whose peer is missing says so.
#pragma once

#if WEFT_BENCH_TBB
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#define WEFT_WITH_TBB(...) __VA_ARGS__
#else
#define WEFT_WITH_TBB(...)
#endif

#if WEFT_BENCH_BOOST
#define WEFT_WITH_BOOST(...) __VA_ARGS__
#else
#define WEFT_WITH_BOOST(...)
#endif

#if WEFT_BENCH_ENTT
#define WEFT_WITH_ENTT(...) __VA_ARGS__
#else
#define WEFT_WITH_ENTT(...)
#endif

namespace bench {

#if WEFT_BENCH_TBB
/// Calls `work` inside an arena of that many threads, the caller being one.
template <class Work>
double on_tbb(unsigned threads, Work work) {
  const tbb::global_control limit{tbb::global_control::max_allowed_parallelism, threads};
  tbb::task_arena arena{static_cast<int>(threads)};
  return arena.execute(work);
}
#endif

}  // namespace bench
