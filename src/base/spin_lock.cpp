#include <weft/base/spin_lock.hpp>

#include "base/backoff.hpp"

namespace weft {

void SpinLock::lock_contended() noexcept {
  // The load is only a hint, which keeps the cache line shared: try_lock() acquires.
  for (unsigned attempt = 0; locked_.load(detail::relaxed) || !try_lock(); ++attempt) {
    detail::back_off(attempt);
  }
}

}  // namespace weft
