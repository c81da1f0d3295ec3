#include "allocations.hpp"
#include "frame/support.hpp"

namespace weft::test {
namespace {

WEFT_SUITE(SteadyFrames);

TEST_P(SteadyFrames, AllocateNothing) {
  FakeGpu gpu;
  CpuPages pages;
  FrameOptions options = unpaced();
  options.storage = {&pages};
  FramePipeline pipeline{scheduler(), &gpu, options};
  std::vector<TagUsage> tags;
  // Pools grow until each worker has met its largest share, which takes a number of frames that varies.
  int quiet_frames = 0;
  int seen = allocations;
  FrameStages stages{.poll = [&] { pages.usage_by_tag(tags); },
                     .acquire = [](const Frame&) { return Acquired::image; },
                     .record = [&](const Frame&) { return gpu.submit(); },
                     .present = [](const Frame&) { return Result<void>{}; }};
  stages.begin = [&](const Frame& frame) {
    const int now = allocations;
    quiet_frames = std::exchange(seen, now) == now ? quiet_frames + 1 : 0;
    if (quiet_frames == 200 || frame.number == 10'000) {
      pipeline.quit();
    }
  };
  stages.game = [&](const Frame& frame) {
    parallel_for(
        8, 1, [&](std::size_t, std::size_t) { EXPECT_TRUE(PageCursor(pages, frame.tag).allocate(1 << 19)); });
    return Result<void>{};
  };
  EXPECT_TRUE(pipeline.run(stages));
  EXPECT_EQ(quiet_frames, 200);
  EXPECT_GT(allocations, 0);
}

}  // namespace
}  // namespace weft::test
