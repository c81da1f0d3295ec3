#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <weft/jobs/scheduler.hpp>
#include <weft/memory.hpp>

namespace sandbox {

/// The figures that the overlay shows. They change a few times a second, so that they can be read.
class Gauges {
 public:
  struct Pool {
    const char* name;
    const weft::PagePool* pages;
    weft::PoolUsage usage{};
    /// One for each name. Its `number` says how many tags have that name.
    std::vector<weft::TagUsage>
        tags{};  // NOLINT(readability-redundant-member-init): g++ warns if it is omitted
  };

  Gauges(const weft::Scheduler& scheduler, std::vector<Pool> pools);

  /// Call it once a frame.
  void tick();

  /// The mean since the last reading.
  double frame_ms() const noexcept { return frame_ms_; }
  /// From 0 to 1, for each worker.
  std::span<const float> loads() const noexcept { return loads_; }
  std::span<const Pool> pools() const noexcept { return pools_; }

 private:
  using Clock = std::chrono::steady_clock;

  const weft::Scheduler& scheduler_;
  std::vector<Pool> pools_;
  std::vector<std::chrono::nanoseconds> idle_;
  std::vector<float> loads_;
  Clock::time_point read_at_ = Clock::now();
  std::size_t frames_ = 0;
  double frame_ms_ = 0;
};

}  // namespace sandbox
