#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>

#include <weft/jobs.hpp>

#include "progress.hpp"

namespace sandbox {

/// How many pieces of a long job are finished.
using Tally = std::atomic<std::size_t>;

/// Runs `work(tally)` as a job and returns its result. Meanwhile the main thread shows the tally.
template <class Work>
auto run_watched(weft::Scheduler& scheduler, std::string_view activity, std::size_t total, Work work) {
  Tally tally{0};
  weft::Event finished;
  auto job = scheduler.start([&] { return work(tally); });
  // A job of its own, so that the event is set even when the work throws.
  const auto signal = scheduler.start([&finished, id = job.id()] {
    weft::wait(id);
    finished.set();
  });
  Progress progress;
  while (!finished.wait_for(Progress::interval)) {
    progress.show(activity, tally.load(), total);
  }
  return job.await();
}

}  // namespace sandbox
