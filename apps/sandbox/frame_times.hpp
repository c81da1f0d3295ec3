#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

namespace sandbox {

inline double milliseconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
}

/// How long the latest frames took. Noting one allocates nothing.
class FrameTimes {
 public:
  static constexpr std::size_t most_kept = 1'000'000;

  FrameTimes() { times_.reserve(most_kept); }

  /// Call it when each frame begins, and when the last has ended.
  void mark();

  std::size_t count() const noexcept { return marks_ == 0 ? 0 : marks_ - 1; }

  /// The least time, in milliseconds, that `percent` of the frames did not exceed; 0 if there were none.
  double percentile(std::size_t percent) const;

 private:
  std::vector<double> times_;
  std::size_t marks_ = 0;
  std::chrono::steady_clock::time_point last_;
};

}  // namespace sandbox
