// PageCursor and PageResource: what a user of one tag sees.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include <weft/memory.hpp>

namespace weft::test {
namespace {

constexpr MemoryTag level{"level", 7};

bool is_aligned(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

bool overlap(std::vector<std::span<std::byte>> spans) {
  std::ranges::sort(spans, {}, &std::span<std::byte>::data);
  return std::ranges::adjacent_find(spans, [](auto a, auto b) { return a.data() + a.size() > b.data(); }) !=
         spans.end();
}

TEST(PageCursor, GivesAnySizeAtAnyAlignment) {
  CpuPages pages;
  PageCursor cursor{pages, level};
  std::vector<std::span<std::byte>> taken;
  for (const std::size_t size :
       std::array<std::size_t, 7>{1, 24, 4097, 65'537, page_size - 1, page_size, 2 * page_size + 1}) {
    for (std::size_t alignment = 1; alignment <= 4 * page_size; alignment *= 2) {
      const Result<std::span<std::byte>> bytes = cursor.allocate(size, alignment);
      ASSERT_TRUE(bytes) << bytes.error().message;
      ASSERT_EQ(bytes->size(), size);
      ASSERT_TRUE(is_aligned(bytes->data(), alignment)) << size << " at " << alignment;
      taken.push_back(*bytes);
    }
  }
  EXPECT_FALSE(overlap(taken));
  taken.back().front() = taken.back().back() = std::byte{1};
  EXPECT_TRUE(cursor.allocate(0)->empty());
  EXPECT_TRUE(PageCursor(pages, level).allocate(0, 1)->empty());
}

TEST(PageCursor, MakesObjectsArraysAndCopies) {
  struct alignas(128) Wide {
    int first;
    int second = 5;
  };
  CpuPages pages;
  PageCursor cursor{pages, level};
  const Wide* one = *cursor.create<Wide>(1, 2);
  const std::span<Wide> many = *cursor.create_array<Wide>(100);
  std::vector<int> numbers(1000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::span<int> copy = *cursor.copy(numbers);

  EXPECT_TRUE(is_aligned(one, 128) && is_aligned(many.data(), 128));
  EXPECT_EQ(one->first + one->second, 3);
  EXPECT_EQ(many.size(), 100U);
  EXPECT_EQ(many.back().second, 5);
  EXPECT_NE(copy.data(), numbers.data());
  EXPECT_EQ(std::vector(copy.begin(), copy.end()), numbers);
  EXPECT_TRUE(cursor.copy(std::vector<int>{})->empty());
}

TEST(PageCursor, RefusesSizesThatWouldWrapAround) {
  CpuPages pages{{.hard_cap = SIZE_MAX}};
  PageCursor cursor{pages, level};
  ASSERT_TRUE(cursor.allocate(8));
  EXPECT_FALSE(cursor.allocate(SIZE_MAX));
  EXPECT_FALSE(cursor.allocate(SIZE_MAX - page_size));
  EXPECT_FALSE(cursor.allocate(1, SIZE_MAX / 2 + 1));
  EXPECT_FALSE(cursor.create_array<double>(SIZE_MAX / 8 + 2));
  EXPECT_EQ(pages.usage().used, page_size);
}

TEST(PageCursor, ManyShortOnesShareAPageButNoCacheLine) {
  CpuPages pages;
  for (int job = 0; job < 500; ++job) {
    ASSERT_TRUE(is_aligned(PageCursor(pages, level).allocate(40, 8)->data(), 64));
  }
  EXPECT_EQ(pages.usage().used, page_size);
}

TEST(PageCursor, ThatOutlivesAReleaseLeavesItsOldPageToTheNextTag) {
  CpuPages pages;
  PageCursor old{pages, level};
  const std::span<std::byte> first = *old.allocate(16);
  pages.release(level);
  const std::span<std::byte> page = *PageCursor{pages, {"next"}}.allocate(page_size);
  ASSERT_EQ(page.data(), first.data());
  EXPECT_FALSE(overlap({page, *old.allocate(16)}));
}

TEST(PageCursor, OnManyThreadsNeverSharesBytesWhileOtherTagsComeAndGo) {
  const unsigned seed = std::random_device{}();
  SCOPED_TRACE("seed " + std::to_string(seed));
  CpuPages pages{{.budget = 3 * page_size}};
  const auto work = [&](unsigned thread) {
    std::minstd_rand random{seed + thread};
    PageCursor shared{pages, level};
    std::vector<std::span<std::byte>> spans;
    for (unsigned round = 0; round < 40; ++round) {
      const MemoryTag own{"own", thread};
      const std::size_t kept = spans.size() + 1;
      spans.push_back(*shared.allocate(1 + random() % 3000, 1));
      PageCursor cursor{pages, own};
      for (int piece = 0; piece < 20; ++piece) {
        spans.push_back(*cursor.allocate(1 + random() % 500, std::size_t{1} << random() % 19));
      }
      for (std::size_t index = kept - 1; index < spans.size(); ++index) {
        std::memset(spans[index].data(), static_cast<int>(thread), spans[index].size());
      }
      std::this_thread::yield();
      const std::vector expected(3000, static_cast<std::byte>(thread));
      for (const std::span<std::byte> span : spans) {
        ASSERT_EQ(std::memcmp(span.data(), expected.data(), span.size()), 0);
      }
      spans.resize(kept);
      pages.release(own);
    }
  };
  {
    const std::array threads{std::jthread{work, 1U}, std::jthread{work, 2U}, std::jthread{work, 3U},
                             std::jthread{work, 4U}};
  }
  pages.release(level);
  EXPECT_EQ(pages.usage().used, 0U);
  EXPECT_EQ(pages.usage().overflow, 0U);
}

TEST(PageCursorDeathTest, NeedsAnAlignmentThatIsAPowerOfTwo) {
  CpuPages pages;
  PageCursor cursor{pages, level};
  ASSERT_TRUE(cursor.allocate(8));  // so that it has room
  EXPECT_DEATH(static_cast<void>(cursor.allocate(8, 24)), "weft: an alignment must be a power of two");
  EXPECT_DEATH(static_cast<void>(cursor.allocate(8, 0)), "weft: an alignment must be a power of two");
}

#if WEFT_ASAN
TEST(PageCursorDeathTest, TouchingAReleasedPageIsReported) {
  CpuPages pages;
  volatile int* number = *PageCursor{pages, level}.create<int>(1);
  pages.release(level);
  EXPECT_DEATH(*number = 2, "use-after-poison");
}
#endif

TEST(PageResource, ServesContainersFromItsTag) {
  CpuPages pages;
  PageResource resource{pages, level};
  {
    std::pmr::vector<std::pmr::string> names{&resource};
    for (int index = 0; index < 1000; ++index) {
      names.emplace_back(100, static_cast<char>('a' + index % 26));
    }
    EXPECT_EQ(std::string_view{names[27]}, std::string(100, 'b'));
  }
  EXPECT_NE(resource.allocate(0), resource.allocate(0));
  EXPECT_EQ(pages.usage().used, page_size);
  pages.release(level);
  EXPECT_EQ(pages.usage().used, 0U);
}

TEST(PageResourceDeathTest, PastTheCapNamesTheTag) {
  CpuPages pages{{.hard_cap = page_size}};
  PageResource resource{pages, level};
#if WEFT_EXCEPTIONS
  try {
    static_cast<void>(resource.allocate(page_size + 1));
    ADD_FAILURE() << "nothing was thrown";
  } catch (const std::bad_alloc& error) {
    EXPECT_TRUE(std::string_view{error.what()}.starts_with("tag \"level\" 7 cannot have 2097153 bytes"));
  }
#else
  EXPECT_DEATH(static_cast<void>(resource.allocate(page_size + 1)), "weft: tag \"level\" 7 cannot have");
#endif
}

}  // namespace
}  // namespace weft::test
