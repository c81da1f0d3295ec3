#include <weft/containers/flat_map.hpp>
#include <weft/containers/flat_set.hpp>

#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "containers/support.hpp"

namespace weft::test {
namespace {

using FlatMaps = LeakChecked;
using MapModel = std::map<int, int>;

/// One type for every hasher, good or hostile.
struct ChosenHash {
  std::size_t (*function)(std::size_t) = [](std::size_t key) { return key; };

  template <bool SafeMove>
  std::size_t operator()(const Element<SafeMove>& key) const {
    return function(static_cast<std::size_t>(key.value()));
  }
};

template <class T>
using MapOf = FlatMap<T, T, ChosenHash>;

static_assert(std::is_nothrow_move_assignable_v<MapOf<Fragile>> &&
              !std::is_nothrow_copy_assignable_v<MapOf<Fragile>>);

template <class Map>
bool holds_just(const Map& map, const MapModel& model) {
  MapModel seen;
  for (const auto& element : map) {
    const auto found = map.find(element.first);
    if (found == map.end() || &*found != &element) {
      return false;
    }
    seen.emplace(element.first.value(), element.second.value());
  }
  return seen == model && map.size() == model.size() && map.size() <= map.capacity();
}

template <class Map>
void change_one_key(Map& map, MapModel& model, int key, Dice& dice) {
  const int value = dice.number(1'000);
  switch (dice.below(8)) {
    case 0:
      ASSERT_EQ(map.insert({key, value}).second, model.insert({key, value}).second);
      break;
    case 1:
      ASSERT_EQ(map.emplace(key, value).second, model.emplace(key, value).second);
      break;
    case 2:
      ASSERT_EQ(map.try_emplace(key, value).second, model.try_emplace(key, value).second);
      break;
    case 3:
      ASSERT_EQ(map.insert_or_assign(key, value).second, model.insert_or_assign(key, value).second);
      break;
    case 4:
      ASSERT_EQ(map[key].value(), model[key]);
      break;
    case 5:
      if (const auto found = map.find(key); found != map.end()) {
        const auto next = std::next(found);
        ASSERT_TRUE(map.erase(found) == next);
      }
      model.erase(key);
      break;
    default:
      ASSERT_EQ(map.erase(key), model.erase(key));
  }
  ASSERT_EQ(map.count(key), model.count(key));
}

template <class Map>
void change_whole_map(Map& map, MapModel& model, Dice& dice) {
  switch (dice.below(16)) {
    case 0:
      map.rehash(dice.below(2) * dice.below(300));
      break;
    case 1:
      map.reserve(map.size() + dice.below(50));
      break;
    case 2: {
      Map copy = map;
      ASSERT_TRUE(std::equal(copy.begin(), copy.end(), map.begin(), map.end()));
      map = std::move(copy);
      break;
    }
    case 3:
      ASSERT_EQ(erase_if(map, [](const auto& element) { return element.second.value() % 3 == 0; }),
                std::erase_if(model, [](const auto& element) { return element.second % 3 == 0; }));
      break;
    case 4:
      map.clear();
      model.clear();
      break;
    default:
      break;
  }
}

/// The keys come from a window that slides, so the table keeps meeting new ones at a steady size.
template <class T>
void churn_beside_model(ChosenHash hash, int window, std::size_t stream) {
  Dice dice{stream};
  MapOf<T> map(0, hash);
  MapModel model;
  for (int step = 0; step < 4'000 && !testing::Test::HasFailure(); ++step) {
    const int oldest = step / 4;
    ASSERT_EQ(map.erase(oldest), model.erase(oldest));
    change_one_key(map, model, oldest + 1 + dice.number(window), dice);
    if (step % 128 == 0) {
      ASSERT_TRUE(holds_just(map, model)) << "at step " << step;
      change_whole_map(map, model, dice);
    }
  }
  EXPECT_TRUE(holds_just(map, model));
}

TEST_F(FlatMaps, ChurnLikeAStandardMapUnderGoodAndHostileHashers) {
  const std::vector<ChosenHash> hashers{
      {},
      {[](std::size_t) { return std::size_t{0}; }},
      {[](std::size_t) { return ~std::size_t{0}; }},
      {[](std::size_t key) { return key % 3; }},
      {[](std::size_t key) { return key / 24; }},
      {[](std::size_t key) { return key << 56U; }},
  };
  std::size_t stream = 0;
  for (const ChosenHash hash : hashers) {
    for (const int window : {20, 90, 250}) {
      churn_beside_model<Tracked>(hash, window, ++stream);
    }
    churn_beside_model<Fragile>(hash, 90, ++stream);
  }
}

TEST_F(FlatMaps, GrowAtMostOnceWhileTheyChurnAtASteadySize) {
  for (const int size : {1, 14, 95, 96, 112, 760}) {
    // Runs of keys share a hash, so groups fill and erasing leaves tombstones.
    MapOf<Tracked> map(0, {[](std::size_t key) { return key / 12; }});
    MapModel model;
    std::size_t first_count = 0;
    for (int key = 0; key < 6'000; ++key) {
      ASSERT_EQ(map.erase(key - size), model.erase(key - size));
      map[key] = model[key] = key;
      first_count = key < size ? map.bucket_count() : first_count;
    }
    EXPECT_TRUE(holds_just(map, model)) << size;
    EXPECT_LE(map.bucket_count(), 2 * first_count) << size;
  }
}

TEST_F(FlatMaps, MoveNoElementUpToWhatWasReserved) {
  for (int count = 1; count < 130; ++count) {
    MapOf<Tracked> map;
    map.reserve(static_cast<std::size_t>(count));
    const Tracked* const first = &map[0];
    for (int key = 1; key < count; ++key) {
      map[key] = key;
    }
    ASSERT_EQ(&map[0], first) << count;
  }
}

TEST_F(FlatMaps, TakeArgumentsThatReferToTheirOwnElementsWhileGrowing) {
  MapOf<Tracked> map{{0, 1}};
  MapModel model{{0, 1}};
  for (int key = 1; key < 300; ++key) {
    Tracked& previous = map.at(key - 1);  // its value is the new key
    (key % 2 == 0 ? map.try_emplace(previous, previous) : map.insert_or_assign(previous, previous))
        .first->second = key + 1;
    model[key] = key + 1;
    map.insert(map.begin(), map.end());
  }
  EXPECT_TRUE(holds_just(map, model));
}

TEST_F(FlatMaps, HoldMoveOnlyKeysAndValuesAndLeaveUnusedArgumentsAlone) {
  using Owner = std::unique_ptr<Tracked>;
  FlatMap<Owner, Owner> map;
  for (int number = 0; number < 100; ++number) {
    map.emplace(std::make_unique<Tracked>(number), std::make_unique<Tracked>(-number));
  }
  map[nullptr] = std::make_unique<Tracked>(7);
  Owner spare = std::make_unique<Tracked>(8);
  EXPECT_FALSE(map.try_emplace(nullptr, std::move(spare)).second);
  EXPECT_NE(spare, nullptr);  // NOLINT(bugprone-use-after-move): the promise under test

  FlatMap<Owner, Owner> other;
  other[nullptr] = std::make_unique<Tracked>(9);
  other.merge(map);
  ASSERT_EQ(map.size(), 1U);
  EXPECT_EQ(map.at(nullptr)->value(), 7);
  EXPECT_EQ(other.at(nullptr)->value(), 9);
  EXPECT_EQ(
      erase_if(other, [](auto& pair) { return pair.first && pair.first->value() == -pair.second->value(); }),
      100U);
}

TEST_F(FlatMaps, AllocateNothingWhileEmptyAndAreEmptyAfterAMove) {
  MapOf<Tracked> map;
  EXPECT_EQ(map.bucket_count(), 0U);
  EXPECT_TRUE(map.begin() == map.end() && !map.contains(1) && map.erase(1) == 0);
  map = {{1, 2}, {3, 4}, {1, 5}};
  MapOf<Tracked> taken = std::move(map);
  EXPECT_TRUE(holds_just(taken, {{1, 2}, {3, 4}}));
  EXPECT_TRUE(holds_just(map, {}));  // NOLINT(bugprone-use-after-move): the promise under test
  EXPECT_TRUE(taken.erase(taken.begin(), taken.end()) == taken.end());
  taken.rehash(0);
  EXPECT_EQ(taken.bucket_count(), 0U);
}

TEST_F(FlatMaps, CompareByContentAndKeepTheirHashersThroughASwap) {
  MapOf<Tracked> a;
  MapOf<Tracked> b(0, {[](std::size_t key) { return ~key; }});
  for (int key = 0; key < 50; ++key) {
    a[key] = b[key] = key;
  }
  swap(a, b);
  EXPECT_TRUE(a == b);
  const auto [first, last] = b.equal_range(9);
  ASSERT_EQ(std::distance(first, last), 1);
  first->second = 0;
  EXPECT_TRUE(a != b);
  a = b;
  EXPECT_TRUE(b == a);
}

TEST_F(FlatMaps, AlignTheirElements) {
  FlatMap<int, Aligned> map;
  for (int key = 0; key < 100; ++key) {
    ASSERT_TRUE(is_aligned(map[key]));
  }
}

struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

// A std::string_view does not convert to a std::string, so this compiles only if no key is made to search.
TEST_F(FlatMaps, AndSetsLookUpByAnotherTypeIfTransparent) {
  constexpr std::string_view name = "a name too long to be stored inside a string";
  FlatMap<std::string, int, TextHash, std::equal_to<>> map;
  map[name] = 1;
  EXPECT_FALSE(map.try_emplace(name, 2).second);
  EXPECT_EQ(map.at(name), 1);
  EXPECT_EQ(map.erase(name), 1U);

  FlatSet<std::string, TextHash, std::equal_to<>> set{"other"};
  EXPECT_TRUE(set.insert(name).second);
  EXPECT_FALSE(set.insert(name).second);
  EXPECT_EQ(*set.find(name), name);
}

TEST_F(FlatMaps, SetsChurnLikeAStandardSet) {
  static_assert(std::forward_iterator<FlatSet<int>::iterator>);
  Dice dice;
  FlatSet<int> set;
  std::set<int> model;
  for (int step = 0; step < 30'000; ++step) {
    const int key = dice.number(3'000);
    if (dice.below(2) == 0) {
      ASSERT_EQ(set.insert(key).second, model.insert(key).second);
    } else {
      ASSERT_EQ(set.erase(key), model.erase(key));
    }
  }
  const auto is_odd = [](int key) { return key % 2 != 0; };
  EXPECT_EQ(erase_if(set, is_odd), std::erase_if(model, is_odd));
  EXPECT_EQ(std::set<int>(set.begin(), set.end()), model);
}

#if WEFT_EXCEPTIONS
template <class T>
void expect_throws_to_change_nothing() {
  MapOf<T> map;
  MapModel model;
  const auto expect_unchanged = [&] { EXPECT_TRUE(holds_just(map, model)); };
  for (int key = 0; key < 32; ++key) {
    EXPECT_GE(throw_at_every_step([&] { map.try_emplace(key, key); }, expect_unchanged), 2);
    model[key] = key;
  }
  MapOf<T> target{{1, 1}};
  EXPECT_EQ(throw_at_every_step([&] { target = map; }, [&] { EXPECT_TRUE(holds_just(target, {{1, 1}})); }),
            64);
  EXPECT_TRUE(holds_just(target, model));
}

TEST_F(FlatMaps, HoldWhatTheyHeldWhenAnElementThrows) {
  expect_throws_to_change_nothing<Tracked>();
  expect_throws_to_change_nothing<Fragile>();
}

TEST_F(FlatMaps, AreWholeOrEmptyWhenTheHasherThrows) {
  const ChosenHash hash{[](std::size_t key) {
    burn_fuse();
    return key / 12;
  }};
  MapOf<Tracked> map(0, hash);
  MapModel model;
  int emptied_in_place = 0;
  for (int key = 0; key < 400; ++key) {
    ASSERT_EQ(map.erase(key - 40), model.erase(key - 40));
    const MapOf<Tracked> before = map;
    int emptied = 0;
    throw_at_every_step([&] { map.try_emplace(key, key); },
                        [&] {
                          ASSERT_TRUE(holds_just(map, map.empty() ? MapModel{} : model));
                          emptied += map.empty() && !model.empty() ? 1 : 0;
                          map = before;
                        });
    model[key] = key;
    emptied_in_place += map.bucket_count() == before.bucket_count() ? emptied : 0;
  }
  EXPECT_GT(emptied_in_place, 0) << "no throw came while tombstones were being cleared";
}
#endif

TEST_F(FlatMaps, RefuseMisuse) {
  MapOf<Tracked> map{{1, 2}};
  MapOf<Tracked> other = map;
  WEFT_EXPECT_REFUSAL(map.at(2), std::out_of_range, "needs a key that is in the map");
  WEFT_EXPECT_REFUSAL(map.reserve(SIZE_MAX), std::length_error, "cannot grow past max_size");
  EXPECT_DEATH(map.erase(map.end()), "needs an iterator at an element of this");
  EXPECT_DEATH(map.erase(other.begin()), "needs an iterator at an element of this");
  EXPECT_TRUE(map == other);
}

}  // namespace
}  // namespace weft::test
