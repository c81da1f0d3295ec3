#pragma once

#include <chrono>
#include <cstdint>

#include <weft/base/atomic.hpp>

#include "base/os.hpp"

namespace weft::detail {

/// A stopwatch that one thread starts and stops and any may read. Nothing is ordered by it, so all is
/// relaxed.
class IdleClock {
 public:
  void start() noexcept {
    if (const std::int64_t word = word_.load(relaxed); word >= 0) {
      word_.store(word - now() - 1, relaxed);
    }
  }

  void stop() noexcept {
    if (const std::int64_t word = word_.load(relaxed); word < 0) {
      word_.store(word + now() + 1, relaxed);
    }
  }

  std::chrono::nanoseconds read() const noexcept {
    const std::int64_t word = word_.load(relaxed);
    return std::chrono::nanoseconds{word >= 0 ? word : word + now() + 1};
  }

 private:
  static std::int64_t now() noexcept {
    return std::chrono::nanoseconds{Clock::now().time_since_epoch()}.count();
  }

  // Stopped, the total. Running, the total less the time of the start and 1, which is negative.
  Atomic<std::int64_t> word_{0};
};

}  // namespace weft::detail
