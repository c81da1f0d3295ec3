#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <vector>

#include <weft/base/atomic.hpp>

#include "base/os.hpp"
#include "jobs/run_queue.hpp"
#include "jobs/sleep.hpp"

namespace weft::detail {

/// Background jobs, and the seats that a worker must have to run one. There is a seat for all workers but
/// one.
///
/// A job that something more urgent waits for is *wanted*, and goes first among them. If every seat stays
/// with other work for `grace`, a wanted job gets the last worker too, since its waiter could starve
/// otherwise. Work of the same counter is not other work: the waiter is being served, and a large batch must
/// not take the whole pool.
///
/// The atomics are written under the lock and read relaxed, as hints, without it. has_work_for() takes the
/// lock.
class BackgroundQueue {
 public:
  static constexpr std::chrono::milliseconds grace{5};

  BackgroundQueue(std::size_t workers, Sleep& sleep);

  void push_fresh(Job& job) noexcept;
  void push_resumed(List<Job>& fibers) noexcept;

  /// Moves forward what has become wanted since it was queued. `job` may be a stale record.
  void promote(Job& job) noexcept;
  void promote_all() noexcept;

  /// A job for `worker`, which then has a seat until leave(); or null.
  Job* take(const Worker& worker) noexcept { return size_.load(relaxed) == 0 ? nullptr : take_slow(worker); }

  void leave(const Worker& worker) noexcept;

  /// For a waiter that has a seat already, and will run the job inline.
  Job* take(JobRef wanted) noexcept;
  Job* take(const Counter& counter) noexcept;

  bool has_work_for(const Worker& worker) noexcept;

  /// Whether jobs are queued that deserve a turn even from a busy worker: wanted or pinned ones, or any while
  /// none runs.
  bool is_neglected() const noexcept {
    return (wanted_size_.load(relaxed) | pinned_size_.load(relaxed)) != 0 ||
           (size_.load(relaxed) != 0 && seated_.load(relaxed) == 0);
  }

  /// When take() may next go past the number of seats. See Sleep::cover() for the ordering.
  TimePoint grace_ends() const noexcept { return grace_ends_.load(seq_cst); }

 private:
  struct Seat {
    bool taken = false;
    const Counter* counter = nullptr;
  };

  Job* take_slow(const Worker& worker) noexcept;
  Job* choose(const Worker& worker) const noexcept;
  Job* choose_past_seats(const Worker& worker) noexcept;
  bool has_seat_for(const Worker& worker) const noexcept;
  void insert(Job& job, JobLine& unless_wanted) noexcept;
  Job* remove(Job* job) noexcept;
  void publish() noexcept;
  void publish_and_notify(std::unique_lock<std::mutex>& lock, std::size_t count) noexcept;

  Atomic<std::size_t> size_{0};
  Atomic<std::size_t> wanted_size_{0};
  Atomic<std::size_t> pinned_size_{0};
  Atomic<std::size_t> seated_{0};
  Atomic<TimePoint> grace_ends_{never};

  Sleep& sleep_;
  std::size_t seat_count_;

  std::mutex mutex_;
  JobLine wanted_;
  JobLine resumed_;
  JobLine fresh_;
  std::vector<Seat> seats_;  // by worker
  TimePoint last_turnover_;
  bool nothing_to_rescue_ = false;  // known since the last change
  unsigned turnovers_ = 0;
};

}  // namespace weft::detail
