#include "frame/step_clock.hpp"

#include <algorithm>

namespace weft::detail {

TimePoint StepClock::next_step() const noexcept {
  return start_ + std::chrono::ceil<Clock::duration>(step_ * static_cast<double>(passed_));
}

StepClock::Due StepClock::take(TimePoint now) noexcept {
  const double position = (now - start_) / step_;
  const auto whole = static_cast<std::uint64_t>(position);
  // The division may fall a hair short of a step that next_step() has promised.
  const std::uint64_t reached = now >= next_step() ? std::max(whole, passed_) + 1 : passed_;
  const auto steps = static_cast<unsigned>(std::min<std::uint64_t>(reached - passed_, max_steps_));
  passed_ = reached;
  return {steps, whole + 1 == reached ? position - static_cast<double>(whole) : 0.0};
}

}  // namespace weft::detail
