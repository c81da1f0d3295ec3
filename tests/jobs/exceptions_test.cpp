#include <memory>
#include <stdexcept>

#include "jobs/fixture.hpp"

#if WEFT_EXCEPTIONS

namespace weft::test {
namespace {

void throw_error() { throw std::runtime_error{"out of cheese"}; }

std::string message_thrown_by(FunctionRef<void()> call) {
  try {
    call();
  } catch (const std::exception& exception) {
    return exception.what();
  }
  return "nothing";
}

WEFT_SUITE(Exceptions);

TEST_P(Exceptions, ReachAwaitThroughEveryLevelAndFreeTheCaptures) {
  const auto capture = std::make_shared<int>();
  Async<std::string> job = scheduler().start([capture] {
    await_without_inlining<void>(start([] { start(throw_error).await(); }));
    return std::string{};
  });
  wait(job.id());
  EXPECT_EQ(capture.use_count(), 1);
  EXPECT_EQ(message_thrown_by([&] { job.await(); }), "out of cheese");
  EXPECT_FALSE(job);
}

TEST_P(Exceptions, TheFirstOfACounterReachesWaitOnceAllItsJobsHaveRun) {
  in_job([] {
    Counter counter;
    std::atomic<int> runs{0};
    for (int i = 0; i < 100; ++i) {
      spawn(counter, [&] {
        ++runs;
        throw_error();
      });
    }
    EXPECT_THROW(counter.wait(), std::runtime_error);
    EXPECT_EQ(runs, 100);
    spawn(counter, [] {});
    EXPECT_NO_THROW(counter.wait());
    spawn(counter, throw_error);
    EXPECT_THROW(static_cast<void>(counter.wait(1h)), std::runtime_error);
  });
}

TEST_P(Exceptions, ComeBackFromLoopsAndFromOtherThreads) {
  const Async<void> job = scheduler().start([] {
    EXPECT_THROW(parallel_for(10'000, [](std::size_t, std::size_t) { throw_error(); }), std::runtime_error);
    EXPECT_THROW(
        parallel_for(10'000, [](std::size_t, std::size_t end) { end == 10'000 ? throw_error() : void(); }),
        std::runtime_error);
    EXPECT_THROW(run_blocking(throw_error), std::runtime_error);
    EXPECT_THROW(run_on_main(throw_error), std::runtime_error);
  });
  scheduler().run_main_calls_until(job.id());
}

TEST_P(Exceptions, FromCopyingACaptureStartNothing) {
  struct Fragile {
    Fragile() = default;
    Fragile(const Fragile&) { throw_error(); }
    void operator()() const { ADD_FAILURE(); }
  };
  const Fragile fragile;
  Counter counter;
  EXPECT_THROW(scheduler().spawn(counter, fragile), std::runtime_error);
  EXPECT_TRUE(counter.ready());
}

TEST_P(Exceptions, OfAWaiterAreHiddenFromTheJobThatItRunsInline) {
  in_job([] {
    const auto expect_none = [] {
      EXPECT_EQ(std::current_exception(), nullptr);
      EXPECT_EQ(std::uncaught_exceptions(), 0);
    };
    try {
      const Async<void> awaited_while_unwinding = start(expect_none);
      throw_error();
    } catch (...) {
      start(expect_none).await();
      EXPECT_EQ(message_thrown_by([] { throw; }), "out of cheese");
    }
  });
}

WEFT_SUITE_ON(MovedException, 2U, 8U);

TEST_P(MovedException, StaysWithItsJobInACatchAndWhileUnwinding) {
  struct MovesWhenDestroyed {
    ~MovesWhenDestroyed() {
      change_worker();
      EXPECT_EQ(std::uncaught_exceptions(), 1);
    }
  };
  for (int round = 0; round < 20; ++round) {
    in_job([] {
      EXPECT_EQ(std::uncaught_exceptions(), 0);
      try {
        const MovesWhenDestroyed moves;
        throw_error();
      } catch (...) {
        change_worker();
        start(change_worker).await();
        EXPECT_EQ(message_thrown_by([] { throw; }), "out of cheese");
      }
      EXPECT_EQ(std::current_exception(), nullptr);
    });
  }
}

TEST(UncollectedExceptions, GoToTheHookEvenAfterTheScheduler) {
  Mutex mutex;
  std::string seen;
  const auto hook = [&](const std::exception_ptr& exception, std::string_view name) {
    const std::scoped_lock lock{mutex};
    EXPECT_EQ(message_thrown_by([&] { std::rethrow_exception(exception); }), "out of cheese");
    seen += name;
  };
  Async<void> outliving;
  {
    Scheduler scheduler{{.workers = 2, .on_uncollected_exception = hook}};
    static_cast<void>(scheduler.start({.name = "dropped "}, throw_error));
    {
      Counter counter;
      scheduler.spawn(counter, {.name = "counted "}, throw_error);
    }
    scheduler.start({.name = "forgotten "}, throw_error).forget();
    outliving = scheduler.start({.name = "outliving"}, throw_error);
  }
  outliving = {};
  EXPECT_EQ(seen, "dropped counted forgotten outliving");
}

TEST(UncollectedExceptionsDeathTest, AbortWithTheirMessageByDefault) {
  EXPECT_DEATH(on_one_worker([] { start({.name = "mouse"}, throw_error).forget(); }),
               "weft: .*nobody collected that of \"mouse\": out of cheese");
}

}  // namespace
}  // namespace weft::test

#endif
