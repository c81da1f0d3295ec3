#pragma once

#include <concepts>
#include <mutex>

#include <weft/jobs/detail/wait_queue.hpp>
#include <weft/jobs/mutex.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft {

/// Lets jobs and threads wait for a change to what a Mutex guards. Every wait gives the mutex up while it is
/// parked and holds it again when it returns, however it ends. A wait ends only on a notification or its
/// limit, but the condition may be false again by then, so prefer the forms that take a predicate.
class ConditionVariable {
 public:
  constexpr ConditionVariable() noexcept = default;
  ConditionVariable(const ConditionVariable&) = delete;
  ConditionVariable& operator=(const ConditionVariable&) = delete;
  ~ConditionVariable();

  /// Wakes the one who has waited longest. Neither form suspends.
  void notify_one() noexcept;
  void notify_all() noexcept;

  void wait(std::unique_lock<Mutex>& lock) noexcept;
  [[nodiscard]] WaitStatus wait(std::unique_lock<Mutex>& lock, const WaitLimit& limit) noexcept;

  template <std::predicate Condition>
  void wait(std::unique_lock<Mutex>& lock, Condition holds) {
    while (!holds()) {
      wait(lock);
    }
  }

  /// The result is `ready` if, and only if, the condition holds.
  template <std::predicate Condition>
  [[nodiscard]] WaitStatus wait(std::unique_lock<Mutex>& lock, const WaitLimit& limit, Condition holds) {
    for (WaitStatus status = WaitStatus::ready; !holds(); status = wait(lock, limit)) {
      if (status != WaitStatus::ready) {
        return status;
      }
    }
    return WaitStatus::ready;
  }

 private:
  detail::WaitQueue queue_;
};

}  // namespace weft
