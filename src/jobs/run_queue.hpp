#pragma once

#include <cstddef>
#include <mutex>

#include <weft/base/atomic.hpp>
#include <weft/base/platform.hpp>
#include <weft/base/spin_lock.hpp>

#include "jobs/job.hpp"

namespace weft::detail {

/// Jobs in order, each of which knows the line that it stands in. Its owner's lock guards it. Only the holder
/// of that lock points a job at the line or away from it, so contains() is exact for any record, stale or
/// not.
class JobLine {
 public:
  bool empty() const noexcept { return jobs_.empty(); }
  Job* front() const noexcept { return jobs_.front(); }
  bool contains(const Job& job) const noexcept { return job.line.load(relaxed) == this; }

  void push_back(Job& job) noexcept {
    job.line.store(this, relaxed);
    jobs_.push_back(job);
  }

  /// For resumed fibers, which nobody looks for: contains() does not know them.
  void append(List<Job>& fibers) noexcept { jobs_.append(fibers); }

  void remove(Job& job) noexcept {
    jobs_.remove(job);
    job.line.store(nullptr, relaxed);
  }

  /// A job of `counter` among the newest few that can start now, or null.
  Job* find_recent(const Counter& counter) const noexcept {
    Job* job = jobs_.back();
    for (unsigned looked = 0; job != nullptr && looked < 8; ++looked, job = job->prev) {
      if (job->counter.load(relaxed) == &counter && can_run_inline(*job)) {
        return job;
      }
    }
    return nullptr;
  }

  bool holds_unstarted(JobRef wanted) const noexcept {
    return contains(*wanted.job) && !wanted.has_ended() && can_run_inline(*wanted.job);
  }

 private:
  static bool can_run_inline(const Job& job) noexcept { return !job.started && !job.deferred; }

  List<Job> jobs_;
};

/// A first-in, first-out queue for many producers and consumers. Being a list through the job records, it
/// never fills or allocates, and a waiter can take the job that it waits for out of the middle.
class alignas(cache_line) RunQueue {
 public:
  /// Needs no lock. The relaxed accesses of the size are ordered by the fences in Sleep.
  std::size_t size() const noexcept { return size_.load(relaxed); }
  bool empty() const noexcept { return size() == 0; }

  void push(Job& job) noexcept {
    const std::scoped_lock lock{lock_};
    line_.push_back(job);
    size_.store(size() + 1, relaxed);
  }

  void push(List<Job>& fibers, std::size_t count) noexcept {
    const std::scoped_lock lock{lock_};
    line_.append(fibers);
    size_.store(size() + count, relaxed);
  }

  Job* pop() noexcept {
    return take_chosen([&] {
      Job* first = line_.front();
      if (first != nullptr && first->next != nullptr && first->started) {
        first->prefetch_later_record();
        first->next->prefetch_stack();
        prefetch_for_write(first->next->context.load(relaxed));
      }
      return first;
    });
  }

  Job* take(JobRef wanted) noexcept {
    return take_chosen([&] { return line_.holds_unstarted(wanted) ? wanted.job : nullptr; });
  }

  Job* take(const Counter& counter) noexcept {
    return take_chosen([&] { return line_.find_recent(counter); });
  }

 private:
  template <class Choose>
  WEFT_ALWAYS_INLINE Job* take_chosen(Choose choose) noexcept {
    return empty() ? nullptr : take_locked(choose);
  }

  template <class Choose>
  WEFT_NOINLINE Job* take_locked(Choose choose) noexcept {
    const std::scoped_lock lock{lock_};
    Job* job = choose();
    if (job != nullptr) {
      line_.remove(*job);
      size_.store(size() - 1, relaxed);
    }
    return job;
  }

  Atomic<std::size_t> size_{0};
  SpinLock lock_;
  JobLine line_;
};

}  // namespace weft::detail
