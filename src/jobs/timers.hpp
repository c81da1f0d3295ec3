#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <weft/base/atomic.hpp>

#include "base/os.hpp"
#include "jobs/waiter.hpp"

namespace weft::detail {

struct Timer {
  static constexpr std::size_t not_queued = ~std::size_t{0};

  TimePoint deadline;
  Waiter* waiter;
  std::size_t position = not_queued;
};

/// The deadlines of one scheduler's parked jobs, in a binary heap. It has no thread: workers call fire().
class Timers {
 public:
  void add(Timer& timer) noexcept;

  /// After this nothing touches the timer or, on its behalf, the waiter.
  void cancel(Timer& timer) noexcept;

  /// Times out the waiters whose deadline is not after `now`.
  void fire(TimePoint now) noexcept;

  /// The earliest deadline. See Sleep::cover() for why it is sequentially consistent.
  TimePoint next() const noexcept { return next_.load(seq_cst); }

 private:
  struct Entry {
    TimePoint deadline;  // a copy, because each timer lies on a different stack
    Timer* timer;
  };

  Waiter* claim_due(TimePoint now) noexcept;
  void remove(std::size_t position) noexcept;
  void settle(std::size_t hole, Entry entry) noexcept;
  void publish_next() noexcept;

  Atomic<TimePoint> next_{never};
  std::mutex mutex_;
  std::vector<Entry> heap_;
};

}  // namespace weft::detail
