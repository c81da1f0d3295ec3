// What lies under FlatMap and FlatSet: the groups of control bytes, the tags and the probe sequence.
#include <weft/containers/detail/group_portable.hpp>
#include <weft/containers/flat_set.hpp>

#include <array>
#include <numeric>
#include <set>
#include <vector>

#include "containers/support.hpp"

namespace weft::test {
namespace {

using detail::Control;
using detail::group_width;

template <class Mask>
unsigned slots_in(Mask mask) {
  unsigned slots = 0;
  for (; mask.any(); mask.drop_first()) {
    slots |= 1U << mask.first();
  }
  return slots;
}

template <class Group>
bool answers_like_a_loop(const Control* first, Control wanted) {
  unsigned equal = 0;
  unsigned full = 0;
  for (unsigned slot = 0; slot < group_width; ++slot) {
    equal |= first[slot] == wanted ? 1U << slot : 0;
    full |= first[slot] != Control::empty && first[slot] != Control::tombstone ? 1U << slot : 0;
  }
  const Group group{first};
  return slots_in(group.match(wanted)) == equal && slots_in(group.match_full()) == full &&
         slots_in(group.match_free()) == (full ^ 0xffffU);
}

/// The native group is the SSE2 or the NEON one.
bool both_groups_answer_like_a_loop(const Control* first, Control wanted) {
  return answers_like_a_loop<detail::PortableGroup>(first, wanted) &&
         answers_like_a_loop<detail::NativeGroup>(first, wanted);
}

// Tricks on whole words go wrong by a carry between neighbours.
TEST(Probe, GroupsAreExactForEveryPairOfNeighbouringBytes) {
  std::array<Control, group_width> bytes{};
  for (unsigned pair = 0; pair <= 0xffff; ++pair) {
    for (std::size_t slot = 0; slot < group_width; ++slot) {
      bytes[slot] = static_cast<Control>(slot % 2 == 0 ? pair & 0xffU : pair >> 8U);
    }
    ASSERT_TRUE(both_groups_answer_like_a_loop(bytes.data(), bytes[0])) << pair;
  }
}

TEST(Probe, GroupsAreExactForRandomBytesAtAnyAddress) {
  constexpr std::array<std::uint8_t, 8> edges{0, 1, 2, 3, 0x7f, 0x80, 0x81, 0xff};
  Dice dice;
  std::vector<Control> bytes(20'000);
  for (Control& byte : bytes) {
    byte = static_cast<Control>(dice.below(2) == 0 ? edges[dice.below(edges.size())] : dice.below(256));
  }
  for (std::size_t first = 0; first + group_width <= bytes.size(); ++first) {
    ASSERT_TRUE(both_groups_answer_like_a_loop(&bytes[first], bytes[dice.below(bytes.size())])) << first;
  }
}

template <class Group>
std::vector<int> order_after_churn() {
  detail::FlatTable<detail::FlatSetPolicy<int>, std::hash<int>, std::equal_to<>, Group> table;
  Dice dice;
  for (int step = 0; step < 20'000; ++step) {
    table.insert(dice.number(1'300));
    table.erase(dice.number(1'300));
  }
  return {table.begin(), table.end()};
}

TEST(Probe, EveryGroupGivesTheSameOrderOfElements) {
  const std::vector<int> native = order_after_churn<detail::NativeGroup>();
  EXPECT_GT(native.size(), 500U);
  EXPECT_EQ(order_after_churn<detail::PortableGroup>(), native);
}

struct OneHash {
  std::size_t operator()(int /*key*/) const noexcept { return 7; }
};

TEST(Probe, InsertingPastATombstoneFindsTheDuplicateBeyondIt) {
  constexpr int count = 40;  // with one hash, they fill two groups and half of a third
  for (int erased = 0; erased < count; ++erased) {
    FlatSet<int, OneHash> set(256);
    for (int key = 0; key < count; ++key) {
      set.insert(key);
    }
    ASSERT_EQ(set.erase(erased), 1U);
    for (int key = count - 1; key >= 0; --key) {
      ASSERT_EQ(set.contains(key), key != erased);
      ASSERT_TRUE(key == erased || !set.insert(key).second) << key << " went in twice, past " << erased;
    }
    EXPECT_TRUE(set.insert(erased).second);
    EXPECT_EQ(std::distance(set.begin(), set.end()), count);
  }
}

TEST(Probe, NoHashGivesATagThatReadsAsFree) {
  for (std::uint64_t top = 0; top < 256; ++top) {
    for (const std::uint64_t rest : {std::uint64_t{0}, ~std::uint64_t{0} >> 8U}) {
      std::array<Control, group_width> bytes{};
      bytes.fill(detail::tag_of(top << 56U | rest));
      ASSERT_FALSE(detail::NativeGroup{bytes.data()}.match_free().any()) << top;
    }
  }
}

struct OwnHash {
  std::size_t operator()(std::uint64_t key) const noexcept { return key; }
};

TEST(Probe, KeepsKeysWhoseHashesHaveNoTopBitsBeforeOrAfterMixing) {
  std::set<std::uint64_t> keys;
  for (std::uint64_t key = 0; keys.size() < 1'000; ++key) {
    if (key < 100 || detail::mix_hash(key) >> 57U == 0) {
      keys.insert(key);
    }
  }
  FlatSet<std::uint64_t, OwnHash> set(keys.begin(), keys.end());
  EXPECT_EQ(std::set<std::uint64_t>(set.begin(), set.end()), keys);
  for (const std::uint64_t key : keys) {
    ASSERT_EQ(set.erase(key), 1U) << key;
  }
  EXPECT_TRUE(set.empty());
}

struct CountingEqual {
  std::size_t* calls;

  bool operator()(std::uint64_t a, std::uint64_t b) const noexcept {
    ++*calls;
    return a == b;
  }
};

using CountingSet = FlatSet<std::uint64_t, OwnHash, CountingEqual>;

// Aligned addresses, and ids with a generation in their top half, are such keys.
TEST(Probe, KeysThatDifferOnlyInARunOfBitsRarelyCollide) {
  constexpr std::uint64_t count = 3'500;
  for (unsigned shift = 0; shift <= 52; ++shift) {
    std::size_t calls = 0;
    CountingSet set(0, {}, {&calls});
    for (std::uint64_t key = 0; key < count; ++key) {
      set.insert(key << shift);
    }
    EXPECT_LT(calls, count) << "shifted by " << shift;
  }
}

TEST(Probe, FillingATableInTheOrderOfAnotherTakesLinearTime) {
  std::vector<std::uint64_t> keys(50'000);
  std::iota(keys.begin(), keys.end(), 0);
  std::size_t calls = 0;
  const CountingSet first(keys.begin(), keys.end(), 0, {}, {&calls});
  calls = 0;
  const CountingSet second(first.begin(), first.end(), 0, {}, {&calls});
  EXPECT_EQ(second.size(), keys.size());
  EXPECT_LT(calls, keys.size());
}

}  // namespace
}  // namespace weft::test
