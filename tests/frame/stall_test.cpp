// Frames and their memory, when the GPU stalls or is lost.
#include <array>
#include <vector>

#include "frame/support.hpp"

namespace weft::test {
namespace {

/// Frames that each take a page of a three-page budget, and find it untouched when they are retired.
struct PagedFrames {
  PagedFrames(Scheduler& scheduler, const FrameOptions& options)
      : pipeline{scheduler, &gpu, sweeping(options)} {
    stages.begin = [this](const Frame&) { ++begun; };
    stages.game = [this](const Frame& frame) -> Result<void> {
      const Result<std::uint64_t*> mark = PageCursor{pages, frame.tag}.create<std::uint64_t>(frame.number);
      marks.at(frame.slot) = mark ? *mark : nullptr;
      return mark ? Result<void>{} : mark.error();
    };
    stages.record = [this](const Frame&) { return gpu.submit(); };
    stages.retire = [this](const Frame& frame) {
      if (const std::uint64_t* mark = std::exchange(marks.at(frame.slot), nullptr)) {
        EXPECT_EQ(*mark, frame.number);
      }
      ++retired;
    };
  }

  FrameOptions sweeping(FrameOptions options) {
    options.storage = {&pages};
    return options;
  }

  FakeGpu gpu;
  CpuPages pages{{.budget = 3 * page_size, .hard_cap = 6 * page_size}};
  FramePipeline pipeline;
  FrameStages stages;
  std::array<const std::uint64_t*, frame_slots> marks{};
  std::uint64_t begun = 0;
  std::uint64_t retired = 0;
};

FrameOptions impatient(unsigned overflow_frames) {
  return {
      .pacing = Pacing::unpaced, .stall_time = 2ms, .overflow_frames = overflow_frames, .poll_period = 500us};
}

WEFT_SUITE(StalledGpu);

TEST_P(StalledGpu, LetsFramesOverflowThenWaitAndGivesTheOverflowBack) {
  PagedFrames frames{scheduler(), impatient(2)};
  frames.gpu.hold_at(0);
  int polls_when_full = 0;
  frames.stages.poll = [&] {
    if (frames.gpu.submitted() == 5 && ++polls_when_full == 30) {
      EXPECT_EQ(frames.begun, 5U);
      EXPECT_EQ(frames.retired, 0U);
      EXPECT_EQ(frames.pages.usage().overflow, 2 * page_size);
      frames.gpu.let_go();
    } else if (frames.retired >= 20) {
      EXPECT_EQ(frames.pages.usage().overflow, 0U);
      frames.pipeline.quit();
    }
  };
  EXPECT_EQ(outcome(frames.pipeline.run(frames.stages)), "ok");
  EXPECT_EQ(frames.pages.usage().used, 0U);
  EXPECT_EQ(frames.pages.usage().reserved, 3 * page_size);
}

TEST_P(StalledGpu, AddsNoFrameBeforeTheStallTime) {
  PagedFrames frames{scheduler(), {.pacing = Pacing::unpaced, .stall_time = 1h, .poll_period = 500us}};
  frames.gpu.hold_at(0);
  int polls_when_full = 0;
  frames.stages.poll = [&] {
    polls_when_full += frames.gpu.submitted() >= 3 ? 1 : 0;
    if (polls_when_full == 50) {
      frames.pipeline.quit();
    } else if (polls_when_full == 100) {
      EXPECT_EQ(frames.retired, 0U);  // quitting does not take the pages from under the GPU
      frames.gpu.let_go();
    }
  };
  EXPECT_TRUE(frames.pipeline.run(frames.stages));
  EXPECT_EQ(frames.begun, 3U);
  EXPECT_EQ(frames.retired, 3U);
}

TEST_P(StalledGpu, EndsTheRunWithAnErrorAtTheHardCap) {
  PagedFrames frames{scheduler(), impatient(5)};
  frames.gpu.hold_at(0);
  frames.stages.game = [&, game = frames.stages.game](const Frame& frame) {
    Result<void> result = game(frame);
    if (!result) {
      frames.gpu.let_go();
    }
    return result;
  };
  EXPECT_TRUE(outcome(frames.pipeline.run(frames.stages)).starts_with("tag \"frame\" 6 cannot have 8 bytes"));
  EXPECT_EQ(frames.pages.usage().used, 0U);
}

TEST_P(StalledGpu, ThatIsLostEndsTheRunWithTheCause) {
  PagedFrames frames{scheduler(), impatient(2)};
  frames.gpu.hold_at(2);
  frames.stages.poll = [&] {
    if (frames.gpu.submitted() == 7) {
      frames.gpu.unplug();
    }
  };
  EXPECT_EQ(outcome(frames.pipeline.run(frames.stages)), "unplugged");
  EXPECT_EQ(frames.retired, frames.begun);
  EXPECT_EQ(frames.pages.usage().used, 0U);
}

// With an hour between polls, only the sweep under test can retire a frame.
const FrameOptions never_polling{.pacing = Pacing::unpaced, .stall_time = 1h, .poll_period = 1h};

TEST_P(StalledGpu, HasEveryCompletedFrameSweptBeforeAnAcquire) {
  PagedFrames frames{scheduler(), never_polling};
  frames.gpu.hold_at(0);
  frames.stages.begin = quit_at(frames.pipeline, 2);
  frames.stages.game = [&](const Frame& frame) {
    if (frame.number == 2) {
      while (frames.gpu.submitted() != 2) {
        yield();
      }
      frames.gpu.let_go();
    }
    return Result<void>{};
  };
  frames.stages.acquire = [&](const Frame& frame) {
    EXPECT_EQ(frames.retired, frame.number == 2 ? 2U : 0U);
    return Acquired::image;
  };
  EXPECT_TRUE(frames.pipeline.run(frames.stages));
}

TEST_P(StalledGpu, HasEveryCompletedFrameSweptBeforeTheNextBegins) {
  PagedFrames frames{scheduler(), never_polling};
  frames.gpu.hold_at(0);
  frames.stages.record = [&](const Frame& frame) {
    if (frame.number == 2) {
      frames.gpu.hold_at(2);
    }
    return frames.gpu.submit();
  };
  frames.stages.begin = [&](const Frame& frame) {
    if (frame.number == 3) {
      EXPECT_EQ(frames.retired, 2U);
      EXPECT_EQ(frames.pages.usage().used, page_size);
      frames.pipeline.quit();
      frames.gpu.let_go();
    }
  };
  EXPECT_TRUE(frames.pipeline.run(frames.stages));
}

TEST(FrameMemory, FollowsAJobFromThreadToThread) {
  Scheduler scheduler{{.workers = 2}};
  CpuPages pages;
  scheduler.run([&] {
    PageCursor cursor{pages, {"frame"}};
    std::vector<const int*> numbers;
    for (int number = 0; number < 2000; ++number) {
      numbers.push_back(*cursor.create<int>(number));
      if (number % 200 == 0) {
        const Async<void> neighbour =
            start([&] { EXPECT_TRUE(PageCursor(pages, {"frame"}).create<int>(-1)); });
        change_worker();
      }
    }
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      ASSERT_EQ(*numbers[index], index);
    }
  });
}

}  // namespace
}  // namespace weft::test
