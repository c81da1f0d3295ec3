// Whether a frame keeps its time while other work wants the workers.
#include <atomic>

#include <weft/jobs.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using weft::Priority;

constexpr int frames = 300;

/// 400 jobs of about 5 µs. `at_start` counts as part of the frame. In microseconds.
double time_frame(const std::function<void()>& at_start) {
  constexpr std::size_t jobs = 400;
  constexpr int steps = 2500;
  static const std::uint64_t expected = churn(1, steps);
  std::vector<std::uint64_t> results(jobs);
  const Clock::time_point start = Clock::now();
  at_start();
  weft::Counter counter;
  for (std::uint64_t& result : results) {
    weft::spawn(counter, [&result] { result = churn(1, steps); });
  }
  counter.wait();
  const double time = nanoseconds_since(start) / 1000;
  verify(results == std::vector(jobs, expected), "every job of a frame runs");
  return time;
}

double p99_of_frames() {
  std::vector<double> times(frames);
  for (double& time : times) {
    time = time_frame([] {});
  }
  return percentile(times, 0.99);
}

double alone_on_one_worker() { return weft::Scheduler{{.workers = 1}}.run(p99_of_frames); }

double beside_background_jobs() {
  weft::Scheduler scheduler{{.workers = 2}};
  std::atomic<bool> stop{false};
  std::atomic<int> done{0};
  weft::Counter background;
  for (int job = 0; job < 2000; ++job) {
    scheduler.spawn(background, {.priority = Priority::background}, [&] {
      done += !stop && churn(1, 2'500'000) != 0 ? 1 : 0;  // about 5 ms
    });
  }
  const double p99 = scheduler.run(p99_of_frames);
  stop = true;
  verify(done > 10 && !background.ready(), "background jobs ran throughout");
  return p99;
}

/// Each frame begins by waking 10,000 parked jobs, which do about 1 µs of work each.
double beside_a_woken_crowd(Priority frame_priority, Priority crowd_priority) {
  return weft::Scheduler{{.workers = 2}}.run({.priority = frame_priority}, [=] {
    constexpr int crowd = 10'000;
    std::vector<double> times(frames / 3);
    for (double& time : times) {
      weft::Event all_parked;
      weft::Event gate;
      std::atomic<int> parked{0};
      std::atomic<int> done{0};
      weft::Counter counter;
      for (int job = 0; job < crowd; ++job) {
        weft::spawn(counter, {.priority = crowd_priority}, [&] {
          if (++parked == crowd) {
            all_parked.set();
          }
          gate.wait();
          done += churn(1, 500) != 0 ? 1 : 0;
        });
      }
      all_parked.wait();
      time = time_frame([&] { gate.set(); });
      counter.wait();
      verify(done == crowd, "every woken job runs");
    }
    return percentile(times, 0.99);
  });
}

Row frame_row(const char* name, const Sample& loaded) {
  return {name, "µs", loaded, "alone on 1 worker", {alone_on_one_worker}, Goal::within_times, 1.5};
}

std::vector<Row> load_rows() {
  return {
      frame_row("p99 of a frame beside saturating background jobs", beside_background_jobs),
      frame_row("p99 of a frame that wakes 10,000 background jobs",
                [] { return beside_a_woken_crowd(Priority::normal, Priority::background); }),
      frame_row("p99 of a high-priority frame that wakes 10,000 normal jobs",
                [] { return beside_a_woken_crowd(Priority::high, Priority::normal); }),
  };
}

const Group load_group{"jobs", load_rows};

}  // namespace
}  // namespace bench
