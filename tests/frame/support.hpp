// What the tests of frames share.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include <weft/frame.hpp>
#include <weft/memory.hpp>

#include "jobs/fixture.hpp"

namespace weft::test {

/// A GPU that finishes all work at once, except while the test holds it.
class FakeGpu final : public GpuTimeline {
 public:
  Result<void> submit() {
    ++submitted_;
    return {};
  }

  void hold_at(std::uint64_t value) { limit_ = value; }
  void let_go() { limit_ = UINT64_MAX; }
  void unplug() { unplugged_ = true; }

  std::uint64_t submitted() const noexcept override { return submitted_; }
  std::uint64_t reached() const noexcept { return std::min<std::uint64_t>(submitted_, limit_); }
  int reads() const noexcept { return reads_; }

 private:
  Result<std::uint64_t> read_completed() noexcept override {
    ++reads_;
    if (unplugged_) {
      return Error{"unplugged"};
    }
    return reached();
  }

  std::atomic<std::uint64_t> submitted_{0};
  std::atomic<std::uint64_t> limit_{UINT64_MAX};
  std::atomic<bool> unplugged_{false};
  std::atomic<int> reads_{0};
};

/// The error's message, or "ok".
template <class T>
std::string outcome(const Result<T>& result) {
  return result ? "ok" : result.error().message;
}

/// Frames as fast as they go, on a machine that may be too busy to tell a stall from a delay.
inline FrameOptions unpaced(unsigned depth = 3) {
  return {.depth = depth, .pacing = Pacing::unpaced, .overflow_frames = 0, .poll_period = 500us};
}

/// A `begin` stage that makes a run end with this frame.
inline std::function<void(const Frame&)> quit_at(FramePipeline& pipeline, std::uint64_t last) {
  return [&pipeline, last](const Frame& frame) {
    if (frame.number == last) {
      pipeline.quit();
    }
  };
}

}  // namespace weft::test
