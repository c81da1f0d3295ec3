#include <array>
#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include <weft/jobs.hpp>

namespace weft::test {
namespace {

TEST(Seam, TasksRunSideBySideHoweverCheapTheyWereBefore) {
  Scheduler scheduler{{.workers = 2}};
  scheduler.run([&] {
    std::array<int, 2> runs{};
    for (int round = 1; round <= 100; ++round) {
      std::atomic<int> arrived{0};
      scheduler.parallel_tasks(runs.size(), [&](std::size_t index) {
        ++runs[index];
        ++arrived;
        while (round == 100 && arrived != 2) {
          std::this_thread::yield();
        }
      });
    }
    EXPECT_EQ(runs, (std::array{100, 100}));
  });
}

}  // namespace
}  // namespace weft::test
