// when_all, when_any, jobs that start after others, and stop requests.
#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "jobs/fixture.hpp"
#include "jobs/runtime.hpp"

namespace weft::test {
namespace {

std::size_t records_in_pool() {
  std::size_t count = 0;
  detail::JobRuntime::instance().jobs.for_each([&](const detail::Job&) { ++count; });
  return count;
}

WEFT_SUITE(Composition);

TEST_P(Composition, WhenAllLeavesTheResultsWithTheirHandles) {
  in_job([] {
    Async<int> number = start([] { return 1; });
    Async<std::string> text = start([] { return std::string{"two"}; });
    const Async<void> third = start(yield);
    when_all(number, text, third.id());
    EXPECT_TRUE(number.ready() && text.ready() && third.ready());
    EXPECT_EQ(std::to_string(number.await()) + text.await(), "1two");

    std::vector<Async<void>> many(50);
    std::ranges::generate(many, [] { return start(yield); });
    when_all(many);
    EXPECT_TRUE(std::ranges::all_of(many, std::mem_fn(&Async<void>::ready)));
  });
}

TEST_P(Composition, WhenAnyNamesTheOneThatEndedWhileTheOthersRunOn) {
  const auto race = [&](std::size_t count, std::size_t winner) {
    Event gate;
    std::vector<Async<void>> jobs(count);
    for (std::size_t i = 0; i < count; ++i) {
      jobs[i] = scheduler().start([&, i] { i == winner ? yield() : gate.wait(); });
    }
    EXPECT_EQ(when_any(jobs), winner);
    EXPECT_EQ(when_any(jobs[(winner + 1) % count], jobs[winner].id()), 1U);
    gate.set();
  };
  for (std::size_t round = 0; round < 100; ++round) {
    race(2 + round % 12, round % 2);
    in_job([&] { race(2 + round % 12, 1 + round % 12); });
  }
}

TEST_P(Composition, WhenAnySurvivesAllEndingAtOnce) {
  in_job([] {
    for (int round = 0; round < scaled(10'000); ++round) {
      const std::array<Async<void>, 3> jobs{start([] {}), start([] {}), start([] {})};
      ASSERT_TRUE(jobs.at(when_any(jobs[0], jobs[1], jobs[2])).ready());
    }
  });
}

TEST_P(Composition, AJobStartsOnlyAfterAllThatItNames) {
  Event first_gate;
  Event second_gate;
  int sum = 0;
  int other = 0;
  const Async<void> first = scheduler().start([&] {
    first_gate.wait();
    sum = 1;
  });
  const Async<void> second = scheduler().start([&] {
    second_gate.wait();
    other = 2;
  });
  Async<int> last = scheduler().start({.after = std::array{first.id(), WorkId{}, second.id()}},
                                      [&] { return sum + other; });
  second_gate.set();
  EXPECT_EQ(last.wait(2ms), WaitStatus::timed_out);
  first_gate.set();
  EXPECT_EQ(last.await(), 3);
  EXPECT_EQ(scheduler().run({.after = std::array{first.id()}}, [] { return 4; }), 4);
}

TEST_P(Composition, AChainOfJobsNeedsNoLockAndNoStacks) {
  in_job([] {
    // A gigabyte each is more address space than there is, so this fails if the waiting jobs hold stacks.
    const int count = scaled(200'000);
    Event gate;
    int value = 0;
    std::vector<Async<void>> chain;
    chain.push_back(start([&] { gate.wait(); }));
    for (int i = 0; i < count; ++i) {
      chain.push_back(start(
          {.stack_size = WEFT_ASAN || WEFT_TSAN ? 0 : max_stack_size, .after = std::array{chain.back().id()}},
          [&value, i] { value += value == i ? 1 : 0; }));
    }
    yield();
    gate.set();
    chain.back().await();
    EXPECT_EQ(value, count);
  });
}

WEFT_SUITE(Stopping);

TEST_P(Stopping, ReachesAJobAndItsDescendantsButNotItsParentOrSiblings) {
  in_job([] {
    Event gate;
    Async<bool> sibling = start([&] {
      gate.wait();
      return this_job::stop_requested();
    });
    Semaphore asleep;
    const auto leaf = [&] {
      const std::stop_token token = this_job::stop_token();
      asleep.release();
      EXPECT_EQ(sleep_until(token), WaitStatus::stopped);
    };
    Async<bool> target = start([&] {
      Counter counter;
      spawn(counter, [&] { start(leaf).await(); });
      start(leaf).await();
      return start(this_job::stop_requested).await();
    });
    asleep.acquire();
    asleep.acquire();
    target.request_stop();
    EXPECT_TRUE(target.await());
    gate.set();
    EXPECT_FALSE(sibling.await());
    EXPECT_FALSE(this_job::stop_requested());
  });
}

TEST_P(Stopping, BeforeAJobStartsIsSeenWhenItDoesAndNotByTheNextOnItsRecord) {
  in_job([] {
    Event gate;
    const Async<void> first = start([&] { gate.wait(); });
    Async<bool> job = start({.after = std::array{first.id()}}, this_job::stop_requested);
    job.request_stop();
    gate.set();
    EXPECT_TRUE(job.await());
    EXPECT_FALSE(start(this_job::stop_requested).await());
  });
}

TEST_P(Stopping, ReachesJobsThatOutliveTheJobsBetween) {
  for (const bool ask_early : {false, true}) {
    Event orphaned;
    Event stopped;
    const Async<void> root = scheduler().start([&] {
      const auto orphan = [&] {
        ask_early ? void() : stopped.wait();
        sleep_until_stopped();
      };
      Counter counter;
      const Async<void> grandchild = start([&] {
                                       spawn(counter, orphan);
                                       return start([&] { return start(orphan); }).await();
                                     }).await();
      orphaned.set();
    });
    orphaned.wait();
    root.request_stop();
    stopped.set();
  }
}

TEST_P(Stopping, StaysWithAnOrphanWhoseStoppedAncestorIsGone) {
  in_job([] {
    Event gate;
    Event stopped;
    Async<Async<Async<bool>>> top = start([&] {
      return start([&] {
        stopped.wait();
        return start([&] {
          gate.wait();
          return this_job::stop_requested();
        });
      });
    });
    top.request_stop();
    Async<Async<bool>> middle = top.await();
    stopped.set();
    Async<bool> bottom = middle.await();
    gate.set();
    EXPECT_TRUE(bottom.await());
  });
}

void relay(int left, const std::shared_ptr<Event>& done) {
  EXPECT_FALSE(this_job::stop_requested());
  left == 0 ? done->set() : start(relay, left - 1, done).forget();
}

TEST_P(Stopping, JobsThatEachStartTheNextDoNotKeepTheirForebears) {
  const std::size_t before = records_in_pool();
  const auto done = std::make_shared<Event>();
  const int length = static_cast<int>(before) + 20'000;
  scheduler().start(relay, length, done).forget();
  done->wait();
  EXPECT_LT(records_in_pool(), before + 5000);
}

}  // namespace
}  // namespace weft::test
