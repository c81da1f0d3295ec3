#pragma once

#include <cstdint>

#include <weft/base/atomic.hpp>
#include <weft/frame/pipeline.hpp>

namespace weft::detail {

/// What a FramePipeline keeps from one run to the next.
struct PipelineState {
  PipelineState(Scheduler& jobs, GpuTimeline* timeline, FrameOptions chosen) noexcept
      : scheduler{jobs}, gpu{timeline}, options{std::move(chosen)} {}

  Scheduler& scheduler;
  GpuTimeline* const gpu;
  const FrameOptions options;

  Atomic<unsigned> depth{0};
  Atomic<bool> quitting{false};
  Atomic<bool> running{false};

  // The main thread's.
  std::uint64_t next_frame = 0;
  std::uint64_t next_step = 0;
};

}  // namespace weft::detail
