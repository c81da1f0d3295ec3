#pragma once

#include <cstdint>
#include <mutex>

#include <weft/base/atomic.hpp>
#include <weft/base/result.hpp>
#include <weft/jobs/detail/gauge.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft {

/// The seam to a GPU: a count that starts at 0, where each piece of submitted work has the next value and the
/// GPU reaches the values in order. vulkan::Timeline implements it; for another API, override two functions.
/// Any thread or job may call any member.
class GpuTimeline : detail::Gauge {
 public:
  GpuTimeline() noexcept = default;
  GpuTimeline(const GpuTimeline&) = delete;
  GpuTimeline& operator=(const GpuTimeline&) = delete;
  virtual ~GpuTimeline() = default;

  /// The value of the last work that was submitted.
  virtual std::uint64_t submitted() const noexcept = 0;

  /// The value that the GPU has reached by now, or why the device is lost. It never waits.
  Result<std::uint64_t> completed();

  /// Returns when the GPU has reached `value`, which need not have been submitted yet, or with an error when
  /// the device is lost. Like every wait, it parks the fiber in a job and blocks the thread outside one.
  Result<void> wait(std::uint64_t value);
  Result<WaitStatus> wait(std::uint64_t value, const WaitLimit& limit);

  /// Ends all waits, present and future, with `cause`. The first cause stays. Call it when a call of your own
  /// finds the device lost, and only then: whatever the GPU was using counts as free from here on.
  void mark_lost(Error cause) noexcept;

 protected:
  /// Asks the GPU. Any number of threads may be in here at once, workers between two jobs among them, so it
  /// may not wait, suspend or throw. An error marks the device as lost.
  virtual Result<std::uint64_t> read_completed() noexcept = 0;

 private:
  std::uint64_t level() noexcept final;
  Result<WaitStatus> wait_within(std::uint64_t value, const WaitLimit* limit);

  detail::Atomic<bool> lost_{false};
  std::mutex losing_;
  Error cause_;  // fixed once `lost_` is set
};

}  // namespace weft
