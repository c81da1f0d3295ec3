#pragma once

#include <cstdint>
#include <mutex>

#include <weft/base/atomic.hpp>
#include <weft/jobs/detail/gauge.hpp>
#include <weft/jobs/detail/list.hpp>

#include "base/os.hpp"
#include "jobs/waiter.hpp"

namespace weft::detail {

/// When to ask a gauge again. Long waits are asked about less often, at no more than an eighth added to them.
TimePoint next_poll(TimePoint waiting_since, TimePoint now) noexcept;

struct Poll {
  Gauge* gauge;
  std::uint64_t level;
  Waiter* waiter;
  Poll* prev = nullptr;
  Poll* next = nullptr;
  bool queued = false;
};

/// One scheduler's jobs that wait for a gauge. Like Timers it has no thread, and publishes a deadline that a
/// busy worker sees between jobs and that one sleeper keeps. With no such job there is no deadline.
class Pollers {
 public:
  void add(Poll& poll) noexcept;

  /// After this nothing touches the poll or, on its behalf, the waiter or the gauge.
  void cancel(Poll& poll) noexcept;

  /// If a round is due, and no other worker is making it, wakes the waiters whose level has been reached.
  void poll(TimePoint now) noexcept;

  /// When the next round is due. See Sleep::cover() for why it is sequentially consistent.
  TimePoint next() const noexcept { return next_.load(seq_cst); }

 private:
  void remove(Poll& poll) noexcept;

  Atomic<TimePoint> next_{never};
  std::mutex mutex_;
  List<Poll> polls_;
  TimePoint last_added_;
};

}  // namespace weft::detail
