#pragma once

#include <weft/base/atomic.hpp>
#include <weft/jobs/detail/wait_queue.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft {

namespace detail {
struct CounterState;
struct Failure;
}  // namespace detail

/// Counts the jobs that were given to spawn() with it and have not ended. Any number of jobs and threads may
/// spawn on it and wait for it, and it can be used again. Once wait() has returned, no job of it touches the
/// counter any more, so its only waiter may destroy it at once.
class Counter {
 public:
  Counter() noexcept = default;
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  /// Waits. An exception that no wait() has taken goes to the scheduler's `on_uncollected_exception`.
  ~Counter();

  /// Returns when the count is zero; the counter's jobs that have not started may run right here.
  /// Rethrows the first exception that one of them threw, to one waiter. Later ones are dropped.
  void wait();
  [[nodiscard]] WaitStatus wait(const WaitLimit& limit);

  /// Whether the count is zero.
  bool ready() const noexcept;

 private:
  friend struct detail::CounterState;

  detail::WaitQueue queue_;
  detail::Atomic<detail::Failure*> failure_{nullptr};
  detail::Atomic<bool> has_waiting_job_{false};
};

}  // namespace weft
