#pragma once

#include <chrono>

#include <weft/jobs/detail/wait_queue.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft {

/// A flag to wait for, from any job or thread. It starts clear, and once set stays so until reset().
/// Whoever sees it set may destroy it, even if set() has not returned yet, once no other wait is under way.
class Event {
 public:
  constexpr Event() noexcept = default;
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event();

  /// Releases everyone who waits, even if reset() follows before they run. It never suspends.
  void set() noexcept;
  void reset() noexcept;
  bool is_set() const noexcept;

  void wait() const noexcept;
  [[nodiscard]] WaitStatus wait(const WaitLimit& limit) const noexcept;

  /// Whether the event was set in time.
  template <class Rep, class Period>
  bool wait_for(std::chrono::duration<Rep, Period> timeout) const noexcept {
    return wait(timeout) == WaitStatus::ready;
  }

 private:
  mutable detail::WaitQueue queue_;
};

}  // namespace weft
