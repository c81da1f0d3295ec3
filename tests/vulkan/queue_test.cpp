// The timeline, command pools, and frames on the real queue.
#include <array>
#include <set>

#include "vulkan/fixture.hpp"

namespace weft::test {
namespace {

using vulkan::CommandPools;
using vulkan::HostCursor;
using vulkan::HostPages;
using vulkan::HostSlice;
using vulkan::SemaphoreWait;
using vulkan::Timeline;

class GpuQueue : public VulkanTest {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(VulkanTest::SetUp());
    timeline = *Timeline::create(make_device(), queue);
    pools = std::make_unique<CommandPools>(make_device(), 0);
    gate = {SemaphoreWait{.semaphore = make_timeline_semaphore(), .value = 1}};
  }

  void TearDown() override {
    timeline.reset();
    pools.reset();
    VulkanTest::TearDown();
  }

  Result<VkCommandBuffer> record_nothing(MemoryTag tag) {
    return pools->record(tag, [](VkCommandBuffer) {});
  }

  void open_gate() const { signal(gate[0].semaphore, 1); }

  std::unique_ptr<Timeline> timeline;
  std::unique_ptr<CommandPools> pools;
  std::array<SemaphoreWait, 1> gate;  ///< A submission that waits for it holds the queue.
};

TEST_F(GpuQueue, ParksAJobUntilItsSubmissionIsDone) {
  Scheduler scheduler{{.workers = 1}};
  const std::array signals{vulkan::SemaphoreSignal{make_timeline_semaphore(), 9}};
  Async<Result<void>> job =
      scheduler.start([&] { return timeline->wait(*timeline->submit({.waits = gate, .signals = signals})); });
  occupy_until([&] { return timeline->submitted() == 1; });
  scheduler.run([&] {
    EXPECT_EQ(*timeline->completed(), 0U);
    EXPECT_FALSE(job.ready());
    open_gate();
  });
  EXPECT_EQ(outcome(job.await()), "ok");
  EXPECT_EQ(timeline->with_queue([](VkQueue own) { return vkQueueWaitIdle(own); }), VK_SUCCESS);
  std::uint64_t value = 0;
  EXPECT_EQ(vkGetSemaphoreCounterValue(vk, signals[0].semaphore, &value), VK_SUCCESS);
  EXPECT_EQ(value, 9U);
}

TEST_F(GpuQueue, BlocksNoWorkerWhileTheMainThreadHasIt) {
  Scheduler scheduler{{.workers = 1}};
  Async<std::uint64_t> submitter;
  timeline->with_queue([&](VkQueue) {
    submitter = scheduler.start([&] { return *timeline->submit({}); });
    occupy_until([&] { return driver.calls("vkGetSemaphoreCounterValue") != 0; });
    EXPECT_EQ(scheduler.run([&] { return timeline->submitted(); }), 0U);
    return VK_SUCCESS;
  });
  EXPECT_EQ(submitter.await(), 1U);
}

TEST_F(GpuQueue, GivesNoValueToASubmissionThatFails) {
  driver.fail("vkQueueSubmit", VK_ERROR_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(outcome(timeline->submit({})), "vkQueueSubmit failed with VK_ERROR_OUT_OF_HOST_MEMORY");
  driver.fail("vkQueueSubmit", VK_SUCCESS);
  EXPECT_EQ(*timeline->submit({}), 1U);
  EXPECT_EQ(outcome(Timeline::create(make_device(), VK_NULL_HANDLE)), "a Timeline needs a queue");
}

TEST_F(GpuQueue, EndsAllWaitsWhicheverCallFindsTheDeviceLost) {
  Scheduler scheduler{{.workers = 2}};
  for (const std::string call : {"vkGetSemaphoreCounterValue", "vkQueueSubmit", "a call on the queue"}) {
    timeline = *Timeline::create(make_device(), queue);
    const std::string cause = call + " failed with VK_ERROR_DEVICE_LOST";
    Counter waiters;
    for (int job = 0; job < 8; ++job) {
      scheduler.spawn(waiters, [&] { EXPECT_EQ(outcome(timeline->wait(100)), cause); });
    }
    EXPECT_EQ(waiters.wait(2ms), WaitStatus::timed_out);
    driver.fail(call, VK_ERROR_DEVICE_LOST);
    timeline->with_queue([&](VkQueue) { return driver.enter("a call on the queue"); });
    EXPECT_EQ(outcome(timeline->submit({})), cause);
    waiters.wait();
    driver.fail(call, VK_SUCCESS);
    EXPECT_EQ(outcome(timeline->submit({})), cause);
  }
}

TEST_F(GpuQueue, UsesPoolsAndBuffersAgainOnlyAfterTheirTagIsReleased) {
  std::set<VkCommandBuffer> all;
  for (std::uint64_t frame = 0; frame < 30; ++frame) {
    pools->release({"frame", frame - 3});
    for (int buffer = 0; buffer < 2; ++buffer) {
      EXPECT_EQ(all.insert(*record_nothing({"frame", frame})).second, frame < 3);
    }
  }
  EXPECT_EQ(driver.calls("vkCreateCommandPool"), 3);
  EXPECT_EQ(driver.calls("vkAllocateCommandBuffers"), 6);
}

TEST_F(GpuQueue, RecordsAgainAfterAnyCallHasFailed) {
  for (const std::string call : {"vkCreateCommandPool", "vkAllocateCommandBuffers", "vkResetCommandPool",
                                 "vkBeginCommandBuffer", "vkEndCommandBuffer"}) {
    driver.fail(call, VK_ERROR_OUT_OF_HOST_MEMORY);
    EXPECT_EQ(outcome(record_nothing({"frame"})), call + " failed with VK_ERROR_OUT_OF_HOST_MEMORY");
    driver.fail(call, VK_SUCCESS);
    pools->release({"frame"});
  }
  const std::array buffers{*record_nothing({"frame"})};
  EXPECT_TRUE(timeline->wait(*timeline->submit({buffers})));
}

// The validation layer reports calls of two threads that meet in one pool, and a reset under an open buffer.
TEST_F(GpuQueue, RecyclesCommandBuffersWhileOtherThreadsRecord) {
  constexpr std::size_t jobs = 8;
  Scheduler scheduler{{.workers = 4}};
  const auto pages = *HostPages::create(make_device());
  const auto run_frames = [&](const char* name) {
    for (std::uint32_t frame = 0; frame < 40; ++frame) {
      const MemoryTag tag{name, frame};
      const HostSlice slice = *HostCursor{*pages, tag}.allocate(4 * jobs);
      std::array<VkCommandBuffer, jobs> buffers{};
      scheduler.parallel_tasks(jobs, [&](std::size_t job) {
        buffers[job] = *pools->record(tag, [&](VkCommandBuffer commands) {
          std::this_thread::yield();
          vkCmdFillBuffer(commands, slice.buffer, slice.offset + 4 * job, 4, frame + 1);
          transfer_barrier(commands);
        });
      });
      ASSERT_TRUE(timeline->wait(*timeline->submit({buffers})));
      EXPECT_EQ(std::count(words(slice).begin(), words(slice).end(), frame + 1), jobs);
      pools->release(tag);
      pages->release(tag);
    }
  };
  const Async<void> other = scheduler.start(run_frames, "other");
  run_frames("main");
}

TEST_F(GpuQueue, GivesEachThreadItsOwnPoolAndRecyclesNoneThatIsRecording) {
  Scheduler scheduler{{.workers = 2}};
  ASSERT_TRUE(record_nothing({"old"}));
  std::atomic<int> recording{0};
  std::atomic<bool> recycled{false};
  Counter counter;
  for (int job = 0; job < 2; ++job) {
    scheduler.spawn(counter, [&] {
      EXPECT_TRUE(pools->record({"new"}, [&](VkCommandBuffer commands) {
        ++recording;
        occupy_until(recycled);
        transfer_barrier(commands);
      }));
    });
  }
  occupy_until([&] { return recording == 2; });
  pools->release({"old"});
  EXPECT_TRUE(record_nothing({"newer"}));
  EXPECT_EQ(driver.calls("vkCreateCommandPool"), 3);
  EXPECT_EQ(driver.calls("vkResetCommandPool"), 1);
  recycled = true;
}

using GpuQueueDeathTest = GpuQueue;

TEST_F(GpuQueueDeathTest, ForbidsSuspendingAndReleasingWhileRecording) {
  const auto while_recording = [&](auto act) {
    on_one_worker([&] { static_cast<void>(pools->record({"frame"}, [&](VkCommandBuffer) { act(); })); });
  };
  EXPECT_DEATH(while_recording([] { sleep_for(1ms); }), "weft: .*RecordingScope");
  EXPECT_DEATH(while_recording([&] { pools->release({"frame"}); }), "weft: a tag may not be released while");
}

/// Each frame takes a page of every kind, and has the GPU carry its number through them.
class GpuFrames : public GpuQueue {
 protected:
  static constexpr PageLimits three_pages{.budget = 3 * page_size};

  struct Slot {
    const std::uint64_t* number = nullptr;
    HostSlice result;
    VkBuffer buffer = VK_NULL_HANDLE;
  };

  /// `held` is the frame that waits for the gate.
  Result<void> run(Scheduler& scheduler, std::uint64_t held,
                   const std::function<void(FramePipeline&)>& poll) {
    const auto host = *HostPages::create(make_device(), three_pages);
    vulkan::DevicePages device_pages{make_device(), three_pages};
    CpuPages cpu{three_pages};
    page_pools = {&cpu, host.get(), &device_pages};
    FramePipeline pipeline{
        scheduler,
        timeline.get(),
        {.pacing = Pacing::unpaced, .storage = {&cpu, host.get(), &device_pages, pools.get()}}};
    std::array<Slot, frame_slots> slots;
    FrameStages stages{.poll = [&] { poll(pipeline); }, .begin = [&](const Frame&) { ++begun; }};
    stages.game = [&](const Frame& frame) {
      slots[frame.slot] = {*PageCursor{cpu, frame.tag}.create<std::uint64_t>(frame.number + 1)};
      return Result<void>{};
    };
    stages.record = [&](const Frame& frame) -> Result<void> {
      Slot& slot = slots[frame.slot];
      HostCursor cursor{*host, frame.tag};
      const HostSlice source = *cursor.copy(std::as_bytes(std::span{slot.number, 1}));
      slot.result = *cursor.allocate(8);
      slot.buffer = make_buffer(8);
      EXPECT_TRUE(device_pages.bind_buffer(frame.tag, slot.buffer));
      const std::array buffers{*pools->record(frame.tag, [&](VkCommandBuffer commands) {
        copy(commands, source, {slot.buffer});
        transfer_barrier(commands);
        copy(commands, {slot.buffer}, slot.result);
        transfer_barrier(commands);
      })};
      const Result<std::uint64_t> value =
          timeline->submit({buffers, std::span{gate}.first(frame.number == held ? 1 : 0)});
      return value ? Result<void>{} : value.error();
    };
    stages.retire = [&](const Frame& frame) {
      if (timeline->completed()) {
        EXPECT_EQ(*slots[frame.slot].number, frame.number + 1);
        EXPECT_EQ(words(slots[frame.slot].result)[0], frame.number + 1);
      }
      ++retired;
    };
    Result<void> result = pipeline.run(stages);
    EXPECT_EQ(retired, begun);
    for (const PagePool* pool : page_pools) {
      EXPECT_EQ(pool->usage().used, 0U);
      EXPECT_EQ(pool->usage().reserved, three_pages.budget);
    }
    return result;
  }

  std::array<const PagePool*, 3> page_pools{};
  std::uint64_t begun = 0;
  std::uint64_t retired = 0;
};

TEST_F(GpuFrames, OutlastAQueueThatIsHeldForTwoSeconds) {
  using Clock = std::chrono::steady_clock;
  constexpr std::uint64_t held = 10;
  constexpr unsigned workers = 2;
  Scheduler scheduler{{.workers = workers}};
  std::optional<Clock::time_point> full_since;
  int polls = 0;
  std::atomic<unsigned> workers_met{0};
  Counter meeting;
  bool opened = false;

  const auto poll = [&](FramePipeline& pipeline) {
    if (retired >= held + 30) {
      pipeline.quit();
    }
    if (opened || timeline->submitted() < held + 5) {
      return;
    }
    if (!full_since) {
      full_since = Clock::now();
      // They can meet only if no worker is blocked.
      for (unsigned job = 0; job < workers; ++job) {
        scheduler.spawn(meeting, [&] {
          ++workers_met;
          occupy_until([&] { return workers_met == workers; });
        });
      }
    }
    ++polls;
    EXPECT_EQ(begun, held + 5);
    if (Clock::now() - *full_since >= 2s) {
      EXPECT_EQ(retired, held);
      EXPECT_TRUE(meeting.ready());
      for (const PagePool* pool : page_pools) {
        EXPECT_EQ(pool->usage().used, 5 * page_size);
        EXPECT_EQ(pool->usage().overflow, 2 * page_size);
      }
      opened = true;
      open_gate();
    }
  };
  EXPECT_EQ(outcome(run(scheduler, held, poll)), "ok");
  EXPECT_GE(polls, 50);  // of the 1,000 that an idle machine makes
}

TEST_F(GpuFrames, EndWithAnErrorWhenTheDeviceIsLost) {
  Scheduler scheduler{{.workers = 2}};
  bool lost = false;
  const auto poll = [&](FramePipeline&) {
    if (timeline->submitted() == 5 && !std::exchange(lost, true)) {
      // The device is really there, so it has to finish before what it uses is freed. No frame can begin
      // meanwhile, since this is the main thread.
      open_gate();
      timeline->with_queue([](VkQueue own) { return vkQueueWaitIdle(own); });
      driver.fail("vkGetSemaphoreCounterValue", VK_ERROR_DEVICE_LOST);
    }
  };
  EXPECT_EQ(outcome(run(scheduler, 0, poll)), "vkGetSemaphoreCounterValue failed with VK_ERROR_DEVICE_LOST");
}

}  // namespace
}  // namespace weft::test
