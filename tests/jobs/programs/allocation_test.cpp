// A program of its own, because it replaces operator new.
#include <array>

#include "allocations.hpp"
#include "jobs/fixture.hpp"

namespace weft::test {
namespace {

void frame() {
  const std::array<char, 56> capture{};
  Event gate;
  Counter counter;
  for (int job = 0; job < 300; ++job) {
    spawn(counter, {.priority = static_cast<Priority>(job % 3)}, [capture, &gate] {
      start([capture] { return capture; }).await();
      EXPECT_TRUE(gate.wait_for(1h));
    });
  }
  parallel_for(100'000, [](std::size_t, std::size_t) { yield(); });
  start([](int) {}, 1).forget();
  sleep_for(1ms);
  gate.set();
  counter.wait();
}

WEFT_SUITE(SteadyState);

TEST_P(SteadyState, AllocatesNothingForJobsWithSmallCaptures) {
  // Pools grow until each worker has met its largest share, which takes a number of frames that varies.
  int quiet_frames = 0;
  for (int frames = 0; frames < 2000 && quiet_frames < 50; ++frames) {
    const int before = allocations;
    scheduler().run(frame);
    quiet_frames = allocations == before ? quiet_frames + 1 : 0;
  }
  EXPECT_EQ(quiet_frames, 50);

  const int before = allocations;
  scheduler().run([large = std::array<char, 65>{}] { return large[0]; });
  EXPECT_GT(allocations, before);
}

}  // namespace
}  // namespace weft::test
