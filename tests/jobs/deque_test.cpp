#include "jobs/work_deque.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "jobs/fixture.hpp"

namespace weft::test {
namespace {

using TinyDeque = detail::WorkDeque<int, 4>;

TEST(WorkDeque, GrowsAndKeepsItsOrderAtBothEnds) {
  TinyDeque deque{[] {}, 8};
  std::vector<int> items(100);
  for (int& item : items) {
    deque.push(&item);
  }
  EXPECT_EQ(deque.peek(99), items.data());
  EXPECT_EQ(deque.peek(100), nullptr);
  for (std::size_t i = 0; i < 50; ++i) {
    EXPECT_EQ(deque.steal_one(), &items[i]);
    EXPECT_EQ(deque.pop(), &items[99 - i]);
  }
  EXPECT_EQ(deque.pop(), nullptr);
  EXPECT_EQ(deque.steal_one(), nullptr);
}

TEST(WorkDeque, GivesAThiefABatchOnlyWhileItIsLongAndThenMovesItsTop) {
  int put_backs = 0;
  TinyDeque deque{[&] { ++put_backs; }, 8};
  std::array<int, 8> items{};
  for (int& item : items) {
    deque.push(&item);
  }
  TinyDeque::Loot loot{};
  EXPECT_EQ(deque.steal(loot), 4U);
  EXPECT_EQ(loot, (TinyDeque::Loot{items.data(), &items[1], &items[2], &items[3]}));

  const std::int64_t oldest = deque.oldest_position();
  EXPECT_EQ(deque.pop(), &items[7]);
  EXPECT_EQ(deque.pop(), &items[6]);
  EXPECT_EQ(put_backs, 1);
  EXPECT_EQ(deque.oldest_position(), oldest);
  EXPECT_EQ(deque.steal(loot), 1U);
  EXPECT_EQ(loot.front(), &items[4]);
  EXPECT_TRUE(deque.pop_if_newest(&items[5]));
  EXPECT_FALSE(deque.pop_if_newest(&items[5]));
}

TEST(WorkDeque, HandsEachElementToExactlyOneTakerWhileItGrows) {
  TinyDeque deque{[] {}, 8};
  std::vector<int> takes(scaled(2'000'000));
  const auto take = [](int* item) { item != nullptr ? static_cast<void>(++*item) : void(); };
  {
    std::vector<std::jthread> thieves(3);
    for (std::jthread& thief : thieves) {
      thief = std::jthread{[&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          TinyDeque::Loot loot{};
          std::for_each_n(loot.begin(), deque.steal(loot), take);
        }
      }};
    }
    for (std::size_t i = 0; i < takes.size(); ++i) {
      deque.push(&takes[i]);
      for (std::size_t pops = i % 1000 < 900 && i % 12 == 0 ? i % 29 : 0; pops != 0; --pops) {
        take(deque.pop());
      }
    }
    while (deque.size() != 0) {
      take(deque.pop());
    }
  }
  EXPECT_EQ(takes, std::vector(takes.size(), 1));
}

}  // namespace
}  // namespace weft::test
