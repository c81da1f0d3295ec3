#pragma once

#include <weft/base/atomic.hpp>
#include <weft/base/process.hpp>

namespace weft {

/// A Lockable for sections of under about 100 cycles. Any job or thread may take it; it is not recursive.
/// A job that suspends while holding one aborts, since the next job on that worker could spin on it forever.
class SpinLock {
 public:
  constexpr SpinLock() noexcept = default;
  SpinLock(const SpinLock&) = delete;
  SpinLock& operator=(const SpinLock&) = delete;

  void lock() noexcept {
    if (!try_lock()) [[unlikely]] {
      lock_contended();
    }
  }

  bool try_lock() noexcept {
    if (locked_.exchange(true, detail::acquire)) {  // pairs with unlock()
      return false;
    }
    ++detail::this_thread().spin_locks_held;
    return true;
  }

  void unlock() noexcept {
    --detail::this_thread().spin_locks_held;
    locked_.store(false, detail::release);  // pairs with try_lock()
  }

 private:
  void lock_contended() noexcept;

  detail::Atomic<bool> locked_{false};
};

}  // namespace weft
