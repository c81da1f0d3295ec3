// parallel_for, on two workers. Every contender calls the same compiled loop bodies.
#include <weft/jobs.hpp>

#include "harness.hpp"
#include "peers.hpp"

namespace bench {
namespace {

using Value = std::uint32_t;

struct Work {
  std::size_t count;
  int steps;  ///< Of churn() for each element; 0 is a plain store.
  int calls;  ///< In one timed round.
};

Value expected(std::size_t index, Value salt, int steps) {
  return static_cast<Value>(steps == 0 ? index + salt : churn(index + salt, steps));
}

WEFT_NOINLINE void fill(Value* values, std::size_t begin, std::size_t end, Value salt, int steps) {
  if (steps == 0) {
    for (std::size_t i = begin; i < end; ++i) {
      values[i] = static_cast<Value>(i) + salt;
    }
    return;
  }
  for (std::size_t i = begin; i < end; ++i) {
    values[i] = expected(i, salt, steps);
  }
}

/// In nanoseconds a call.
template <class Loop>
double time_loop(Work work, Loop loop) {
  std::vector<Value> values(work.count);
  Value salt = 0;
  const double time = median_time(7, [&] {
    for (int call = 0; call < work.calls; ++call) {
      ++salt;
      loop(work.count,
           [&](std::size_t begin, std::size_t end) { fill(values.data(), begin, end, salt, work.steps); });
    }
  });
  for (std::size_t i = 0; i < work.count; ++i) {
    verify(values[i] == expected(i, salt, work.steps), "a loop reaches every element");
  }
  return time / work.calls;
}

double serial(Work work) {
  return time_loop(work, [](std::size_t count, auto body) { body(0, count); });
}

/// One call site serves all the rows, and has been trained on cheap elements before each.
double with_weft(Work work) {
  const auto loop = [](std::size_t count, auto body) { weft::parallel_for(count, body); };
  return weft::Scheduler{{.workers = 2}}.run([&] {
    time_loop({.count = 1000, .steps = 0, .calls = 10}, loop);
    return time_loop(work, loop);
  });
}

#if WEFT_BENCH_TBB
double with_tbb(Work work) {
  return on_tbb(2, [&] {
    return time_loop(work, [](std::size_t count, auto body) {
      using Range = tbb::blocked_range<std::size_t>;
      tbb::parallel_for(Range{0, count}, [&](const Range& range) { body(range.begin(), range.end()); });
    });
  });
}
#endif

Sample in_nanoseconds(double (*run)(Work), Work work) {
  return [=] { return run(work); };
}

Sample in_microseconds(double (*run)(Work), Work work) {
  return [=] { return run(work) / 1000; };
}

Row against_tbb(const char* name, Work work) {
  return {name,
          "µs",
          in_microseconds(with_weft, work),
          "oneTBB",
          {WEFT_WITH_TBB(in_microseconds(with_tbb, work))},
          Goal::times_as_fast,
          1};
}

Row against_serial(const char* name, Work work, double bound) {
  return {name,
          "µs",
          in_microseconds(with_weft, work),
          "plain loop",
          {in_microseconds(serial, work)},
          Goal::times_as_fast,
          bound};
}

std::vector<Row> loop_rows() {
  constexpr Work stores{.count = 1'000'000, .steps = 0, .calls = 100};
  constexpr Work heavy{.count = 1'000'000, .steps = 32, .calls = 1};
  constexpr Work cheap{.count = 1000, .steps = 0, .calls = 20'000};
  return {
      against_tbb("`parallel_for`, 1M stores", stores),
      against_tbb("`parallel_for`, 1M heavy elements", heavy),
      against_serial("`parallel_for`, 1M heavy elements, against serial", heavy, 1.8),
      {"`parallel_for`, 1,000 stores",
       "ns",
       in_nanoseconds(with_weft, cheap),
       "plain loop",
       {in_nanoseconds(serial, cheap)},
       Goal::within_plus,
       100},
      against_serial("`parallel_for`, 16 heavy elements", {.count = 16, .steps = 5000, .calls = 100}, 1.7),
      against_serial("`parallel_for`, 1,000 heavy elements", {.count = 1000, .steps = 5000, .calls = 2}, 1.7),
  };
}

const Group loop_group{"jobs", loop_rows};

}  // namespace
}  // namespace bench
