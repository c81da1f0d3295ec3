// Random graphs of everything at once. Set WEFT_SEED to run other graphs, or to repeat one.
#include <array>
#include <cstdlib>
#include <mutex>
#include <random>
#include <vector>

#include "jobs/fixture.hpp"

namespace weft::test {
namespace {

/// Job `i` owns a range of numbers that begins with `i`, and deals the rest out to its sub-jobs. What each
/// job does follows from the seed and its number, so every number must be run once however the jobs
/// interleave.
class RandomGraph {
 public:
  RandomGraph(unsigned seed, std::size_t size) : seed_{seed}, runs_(size) {}

  void run_and_check(Scheduler& scheduler) {
    scheduler.run([this] { run(0, runs_.size()); });
    detached_.wait();
    EXPECT_EQ(runs_, std::vector(runs_.size(), 1));
    EXPECT_EQ(guarded_[0] + guarded_[1], locked_);
  }

 private:
  using Random = std::minstd_rand;

  void run(std::size_t first, std::size_t end) {
    ++runs_[first];
    Random random{
        static_cast<unsigned>(std::hash<std::string>{}(std::to_string(seed_) + '/' + std::to_string(first)))};
    std::vector<Async<void>> children;
    std::vector<WorkId> ids;
    Counter counter;
    for (std::size_t next = first + 1; next < end;) {
      const std::size_t last = next + 1 + random() % (end - next);
      const auto child = [this, from = std::exchange(next, last), last] { run(from, last); };
      JobOptions options;
      options.priority =
          random() % 4 == 0 ? std::optional{static_cast<Priority>(random() % 3)} : std::nullopt;
      options.stack_size = random() % 16 == 0 ? 256 << 10 : 0;
      options.after = random() % 4 == 0 ? std::span{ids} : std::span<WorkId>{};
      if (const auto kind = random() % 8; kind < 5) {
        ids.push_back(children.emplace_back(start(options, child)).id());
      } else {
        spawn(kind == 5 ? detached_ : counter, options, child);
      }
      dawdle(random);
    }
    dawdle(random);
    join(random, children, counter);
  }

  void dawdle(Random& random) {
    const std::chrono::microseconds moment{random() % 60};
    switch (random() % 12) {
      case 0:
        yield();
        return;
      case 1:
        sleep_until({moment, this_job::stop_token()});
        return;
      case 2:
      case 3:
        hold_mutex(random, moment);
        return;
      case 4: {
        const PinScope pin;
        const std::optional<std::size_t> own = this_job::worker_index();
        hold_mutex(random, moment);
        EXPECT_EQ(this_job::worker_index(), own);
        return;
      }
      case 5:
        if (permits_.acquire({moment, this_job::stop_token()}) == WaitStatus::ready) {
          yield();
          permits_.release();
        }
        return;
      case 6:
        parallel_for(4, [](std::size_t, std::size_t) { yield(); });
        return;
      default:
        return;
    }
  }

  void hold_mutex(Random& random, std::chrono::microseconds moment) {
    const std::size_t which = random() % 2;
    const auto way = random() % 16;
    if (mutexes_.at(which).lock({moment, this_job::stop_token()}) != WaitStatus::ready) {
      mutexes_.at(which).lock();
    }
    const std::scoped_lock lock{std::adopt_lock, mutexes_.at(which)};
    const int before = guarded_.at(which);
    if (way < 4) {
      yield();
    } else if (way == 4) {
      run_blocking([] {});
    }
    guarded_.at(which) = before + 1;
    ++locked_;
  }

  static void join(Random& random, std::vector<Async<void>>& children, Counter& counter) {
    for (Async<void>& child : children) {
      const std::chrono::microseconds moment{random() % 60};
      switch (random() % 6) {
        case 0:
          child.request_stop();
          break;
        case 1:
          static_cast<void>(child.wait({moment, this_job::stop_token()}));
          break;
        case 2:
          EXPECT_TRUE(children[when_any(children)].ready());
          break;
        case 3:
          static_cast<void>(counter.wait(moment));
          break;
        case 4:
          child.await();
          break;
        default:
          break;
      }
    }
  }

  unsigned seed_;
  std::vector<int> runs_;
  std::array<Mutex, 2> mutexes_;
  std::array<int, 2> guarded_{};
  std::atomic<int> locked_{0};
  Semaphore permits_{2};
  Counter detached_;
};

WEFT_SUITE(RandomGraphs);

TEST_P(RandomGraphs, RunEveryJobExactlyOnce) {
  const char* chosen = std::getenv("WEFT_SEED");
  const auto first_seed = chosen != nullptr ? static_cast<unsigned>(std::strtoul(chosen, nullptr, 10)) : 1U;
  std::printf("random graphs from WEFT_SEED=%u on %u workers\n", first_seed, workers());
  for (unsigned seed = first_seed; seed < first_seed + 40; ++seed) {
    SCOPED_TRACE("WEFT_SEED=" + std::to_string(seed));
    RandomGraph{seed, scaled(4000)}.run_and_check(scheduler());
  }
}

}  // namespace
}  // namespace weft::test
