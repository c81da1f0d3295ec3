// The game computes one frame while the one before is recorded. They share only a copy in tagged memory.
#include <array>
#include <cstdio>
#include <span>
#include <vector>

#include <weft/frame.hpp>
#include <weft/memory.hpp>

int main() {
  weft::Scheduler scheduler;
  weft::CpuPages pages;
  weft::FramePipeline pipeline{scheduler, nullptr, {.storage = {&pages}}};

  std::vector<double> heights(100, 10.0);
  std::array<std::span<const double>, weft::frame_slots> to_draw;

  weft::FrameStages stages;
  stages.begin = [&](const weft::Frame& frame) {
    if (frame.number == 9) {
      pipeline.quit();
    }
  };
  stages.game = [&](const weft::Frame& frame) -> weft::Result<void> {
    for (unsigned step = 0; step < frame.steps; ++step) {
      for (double& height : heights) {
        height -= frame.step.count();
      }
    }
    const weft::Result<std::span<double>> copy = weft::PageCursor{pages, frame.tag}.copy(heights);
    if (!copy) {
      return copy.error();
    }
    to_draw[frame.slot] = *copy;
    return {};
  };
  stages.record = [&](const weft::Frame& frame) -> weft::Result<void> {
    std::printf("drawing at %.3f\n", to_draw[frame.slot].front());
    return {};
  };

  const weft::Result<void> ran = pipeline.run(stages);
  return ran && heights.front() < 10 && pages.usage().used == 0 ? 0 : 1;
}
