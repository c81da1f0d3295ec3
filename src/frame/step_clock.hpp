#pragma once

#include <chrono>
#include <cstdint>

#include "base/os.hpp"

namespace weft::detail {

/// Turns the time that passes into fixed steps. Rounding never adds up: each step's time is worked out from
/// the start.
class StepClock {
 public:
  struct Due {
    unsigned steps;
    double blend;
  };

  /// The first step is due at `start`.
  StepClock(TimePoint start, std::chrono::duration<double> step, unsigned max_steps) noexcept
      : start_{start}, step_{step}, max_steps_{max_steps} {}

  /// From this time on, take() gives at least one step.
  TimePoint next_step() const noexcept;

  Due take(TimePoint now) noexcept;

 private:
  TimePoint start_;
  std::chrono::duration<double> step_;
  unsigned max_steps_;
  std::uint64_t passed_ = 0;  // the steps that were taken or dropped
};

}  // namespace weft::detail
