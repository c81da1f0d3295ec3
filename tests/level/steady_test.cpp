// It replaces operator new for the whole program, to count.
#include <atomic>
#include <cstdlib>
#include <new>

#include "level/support.hpp"

namespace {

std::atomic<std::size_t> bytes_allocated{0};

}  // namespace

// The other forms of new and delete go through these.
WEFT_NOINLINE void* operator new(std::size_t size) {
  bytes_allocated += size;
  return std::malloc(size);
}
WEFT_NOINLINE void* operator new(std::size_t size, std::align_val_t alignment) {
  bytes_allocated += size;
  return std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}
WEFT_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
WEFT_NOINLINE void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace weft::test {
namespace {

std::size_t bytes_allocated_by(auto work) {
  const std::size_t before = bytes_allocated;
  work();
  return bytes_allocated - before;
}

TEST(SteadyLevel, ACheckpointReusesItsBuffers) {
  Stage stage;
  for (int i = 0; i < 500; ++i) {
    stage.thing_at(1, stage.thing_at(2));
  }
  stage.graph().update();
  LevelCheckpoint checkpoint;
  const auto take = [&] { EXPECT_TRUE(checkpoint.take(stage)); };
  const auto restore = [&] { EXPECT_TRUE(checkpoint.restore(stage)); };
  EXPECT_GT(bytes_allocated_by(take), 0U);
  restore();
  EXPECT_EQ(bytes_allocated_by(restore), 0U);

  stage.knight_at(3);
  take();
  EXPECT_EQ(bytes_allocated_by(take), 0U);
}

TEST(SteadyLevel, WhatAMergeAllocatesDoesNotFollowTheLiveLevel) {
  const auto cost_of_merging_into = [](int knights) {
    Stage live;
    for (int i = 0; i < knights; ++i) {
      live.knight_at(1);
    }
    // The cheapest of several, since any one of them may make a table grow.
    std::size_t least = SIZE_MAX;
    for (int round = 0; round < 8; ++round) {
      Stage part;
      part.thing_at(1, part.knight_at(2));
      least = std::min(least, bytes_allocated_by([&] { EXPECT_TRUE(merge(live, part)); }));
    }
    return least;
  };
  const std::size_t small = cost_of_merging_into(10);
  EXPECT_EQ(cost_of_merging_into(2000), small);
}

}  // namespace
}  // namespace weft::test
