#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/fiber.hpp>

#include "fiber/stack_pool.hpp"
#include "fiber/use_stack.hpp"

namespace {

using weft::detail::Context;
using weft::detail::StackPool;
using weft::test::use_stack;

void on_fiber(weft::FiberOptions options, weft::FunctionRef<void()> work) {
  static_cast<void>(weft::Fiber{
      options, [&](weft::Fiber caller) {
        work();
        return caller;
      }}.resume());
}

bool is_mapped(void* page) { return msync(page, 1, MS_ASYNC) == 0; }

TEST(Stack, HasAllOfTheSizeThatWasAskedFor) {
  int reached = 0;
  on_fiber({}, [&] { use_stack(weft::default_stack_size, [&] { ++reached; }); });
  on_fiber({.stack_size = 5 << 20}, [&] { use_stack(5 << 20, [&] { ++reached; }); });
  EXPECT_EQ(reached, 2);
}

TEST(Stack, IsNotExecutable) {
  std::ifstream maps{"/proc/self/maps"};
  for (std::string line; std::getline(maps, line);) {
    EXPECT_EQ(line.find(" rwx"), std::string::npos) << line;
  }
}

TEST(StackPool, ReusesAStackAndUnmapsItOnceItHasBeenIdleLong) {
  StackPool pool;
  Context& stack = pool.take(weft::default_stack_size);
  std::byte* memory = stack.low;
  EXPECT_EQ(StackPool::high_water(stack), 0U);
  pool.give(stack);
  EXPECT_EQ(&pool.take(weft::default_stack_size), &stack);
  pool.give(stack);

  const weft::detail::TimePoint due = pool.trim_due();
  EXPECT_FALSE(pool.trim_if_due(due - std::chrono::seconds{1}, 8));
  EXPECT_TRUE(is_mapped(memory));
  EXPECT_TRUE(pool.trim_if_due(due + std::chrono::hours{1}, 8));
  EXPECT_FALSE(is_mapped(memory));
  EXPECT_EQ(pool.trim_due(), weft::detail::never);
}

TEST(StackDeathTest, AnOverflowSaysSo) {
  EXPECT_DEATH(on_fiber({.stack_size = 1}, [] { use_stack(1 << 20); }), "weft: stack overflow in a fiber");
}

TEST(StackDeathTest, OtherFaultsReachTheHandlerThatWasThere) {
  const auto fault = [] {
    std::signal(SIGSEGV, [](int) { _exit(42); });
    void* page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    on_fiber({}, [&] { *static_cast<volatile char*>(page) = 1; });
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(42), "");
}

TEST(StackDeathTest, ARefusalNamesTheLimitAndHowToRaiseIt) {
  if (WEFT_ASAN || WEFT_TSAN) {
    GTEST_SKIP() << "a sanitizer cannot run once the process is out of mappings";
  }
  const auto take_stacks = [] {
    for (StackPool pool;;) {
      pool.take(weft::default_stack_size);
    }
  };
  const auto with_little_address_space = [&] {
    const rlimit limit{.rlim_cur = 1U << 30U, .rlim_max = 1U << 30U};
    setrlimit(RLIMIT_AS, &limit);
    take_stacks();
  };
  EXPECT_DEATH(with_little_address_space(), "refused another fiber stack.*RLIMIT_AS.*ulimit -v");

  long max_mappings = 0;
  std::ifstream{"/proc/sys/vm/max_map_count"} >> max_mappings;
  if (max_mappings > 2'000'000) {
    GTEST_SKIP() << "vm.max_map_count is too high to use up";
  }
  const auto with_no_mappings_left = [&] {
    // Neighbours with different protections cannot merge.
    StackPool pool;
    for (int count = 0; mmap(nullptr, 1, count % 2, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;) {
      ++count;
    }
    pool.take(weft::default_stack_size);
  };
  EXPECT_DEATH(with_no_mappings_left(), "refused another fiber stack.*sysctl -w vm.max_map_count");
}

}  // namespace
