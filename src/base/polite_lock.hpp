#pragma once

#include <weft/base/atomic.hpp>
#include <weft/base/process.hpp>

namespace weft::detail {

/// A Lockable for sections too long for a SpinLock. A waiter lets other jobs or threads run.
/// The holder never suspends, so it is always on its way to unlock().
class PoliteLock {
 public:
  void lock() noexcept {
    unsigned attempt = 0;
    while (locked_.exchange(true, acquire)) {  // pairs with unlock()
      while (locked_.load(relaxed)) {          // only a hint: the exchange acquires
        wait_politely(attempt++);
      }
    }
  }

  void unlock() noexcept { locked_.store(false, release); }  // pairs with lock()

 private:
  Atomic<bool> locked_{false};
};

}  // namespace weft::detail
