#include <weft/frame/pipeline.hpp>

#include <algorithm>
#include <utility>

#include <weft/base/process.hpp>

#include "frame/frame_run.hpp"
#include "frame/pipeline_state.hpp"

namespace weft {
namespace {

constexpr unsigned max_depth = 3;

void check_options(const FrameOptions& options) noexcept {
  using namespace std::chrono_literals;
  using detail::check;
  check(options.step >= 1us && options.step.count() <= 3600,
        "FrameOptions::step must be from a microsecond to an hour");
  check(options.max_steps != 0, "FrameOptions::max_steps must be at least 1");
  check(options.overflow_frames <= frame_slots - max_depth,
        "FrameOptions::overflow_frames must be at most 5");
  check(options.poll_period > 0us && options.poll_period <= 1h,
        "FrameOptions::poll_period must be from a microsecond to an hour");
  check(std::ranges::count(options.storage, nullptr) == 0, "FrameOptions::storage may not hold a null");
}

}  // namespace

FramePipeline::FramePipeline(Scheduler& scheduler, GpuTimeline* gpu, FrameOptions options)
    : state_{std::make_unique<detail::PipelineState>(scheduler, gpu, std::move(options))} {
  check_options(state_->options);
  set_depth(state_->options.depth);
}

FramePipeline::~FramePipeline() {
  detail::check(!state_->running.load(), "a FramePipeline may not be destroyed while it runs");
}

Result<void> FramePipeline::run(const FrameStages& stages) {
  detail::check(detail::this_thread().job == nullptr, "only a plain thread may run a FramePipeline");
  return detail::FrameRun{*state_, stages}.run();
}

void FramePipeline::quit() noexcept { state_->quitting.store(true); }

void FramePipeline::set_depth(unsigned depth) noexcept {
  detail::check(depth >= 1 && depth <= max_depth, "the depth of a FramePipeline must be from 1 to 3");
  state_->depth.store(depth);
}

}  // namespace weft
