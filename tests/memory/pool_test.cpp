// The page pool: tags, budget, overflow and cap.
#include <functional>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <weft/memory.hpp>

#include "memory/page_table.hpp"

namespace weft::test {
namespace {

Result<std::span<std::byte>> take_pages(CpuPages& pool, MemoryTag tag, std::size_t pages) {
  return PageCursor{pool, tag}.allocate(pages * page_size);
}

TEST(PagePool, TakesNothingUntilAskedAndRoundsItsLimitsDown) {
  const CpuPages pool{{.budget = 9 * page_size, .hard_cap = 5 * page_size - 1}};
  EXPECT_EQ(pool.usage().reserved, 0U);
  EXPECT_EQ(pool.limits().budget, 4 * page_size);
  EXPECT_EQ(pool.limits().hard_cap, 4 * page_size);
}

TEST(PagePool, ReportsUseByTagAndKnowsATagByItsText) {
  CpuPages pool;
  const std::string copy = "frame";
  ASSERT_TRUE(take_pages(pool, {"level"}, 3));
  ASSERT_TRUE(take_pages(pool, {"frame", 10}, 1));
  ASSERT_TRUE(take_pages(pool, {"frame", 9}, 1));
  ASSERT_TRUE(take_pages(pool, {copy, 10}, 1));
  std::vector<TagUsage> tags;
  const auto report = [&] {
    pool.usage_by_tag(tags);
    std::string text;
    for (const auto& [tag, used] : tags) {
      text +=
          std::string{tag.name} + std::to_string(tag.number) + "=" + std::to_string(used / page_size) + " ";
    }
    return text;
  };
  EXPECT_EQ(report(), "frame9=1 frame10=2 level0=3 ");
  pool.release({copy, 10});
  pool.release({"unknown"});
  EXPECT_EQ(report(), "frame9=1 level0=3 ");
  EXPECT_EQ(pool.usage().used, 4 * page_size);
}

TEST(PagePool, KeepsItsBudgetAndGivesTheOverflowBack) {
  CpuPages pool{{.budget = 2 * page_size}};
  const std::byte* first = take_pages(pool, {"frame", 0}, 1)->data();
  ASSERT_TRUE(take_pages(pool, {"frame", 1}, 1));
  EXPECT_EQ(pool.usage().overflow, 0U);
  ASSERT_TRUE(take_pages(pool, {"frame", 2}, 1));
  EXPECT_EQ(pool.usage().overflow, page_size);

  pool.release({"frame", 0});
  EXPECT_EQ(take_pages(pool, {"frame", 3}, 1)->data(), first);
  for (std::uint64_t frame = 1; frame <= 3; ++frame) {
    pool.release({"frame", frame});
  }
  EXPECT_EQ(pool.usage().used, 0U);
  EXPECT_EQ(pool.usage().overflow, 0U);
  EXPECT_EQ(pool.usage().reserved, 2 * page_size);
}

TEST(PagePool, PastTheCapNamesTagAndSizesAndChangesNothing) {
  CpuPages pool{{.budget = 2 * page_size, .hard_cap = 4 * page_size}};
  ASSERT_TRUE(take_pages(pool, {"level"}, 2));
  ASSERT_TRUE(take_pages(pool, {"frame", 12}, 1));
  const Result<std::span<std::byte>> refused = take_pages(pool, {"frame", 12}, 2);
  ASSERT_FALSE(refused);
  EXPECT_EQ(
      refused.error().message,
      "tag \"frame\" 12 cannot have 4194304 bytes, aligned to 64, of the CPU pages: that would pass the "
      "hard cap of 8 MiB (it owns 2 MiB, all tags own 6 MiB, the pool holds 6 MiB)");
  EXPECT_EQ(pool.usage().reserved, 3 * page_size);
  pool.release({"level"});
  EXPECT_TRUE(take_pages(pool, {"frame", 12}, 2));
}

TEST(PagePool, TradesEmptyBlocksForOneAsLargeAsTheCap) {
  CpuPages pool{{.budget = 40 * page_size, .hard_cap = 40 * page_size}};
  for (int page = 0; page < 40; ++page) {
    ASSERT_TRUE(take_pages(pool, {"small"}, 1));
  }
  EXPECT_FALSE(take_pages(pool, {"small"}, 1));
  pool.release({"small"});
  EXPECT_TRUE(take_pages(pool, {"large"}, 40));
}

/// Stands for the system, with blocks that are only counted.
struct CountingSource final : detail::PageSource {
  struct Block final : detail::PageBlock {
    Block(std::size_t& total, std::size_t bytes) : held{total}, size{bytes} { held += size; }
    ~Block() override { held -= size; }

    std::size_t& held;
    std::size_t size;
  };

  const char* name() const noexcept override { return "the test pages"; }

  Result<std::unique_ptr<detail::PageBlock>> make_block(std::size_t size, std::uint32_t /*type*/) override {
    if (meanwhile) {
      std::exchange(meanwhile, nullptr)();
    }
    if (held + size > capacity) {
      return Error{"the heap is full"};
    }
    ++blocks_made;
    return std::make_unique<Block>(held, size);
  }

  std::function<void()> meanwhile;
  std::size_t capacity = SIZE_MAX;
  std::size_t held = 0;
  int blocks_made = 0;
};

struct CountedPool {
  explicit CountedPool(const PageLimits& limits) : table{limits, std::make_unique<CountingSource>()} {}

  Result<detail::Slice> take(std::uint64_t tag, std::size_t pages, std::uint32_t type = 0) {
    return table.take({"tag", tag}, {.size = pages * page_size, .alignment = 1, .type = type});
  }

  void release(std::uint64_t tag) { table.release({"tag", tag}); }

  detail::PageTable table;
  CountingSource& source = static_cast<CountingSource&>(table.source());
};

TEST(PagePool, AsksTheSystemSeldomAndInSteadyFramesNever) {
  CountedPool pool{{.budget = 64 * page_size}};
  for (std::uint64_t frame = 0; frame < 200; ++frame) {
    pool.release(frame - 3);
    for (int page = 0; page < 20; ++page) {
      ASSERT_TRUE(pool.take(frame, 1));
    }
  }
  EXPECT_EQ(pool.source.blocks_made, 4);
}

TEST(PagePool, AsksForLessWhenTheSystemRefusesAndThenPassesOnWhy) {
  CountedPool pool{{}};
  pool.source.capacity = 3 * page_size;
  ASSERT_TRUE(pool.take(0, 2));
  const Result<detail::Slice> refused = pool.take(1, 2);
  ASSERT_FALSE(refused);
  EXPECT_NE(refused.error().message.find("of the test pages: the heap is full"), std::string::npos);
  pool.release(0);
  EXPECT_TRUE(pool.take(1, 3));
}

TEST(PagePool, DropsAnOverflowBlockThatAReleaseHasMadeNeedless) {
  CountedPool pool{{.budget = page_size}};
  ASSERT_TRUE(pool.take(0, 1));
  pool.source.meanwhile = [&] { pool.release(0); };
  ASSERT_TRUE(pool.take(1, 1));
  EXPECT_EQ(pool.table.usage().overflow, 0U);
  EXPECT_EQ(pool.source.held, page_size);
}

TEST(PagePool, KeepsItsBooksThroughRandomUse) {
  const unsigned seed = std::random_device{}();
  SCOPED_TRACE("seed " + std::to_string(seed));
  std::minstd_rand random{seed};
  const PageLimits limits{.budget = random() % 40 * page_size, .hard_cap = 64 * page_size};
  CountedPool pool{limits};
  std::map<std::pair<const detail::PageBlock*, std::size_t>, std::uint64_t> page_owners;
  for (int step = 0; step < 3000; ++step) {
    const std::uint64_t tag = random() % 6;
    const auto release = [&](std::uint64_t released) {
      pool.release(released);
      std::erase_if(page_owners, [&](const auto& entry) { return entry.second == released; });
    };
    pool.source.meanwhile = [&] { release(6 + tag); };
    const std::uint64_t taker = random() % 2 * 6 + random() % 6;
    if (random() % 2 == 0 || taker == 6 + tag) {
      release(taker);
    } else if (const auto slice =
                   pool.take(taker, 1 + random() % 3 * (random() % 10), random() % 2 == 0 ? 1 : 0)) {
      for (std::size_t offset = slice->begin; offset < slice->end; offset += page_size) {
        ASSERT_TRUE(page_owners.emplace(std::pair{slice->block, offset}, taker).second);
      }
    }
    const PoolUsage usage = pool.table.usage();
    ASSERT_EQ(usage.used, page_owners.size() * page_size);
    ASSERT_EQ(usage.reserved, pool.source.held);
    ASSERT_LE(usage.reserved, limits.hard_cap);
    ASSERT_LE(usage.reserved - usage.overflow, limits.budget);
  }
  for (std::uint64_t tag = 0; tag < 12; ++tag) {
    pool.release(tag);
  }
  EXPECT_LE(pool.source.held, limits.budget);
}

}  // namespace
}  // namespace weft::test
