#include <weft/base/spin_lock.hpp>

#include <thread>

#include <weft/base/platform.hpp>

namespace weft {

void SpinLock::lock_contended() noexcept {
  // A holder that takes longer than this has been preempted, and needs the core more than we do.
  constexpr unsigned patience = 128;
  unsigned spins = 0;
  do {
    while (locked_.load(detail::relaxed)) {  // only a hint: try_lock() acquires
      if (++spins < patience) {
        detail::cpu_relax();
      } else {
        std::this_thread::yield();
      }
    }
  } while (!try_lock());
}

}  // namespace weft
