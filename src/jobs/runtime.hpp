#pragma once

#include <mutex>
#include <vector>

#include <weft/base/process.hpp>

#include "base/process_singleton.hpp"
#include "jobs/job_pool.hpp"
#include "jobs/stop_tree.hpp"

namespace weft::detail {

/// What all schedulers of a process share, so that handles may cross between them and outlive them.
class JobRuntime {
 public:
  static JobRuntime& instance() noexcept { return process_singleton(process().jobs); }

  void add(SchedulerState& scheduler) {
    const std::scoped_lock lock{mutex_};
    schedulers_.push_back(&scheduler);
  }

  void remove(SchedulerState& scheduler) noexcept {
    const std::scoped_lock lock{mutex_};
    std::erase(schedulers_, &scheduler);
  }

  /// None of them can be destroyed meanwhile.
  template <class Visit>
  void for_each_scheduler(Visit visit) noexcept {
    const std::scoped_lock lock{mutex_};
    for (SchedulerState* scheduler : schedulers_) {
      visit(*scheduler);
    }
  }

  JobPool jobs;
  ImageList images;
  StopTree stops{images};

 private:
  std::mutex mutex_;
  std::vector<SchedulerState*> schedulers_;
};

}  // namespace weft::detail
