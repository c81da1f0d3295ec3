// The order in which a worker looks for work, and that nothing starves in spite of it.
#include <functional>
#include <mutex>
#include <vector>

#include "jobs/fixture.hpp"

namespace weft::test {
namespace {

constexpr JobOptions high{.priority = Priority::high};
constexpr JobOptions normal{.priority = Priority::normal};
constexpr JobOptions background{.priority = Priority::background};

TEST(Order, IsByPriorityThenResumedFibersThenOwnNewestThenOutsideJobs) {
  Scheduler scheduler{{.workers = 1}};
  std::string order;
  Counter counter;
  Event gate;
  Semaphore parked;
  const auto note = [&](const char* name) { return [&order, name] { order += name; }; };
  for (const auto& [options, name] :
       {std::pair{background, "resumed-background "}, {normal, "resumed "}, {high, "resumed-high "}}) {
    scheduler.spawn(counter, options, [&, own_name = name] {
      parked.release();
      gate.wait();
      order += own_name;
    });
    parked.acquire();
  }
  scheduler.run([&] {
    spawn(counter, background, note("background"));
    std::thread{[&] { scheduler.spawn(counter, note("outside ")); }}.join();
    spawn(counter, note("older "));
    spawn(counter, note("newer "));
    spawn(counter, high, note("high "));
    gate.set();
  });
  EXPECT_EQ(counter.wait(1h), WaitStatus::ready);
  EXPECT_EQ(order, "resumed-high high resumed newer older outside resumed-background background");
}

TEST(Order, AThiefTakesTheOldest) {
  Scheduler scheduler{{.workers = 2}};
  std::vector<int> order;
  scheduler.run([&] {
    std::atomic<int> runs{0};
    Counter counter;
    for (int job = 0; job < 10; ++job) {
      spawn(counter, [&, job] {
        order.push_back(job);
        ++runs;
      });
    }
    occupy_until([&] { return runs == 10; });
  });
  EXPECT_EQ(order, (std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Order, AJobThatYieldsGoesBehindTheOtherRunnableWork) {
  for (const JobOptions& options : {high, normal, background}) {
    Scheduler scheduler{{.workers = 1}};
    const Async<void> job = scheduler.start(options, [] {
      int runs = 0;
      Counter counter;
      const auto yield_to_two = [&] {
        spawn(counter, [&] { ++runs; });
        spawn(counter, normal, [&] { ++runs; });
        yield();
      };
      yield_to_two();
      EXPECT_EQ(runs, 2);
      const PinScope pin;
      yield_to_two();
      EXPECT_EQ(runs, 4);
    });
    EXPECT_EQ(job.wait(1h),
              WaitStatus::ready);  // with no limit, the wait would move a background job forward
  }
}

TEST(Order, AWaiterStopsRunningItsJobsInlineForMoreUrgentOnes) {
  for (const auto& [waiter, urgent] : {std::pair{normal, high}, {background, normal}}) {
    Scheduler{{.workers = 1}}.run(waiter, [more_urgent = urgent] {
      std::string order;
      Counter other;
      Counter counter;
      for (int job = 0; job < 3; ++job) {
        spawn(counter, [&] {
          if (order.empty()) {
            spawn(other, more_urgent, [&] { order += '!'; });
          }
          order += '.';
        });
      }
      counter.wait();
      EXPECT_EQ(order, ".!..");
    });
  }
}

/// Ways to keep every worker busy until `done`, which only a starved job can set.
std::vector<std::function<void(const std::atomic<bool>&)>> endless_loads() {
  const auto chain = [](const std::atomic<bool>& done) {
    Counter counter;
    const std::function<void()> link = [&] { done ? void() : spawn(counter, std::cref(link)); };
    link();
    EXPECT_EQ(counter.wait(1h), WaitStatus::ready);
  };
  const auto inline_jobs = [](const std::atomic<bool>& done) {
    while (!done) {
      start([] {}).await();
    }
  };
  const auto ping_pong = [](const std::atomic<bool>& done) {
    Channel<int> channel{1};
    const Async<void> receiver = start([&] {
      while (channel.receive()) {
      }
    });
    while (!done) {
      channel.send(1);
    }
    channel.close();
  };
  const auto yielding = [](const std::atomic<bool>& done) {
    while (!done) {
      yield();
    }
  };
  return {chain, inline_jobs, ping_pong, yielding};
}

WEFT_SUITE_ON(UnderLoad, 1U, 2U);

TEST_P(UnderLoad, NoSourceOfWorkStarves) {
  for (const JobOptions& load_options : {high, normal}) {
    for (const auto& load : endless_loads()) {
      std::atomic<bool> done{false};
      std::atomic<unsigned> buried_runs{0};
      Counter loads;
      for (unsigned worker = 0; worker < workers(); ++worker) {
        scheduler().spawn(loads, load_options, [&] {
          spawn(loads, normal, [&] { ++buried_runs; });
          load(done);
        });
      }
      for (const JobOptions& options : {normal, background}) {
        const Async<void> job = scheduler().start(options, [] {
          sleep_for(100us);
          const PinScope pin;
          sleep_for(100us);
          yield();
        });
        EXPECT_EQ(job.wait(1h), WaitStatus::ready);
      }
      occupy_until([&] { return buried_runs == workers(); });
      done = true;
    }
  }
}

WEFT_SUITE_ON(Background, 2U, 8U);

TEST_P(Background, JobsLeaveOneWorkerFreeEvenWhileTheyAreAwaited) {
  std::atomic<unsigned> running{0};
  const auto busy = [&] {
    EXPECT_LT(++running, workers());
    std::this_thread::sleep_for(8ms);
    --running;
  };
  in_job([&] {
    Counter counter;
    for (unsigned job = 0; job < 3 * workers(); ++job) {
      spawn(counter, background, [&] {
        busy();
        yield();
        const PinScope pin;
        busy();
      });
    }
    counter.wait();
  });
}

/// Fills every background seat until it is destroyed.
class Hogs {
 public:
  explicit Hogs(Scheduler& scheduler) {
    for (std::size_t hog = 0; hog < scheduler.worker_count(); ++hog) {
      scheduler.spawn(counter_, background, [this] {
        ++running_;
        occupy_until(released_);
      });
    }
    occupy_until([&] { return running_ == scheduler.worker_count() - 1; });
  }

  ~Hogs() { released_ = true; }
  std::size_t running() const { return running_; }

 private:
  std::atomic<bool> released_{false};
  std::atomic<std::size_t> running_{0};
  Counter counter_;
};

TEST_P(Background, JobsThatHogTheirSeatsDelayNoOtherPriority) {
  const Hogs hogs{scheduler()};
  in_job([] { sleep_for(20ms); });
  EXPECT_EQ(hogs.running(), workers() - 1);
}

TEST_P(Background, WorkThatAMoreUrgentJobWaitsForGetsPastTheHogs) {
  const auto involved = [] {
    yield();
    start([] { sleep_for(100us); }).await();
    parallel_for(100, [](std::size_t, std::size_t) { yield(); });
    const PinScope pin;
    sleep_for(100us);
  };
  const Hogs hogs{scheduler()};
  scheduler().run(background, involved);
  scheduler().run(high, [&] {
    start(background, involved).await();
    EXPECT_EQ(when_any(start(background, involved)), 0U);
    Counter counter;
    spawn(counter, background, involved);
    spawn(counter, background, involved);
    counter.wait();

    const Async<void> first = start(background, involved);
    const Async<void> second =
        start({.priority = Priority::background, .after = std::array{first.id()}}, involved);
    start({.after = std::array{second.id()}}, [] {}).await();
  });
  EXPECT_EQ(hogs.running(), workers() - 1);
}

TEST_P(Background, AJobThatWasParkedAlreadyPassesTheUrgencyOn) {
  Event gate;
  Semaphore parked;
  std::optional<Hogs> hogs;
  Async<int> outer = scheduler().start(background, [&] {
    Async<int> inner = start([&] {
      parked.release();
      gate.wait();
      return 7;
    });
    parked.release();
    return await_without_inlining(std::move(inner));
  });
  parked.acquire();
  parked.acquire();
  hogs.emplace(scheduler());
  gate.set();
  EXPECT_EQ(outer.await(), 7);
}

TEST_P(Background, HoldersAndHeirsOfAMutexGetPastTheHogsForAnUrgentWaiter) {
  Mutex mutex;
  Event gate;
  Semaphore arrived;
  Counter counter;
  for (int job = 0; job < 3; ++job) {
    scheduler().spawn(counter, background, [&] {
      arrived.release();
      const std::scoped_lock lock{mutex};
      gate.wait();
      yield();
    });
    arrived.acquire();
  }
  const Hogs hogs{scheduler()};
  gate.set();
  in_job([&] { const std::scoped_lock lock{mutex}; });
  EXPECT_EQ(hogs.running(), workers() - 1);
}

TEST_P(Background, UrgencyPassesThroughInlineJobsAndMutexes) {
  Mutex mutex;
  Event gate;
  Semaphore arrived;
  Counter counter;
  WorkId inlined;
  const auto hold_mutex_across_waits = [&] {
    const std::scoped_lock lock{mutex};
    arrived.release();
    gate.wait();
    Mutex other;
    other.lock();
    other.unlock();  // which must not end the hurry
    sleep_for(1ms);
  };
  // One job runs another inline, which waits for a third, which waits for the mutex.
  scheduler().spawn(counter, background, hold_mutex_across_waits);
  arrived.acquire();
  scheduler().spawn(counter, background, [&] {
    Async<void> guest = start([&] {
      await_without_inlining<void>(start([&] {
        arrived.release();
        const std::scoped_lock lock{mutex};
      }));
      sleep_for(1ms);
    });
    inlined = guest.id();
    guest.await();
  });
  arrived.acquire();

  const Hogs hogs{scheduler()};
  gate.set();
  wait(inlined);
  EXPECT_EQ(hogs.running(), workers() - 1);
}

TEST_P(Background, ACounterHurriesThoseOfItsJobsThatWaitForOthers) {
  const Hogs hogs{scheduler()};
  auto first = scheduler().start(background, [] {});
  Counter counter;
  scheduler().spawn(counter, {.priority = Priority::background, .after = std::array{first.id()}}, [] {});
  counter.wait();
  EXPECT_TRUE(first.ready());
}

TEST_P(Background, APinnedJobGetsASeatFromWorkersThatHaveOtherBackgroundWork) {
  for (int round = 0; round < 10; ++round) {
    std::atomic<bool> done{false};
    Counter counter;
    for (unsigned job = 0; job < workers(); ++job) {
      scheduler().spawn(counter, background, [&] {
        while (!done) {
          yield();
        }
      });
    }
    scheduler().spawn(counter, background, [&] {
      const PinScope pin;
      for (int nap = 0; nap < 10; ++nap) {
        sleep_for(100us);
      }
      done = true;
    });
    EXPECT_EQ(counter.wait(1h), WaitStatus::ready);
  }
}

TEST_P(Background, APollDoesNotMakeAJobUrgent) {
  Async<void> polled;
  const Hogs hogs{scheduler()};
  polled = scheduler().start(background, [] {});
  EXPECT_EQ(polled.wait(20ms), WaitStatus::timed_out);
}

}  // namespace
}  // namespace weft::test
