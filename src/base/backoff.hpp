#pragma once

#include <thread>

#include <weft/base/platform.hpp>

namespace weft::detail {

/// A thread that keeps us waiting for longer has been preempted, and needs the core more than we do.
inline constexpr unsigned spins_before_yielding = 64;

/// One step of a wait for another thread that is a few instructions from done. `attempt` counts from 0.
inline void back_off(unsigned attempt) noexcept {
  if (attempt < spins_before_yielding) {
    cpu_relax();
  } else {
    std::this_thread::yield();
  }
}

}  // namespace weft::detail
