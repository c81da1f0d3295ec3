// The order of the stages, the clock, and how a run ends.
#include <array>
#include <stdexcept>
#include <vector>

#include "frame/step_clock.hpp"
#include "frame/support.hpp"

namespace weft::test {
namespace {

WEFT_SUITE(Pipeline);

TEST_P(Pipeline, TakesEachFrameThroughItsStagesInOrderOnTheRightThreads) {
  constexpr std::uint64_t frames = 50;
  const std::thread::id main = std::this_thread::get_id();
  for (unsigned depth = 1; depth <= 3; ++depth) {
    FakeGpu gpu;
    FramePipeline pipeline{scheduler(), &gpu, unpaced(depth)};
    // Nothing here is atomic, so ThreadSanitizer checks what the stages are promised to see.
    std::array<std::uint64_t, 6> frames_seen{};
    std::array<std::size_t, frame_slots> next_stage{};
    std::uint64_t game_state = 0;
    std::uint64_t swapchain = 0;
    const auto visit = [&](std::size_t stage, const Frame& frame, bool on_main) {
      EXPECT_EQ(std::this_thread::get_id() == main, on_main);
      EXPECT_EQ(this_job::worker_index().has_value(), !on_main);
      EXPECT_EQ(frame.number, frames_seen[stage]++);
      EXPECT_EQ(std::exchange(next_stage.at(frame.slot), (stage + 1) % 6), stage);
      EXPECT_EQ(frame.tag, (MemoryTag{"frame", frame.number}));
      if (stage < 2) {
        EXPECT_EQ(game_state++, 2 * frame.number + stage);
      } else if (stage < 5) {
        EXPECT_EQ(swapchain++, 3 * frame.number + stage - 2);
      }
      return Result<void>{};
    };
    FrameStages stages;
    stages.begin = [&](const Frame& frame) {
      EXPECT_LT(frame.number, frames_seen[5] + depth);
      EXPECT_TRUE(visit(0, frame, true));
      quit_at(pipeline, frames - 1)(frame);
    };
    stages.game = [&](const Frame& frame) { return visit(1, frame, false); };
    stages.acquire = [&](const Frame& frame) {
      return visit(2, frame, true) ? Acquired::image : Acquired::skip;
    };
    stages.record = [&](const Frame& frame) { return gpu.submit() ? visit(3, frame, false) : Error{}; };
    stages.present = [&](const Frame& frame) { return visit(4, frame, true); };
    stages.retire = [&](const Frame& frame) { EXPECT_TRUE(visit(5, frame, true)); };
    EXPECT_EQ(outcome(pipeline.run(stages)), "ok");
    EXPECT_EQ(frames_seen, (std::array{frames, frames, frames, frames, frames, frames}));
  }
}

TEST_P(Pipeline, ComputesOneFrameWhileItRecordsTheLastAndTheGpuDrawsTheOneBefore) {
  FakeGpu gpu;
  gpu.hold_at(0);
  FramePipeline pipeline{scheduler(), &gpu, unpaced()};
  Event computing;
  Event recording;
  FrameStages stages{.begin = quit_at(pipeline, 2)};
  stages.game = [&](const Frame& frame) {
    if (frame.number == 2) {
      recording.wait();
      EXPECT_EQ(gpu.submitted(), 1U);
      EXPECT_EQ(gpu.reached(), 0U);
      computing.set();
      gpu.let_go();
    }
    return Result<void>{};
  };
  stages.record = [&](const Frame& frame) {
    if (frame.number == 1) {
      recording.set();
      computing.wait();
    }
    return gpu.submit();
  };
  EXPECT_EQ(outcome(pipeline.run(stages)), "ok");
}

TEST_P(Pipeline, FollowsAChangeOfDepthAndGoesOnCountingInTheNextRun) {
  FakeGpu gpu;
  FramePipeline pipeline{scheduler(), &gpu, unpaced()};
  std::uint64_t begun = 0;
  std::uint64_t retired = 0;
  FrameStages stages{.record = [&](const Frame&) { return gpu.submit(); },
                     .retire = [&](const Frame&) { ++retired; }};
  stages.begin = [&](const Frame& frame) {
    EXPECT_EQ(frame.number, begun++);
    EXPECT_EQ(frame.first_step, frame.number);
    EXPECT_EQ(frame.steps, 1U);
    EXPECT_TRUE(frame.number <= 5 || retired == frame.number);
    if (frame.number == 5) {
      pipeline.set_depth(1);
    } else if (frame.number % 10 == 9) {
      pipeline.quit();
    }
  };
  EXPECT_TRUE(pipeline.run(stages));
  pipeline.quit();
  EXPECT_TRUE(pipeline.run(stages));
  EXPECT_EQ(retired, 10U);
  EXPECT_TRUE(pipeline.run(stages));
  EXPECT_EQ(retired, 20U);
}

TEST_P(Pipeline, KeepsTheMainThreadPollingWhileEveryWorkerRunsALongJob) {
  FramePipeline pipeline{scheduler(), nullptr, unpaced()};
  std::atomic<unsigned> occupied{0};
  std::atomic<int> polls_meanwhile{0};
  FrameStages stages{.poll = [&] { polls_meanwhile += occupied == workers() ? 1 : 0; },
                     .begin = quit_at(pipeline, 0)};
  stages.game = [&](const Frame&) {
    Counter counter;
    // Twice as many as can run, so that there is work that the main thread could be tempted by.
    for (unsigned job = 0; job < 2 * workers(); ++job) {
      spawn(counter, [&] {
        EXPECT_TRUE(this_job::worker_index());
        ++occupied;
        occupy_until([&] { return polls_meanwhile >= 20; });
      });
    }
    return Result<void>{};
  };
  EXPECT_TRUE(pipeline.run(stages));
  EXPECT_GE(polls_meanwhile, 20);
}

TEST_P(Pipeline, ExitsWhenItQuitsOnItsSecondFrameWhileJobsWaitForTheMainThread) {
  for (int round = 0; round < scaled(100); ++round) {
    int last_calls = 0;
    Counter stragglers;
    {
      Scheduler own{{.workers = workers()}};
      FramePipeline pipeline{own, nullptr, unpaced(static_cast<unsigned>(1 + round % 3))};
      const auto call_main = [](const Frame&) { return run_on_main([] { return Result<void>{}; }); };
      FrameStages stages{.begin = quit_at(pipeline, 1), .record = call_main};
      stages.game = [&](const Frame& frame) {
        // It outlives the run, and leaves its last calls to the scheduler's destructor.
        spawn(stragglers, [&last_calls] {
          while (!this_job::stop_requested()) {
            run_on_main([] {});
          }
          run_on_main([&] { ++last_calls; });
        });
        return call_main(frame);
      };
      ASSERT_TRUE(pipeline.run(stages));
    }
    ASSERT_EQ(last_calls, 2);
  }
}

TEST_P(Pipeline, AsksAgainForAnImageAndWaitsForNoFrameThatItSkipped) {
  FakeGpu gpu;
  FramePipeline pipeline{scheduler(), &gpu, unpaced(1)};
  std::string log;
  int attempts = 0;
  FrameStages stages{.record = [&](const Frame&) { return gpu.submit(); }};
  stages.acquire = [&](const Frame& frame) {
    if (frame.number == 4) {
      pipeline.quit();  // with a window that never has an image again
      return Acquired::not_yet;
    }
    if (++attempts % 3 != 0) {
      return Acquired::not_yet;
    }
    return frame.number % 2 == 0 ? Acquired::skip : Acquired::image;
  };
  stages.present = [&](const Frame&) {
    log += 'p';
    return Result<void>{};
  };
  stages.retire = [&](const Frame& frame) { log += std::to_string(frame.number); };
  EXPECT_TRUE(pipeline.run(stages));
  EXPECT_EQ(log, "0p12p34");
  EXPECT_EQ(gpu.submitted(), 2U);
}

TEST_P(Pipeline, EndsWithTheErrorOfAnyStageAndStillRetiresEveryFrame) {
  for (const std::string failing : {"game", "acquire", "record", "present"}) {
    FramePipeline pipeline{scheduler(), nullptr, unpaced()};
    std::uint64_t begun = 0;
    std::uint64_t retired = 0;
    const auto stage = [&](const char* name) {
      return [&failing, name](const Frame& frame) {
        EXPECT_TRUE(name != failing || frame.number <= 4);
        return name == failing && frame.number == 4 ? Error{name} : Result<void>{};
      };
    };
    FrameStages stages{.begin = [&](const Frame&) { ++begun; },
                       .game = stage("game"),
                       .record = stage("record"),
                       .present = stage("present"),
                       .retire = [&](const Frame&) { ++retired; }};
    stages.acquire = [&](const Frame& frame) -> Result<Acquired> {
      const Result<void> result = stage("acquire")(frame);
      return result ? Result<Acquired>{Acquired::image} : result.error();
    };
    EXPECT_EQ(outcome(pipeline.run(stages)), failing);
    EXPECT_EQ(retired, begun);
    EXPECT_LE(begun, 7U);
  }
}

TEST_P(Pipeline, StopsTheOtherStageWhenOneFailsHoweverSeldomItPolls) {
  FramePipeline pipeline{scheduler(), nullptr, {.pacing = Pacing::unpaced, .poll_period = 1h}};
  Event computing;
  FrameStages stages;
  stages.game = [&](const Frame& frame) -> Result<void> {
    if (frame.number == 0) {
      return {};
    }
    computing.set();
    sleep_until_stopped();
    return Error{"second"};
  };
  stages.record = [&](const Frame&) -> Result<void> {
    computing.wait();
    return Error{"first"};
  };
  EXPECT_EQ(outcome(pipeline.run(stages)), "first");
}

#if WEFT_EXCEPTIONS
TEST_P(Pipeline, RethrowsFromAnyStageAndCanRunAgain) {
  FramePipeline pipeline{scheduler(), nullptr, unpaced()};
  const auto fail = [](const Frame&) -> Error { throw std::runtime_error{"thrown"}; };
  for (const FrameStages& stages :
       {FrameStages{.poll = [&] { fail({}); }}, FrameStages{.begin = fail}, FrameStages{.game = fail},
        FrameStages{.acquire = fail}, FrameStages{.record = fail}, FrameStages{.present = fail},
        FrameStages{.retire = fail}}) {
    EXPECT_THROW(static_cast<void>(pipeline.run(stages)), std::runtime_error);
  }
  EXPECT_TRUE(pipeline.run({.begin = [&](const Frame&) { pipeline.quit(); }}));
}
#endif

TEST(FramePacing, NeverRunsAheadOfTheClock) {
  Scheduler scheduler{{.workers = 2}};
  for (const Pacing pacing : {Pacing::clock, Pacing::interpolated}) {
    FramePipeline pipeline{scheduler, nullptr, {.pacing = pacing, .step = 2ms}};
    const auto began = std::chrono::steady_clock::now();
    std::uint64_t steps = 0;
    const auto begin = [&](const Frame& frame) {
      EXPECT_EQ(frame.first_step, steps);
      steps += frame.steps;
      EXPECT_LE(steps, (std::chrono::steady_clock::now() - began) / 2ms + 1);
      EXPECT_TRUE(pacing == Pacing::clock ? frame.steps >= 1 && frame.blend == 0 : frame.blend < 1);
      if (steps >= 20) {
        pipeline.quit();
      }
    };
    EXPECT_TRUE(pipeline.run({.begin = begin}));
  }
}

TEST(FramePacing, FollowsTheClockWhileNothingIsDisplayed) {
  Scheduler scheduler{{.workers = 2}};
  FramePipeline pipeline{scheduler, nullptr, {.depth = 1, .pacing = Pacing::interpolated, .step = 2ms}};
  EXPECT_TRUE(pipeline.run({.begin = quit_at(pipeline, 10),
                            .acquire = [](const Frame&) { return Acquired::skip; },
                            .retire = [](const Frame& frame) { EXPECT_GE(frame.steps, 1U); }}));
}

TEST(FramePacing, QuitsWithoutWaitingForTheNextStep) {
  Scheduler scheduler{{.workers = 1}};
  FramePipeline pipeline{scheduler, nullptr, {.step = 1h}};
  EXPECT_TRUE(pipeline.run({.retire = quit_at(pipeline, 0)}));
}

TEST(StepClock, BlendsDropsWhatIsTooMuchAndNeverDrifts) {
  const detail::TimePoint start{1h};
  detail::StepClock clock{start, 10ms, 4};
  EXPECT_EQ(clock.take(start).steps, 1U);
  const detail::StepClock::Due early = clock.take(start + 4ms);
  EXPECT_EQ(early.steps, 0U);
  EXPECT_NEAR(early.blend, 0.4, 1e-9);
  EXPECT_EQ(clock.take(start + 25ms).steps, 2U);
  EXPECT_EQ(clock.take(start + 1005ms).steps, 4U);
  EXPECT_EQ(clock.take(start + 1015ms).steps, 1U);

  detail::StepClock sixty{start, std::chrono::duration<double>{1.0 / 60}, 4};
  for (int step = 0; step < 60 * 600; ++step) {
    ASSERT_EQ(sixty.take(sixty.next_step()).steps, 1U);
  }
  EXPECT_LE(std::chrono::abs(sixty.next_step() - (start + 600s)), 1ns);
}

TEST(PipelineDeathTest, NamesTheRuleThatWasBroken) {
  const auto make = [](const FrameOptions& options) {
    Scheduler scheduler{{.workers = 1}};
    FramePipeline pipeline{scheduler, nullptr, options};
    scheduler.run([&] { static_cast<void>(pipeline.run({})); });
  };
  EXPECT_DEATH(make({.depth = 4}), "weft: the depth of a FramePipeline must be from 1 to 3");
  EXPECT_DEATH(make({.step = 0s}), "weft: FrameOptions::step must be");
  EXPECT_DEATH(make({.overflow_frames = 6}), "weft: FrameOptions::overflow_frames must be at most 5");
  EXPECT_DEATH(make({.poll_period = std::chrono::microseconds::max()}), "weft: FrameOptions::poll_period");
  EXPECT_DEATH(make({}), "weft: only a plain thread may run a FramePipeline");
}

}  // namespace
}  // namespace weft::test
