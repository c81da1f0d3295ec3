#include <weft/base/process.hpp>

#include <thread>

#include <weft/base/platform.hpp>

namespace weft::detail {

WEFT_NOINLINE ThreadState& this_thread() noexcept {
  static thread_local ThreadState state;
  opaque_side_effect();
  return state;
}

void wait_politely(unsigned attempt) noexcept {
  if (attempt < 64) {
    cpu_relax();
  } else {
    std::this_thread::yield();
  }
}

}  // namespace weft::detail
