#include <weft/base.hpp>

#include <mutex>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace {

TEST(SpinLock, ExcludesOtherThreads) {
  weft::SpinLock lock;
  int total = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      for (int i = 0; i < 50'000; ++i) {
        const std::scoped_lock guard{lock};
        ++total;
      }
    }};
  }
  threads.clear();
  EXPECT_EQ(total, 200'000);
}

TEST(SpinLock, CountsAsHeldOnlyWhenItWasTaken) {
  weft::SpinLock lock;
  ASSERT_TRUE(lock.try_lock());
  EXPECT_FALSE(lock.try_lock());
  EXPECT_EQ(weft::detail::this_thread().spin_locks_held, 1U);
  lock.unlock();
  EXPECT_EQ(weft::detail::this_thread().spin_locks_held, 0U);
}

}  // namespace
