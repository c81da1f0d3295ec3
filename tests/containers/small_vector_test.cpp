#include <weft/containers/small_vector.hpp>

#include <list>
#include <memory>
#include <sstream>
#include <vector>

#include "containers/support.hpp"

namespace weft::test {
namespace {

using SmallVectors = LeakChecked;
using VectorModel = std::vector<int>;

template <class Vector>
VectorModel values_in(const Vector& vector) {
  VectorModel values;
  for (const auto& element : vector) {
    values.push_back(element.value());
  }
  return values;
}

template <class Vector>
void change_with_new_values(Vector& vector, VectorModel& model, Dice& dice) {
  const int value = dice.number(100);
  const int at = dice.number(static_cast<int>(model.size()) + 1);
  const std::size_t count = dice.below(7);
  const std::list<int> run(count, value);
  switch (dice.below(9)) {
    case 0:
      ASSERT_EQ(vector.emplace_back(value).value(), model.emplace_back(value));
      break;
    case 1:
      ASSERT_EQ(vector.emplace(vector.begin() + at, value)->value(),
                *model.emplace(model.begin() + at, value));
      break;
    case 2: {
      const auto* const inserted = vector.insert(vector.begin() + at, run.begin(), run.end());
      ASSERT_EQ(inserted - vector.begin(), at);
      model.insert(model.begin() + at, run.begin(), run.end());
      break;
    }
    case 3:
      vector.assign(run.begin(), run.end());
      model.assign(run.begin(), run.end());
      break;
    case 4:
      vector.resize(count);
      model.resize(count);
      break;
    case 5:
      ASSERT_EQ(erase(vector, 0), std::erase(model, 0));
      break;
    case 6:
      vector.reserve(count);
      ASSERT_GE(vector.capacity(), count);
      break;
    default:
      vector.shrink_to_fit();
      ASSERT_EQ(vector.capacity(), std::max(model.size(), Vector{}.capacity()));
  }
}

/// The vector's arguments are its own elements. The model gets copies, since std::vector allows less.
template <class Vector>
void change_with_own_values(Vector& vector, VectorModel& model, Dice& dice) {
  const int size = static_cast<int>(model.size());
  const int at = dice.number(size + 1);
  const int first = dice.number(size);
  const int last = first + dice.number(size - first + 1);
  const std::size_t count = dice.below(7);
  const auto& own = vector.begin()[first];
  const int value = own.value();
  const VectorModel part(model.begin() + first, model.begin() + last);
  switch (dice.below(11)) {
    case 0:
      vector.push_back(own);
      model.push_back(value);
      break;
    case 1:
      vector.insert(vector.begin() + at, own);
      model.insert(model.begin() + at, value);
      break;
    case 2:
      vector.insert(vector.begin() + at, count, own);
      model.insert(model.begin() + at, count, value);
      break;
    case 3:
      vector.insert(vector.begin() + at, vector.begin() + first, vector.begin() + last);
      model.insert(model.begin() + at, part.begin(), part.end());
      break;
    case 4:
      vector.assign(count, own);
      model.assign(count, value);
      break;
    case 5:
      vector.assign(vector.begin() + first, vector.begin() + last);
      model = part;
      break;
    case 6:
      vector.resize(count, own);
      model.resize(count, value);
      break;
    case 7:
      ASSERT_EQ(vector.erase(vector.begin() + first, vector.begin() + last), vector.begin() + first);
      model.erase(model.begin() + first, model.begin() + last);
      break;
    case 8:
      vector.erase(vector.begin() + first);
      model.erase(model.begin() + first);
      break;
    case 9:
      ASSERT_EQ(erase(vector, own), std::erase(model, value));
      break;
    default:
      vector.pop_back();
      model.pop_back();
  }
}

template <class Vector>
void change_beside_model(std::size_t stream) {
  Dice dice{stream};
  Vector vector;
  VectorModel model;
  int crossings = 0;
  for (int step = 0; step < 10'000 && !testing::Test::HasFailure(); ++step) {
    const bool was_inline = vector.is_inline();
    if (model.empty() || dice.below(2) == 0) {
      change_with_new_values(vector, model, dice);
    } else {
      change_with_own_values(vector, model, dice);
    }
    ASSERT_EQ(values_in(vector), model) << "at step " << step;
    ASSERT_EQ(live_elements.load(), std::ssize(model)) << "at step " << step;
    crossings += vector.is_inline() != was_inline ? 1 : 0;
  }
  EXPECT_GT(crossings, 100);
}

TEST_F(SmallVectors, ChangeLikeAStandardVectorAcrossTheSpillBoundary) {
  change_beside_model<SmallVector<Tracked, 4>>(1);
  change_beside_model<SmallVector<Fragile, 0>>(2);
}

using Four = SmallVector<Tracked, 4>;

TEST_F(SmallVectors, StayInlineUntilTheyAreOverfull) {
  Four vector{1, 2, 3};
  vector.push_back(4);
  EXPECT_TRUE(vector.is_inline());
  EXPECT_LT(reinterpret_cast<std::uintptr_t>(&vector.back()) - reinterpret_cast<std::uintptr_t>(&vector),
            sizeof vector);
  vector.push_back(std::move(vector.front()));
  EXPECT_FALSE(vector.is_inline());
  EXPECT_EQ(values_in(vector), (VectorModel{Tracked::moved_from, 2, 3, 4, 1}));
  EXPECT_EQ(vector.rbegin()->value(), 1);
}

TEST_F(SmallVectors, CopyMoveSwapAndCompareAtEveryPairOfSizes) {
  for (std::size_t sizes = 0; sizes < 49; ++sizes) {
    const VectorModel ones(sizes / 7, 1);
    const VectorModel others(sizes % 7, static_cast<int>(sizes % 3));
    Four a(ones.begin(), ones.end());
    Four b(others.begin(), others.end());
    EXPECT_EQ(a == b, ones == others);
    EXPECT_TRUE((a <=> b) == (ones <=> others));
    swap(a, b);
    Four copy = a;
    copy = b;
    EXPECT_EQ(values_in(a), others);
    EXPECT_EQ(values_in(copy), ones);

    const Tracked* const heap = b.is_inline() ? nullptr : b.data();
    a = std::move(b);
    EXPECT_TRUE(heap == nullptr || a.data() == heap);
    EXPECT_TRUE(b.empty() && b.is_inline());  // NOLINT(bugprone-use-after-move): the promise under test
    Four& same = a;
    a = same;
    a = std::move(same);
    swap(a, a);
    EXPECT_EQ(values_in(a), ones);
  }
}

TEST_F(SmallVectors, InsertFromARangeThatCanBeReadOnlyOnce) {
  std::istringstream text{"2 3 4 5"};
  SmallVector<int, 2> vector{1, 6};
  vector.insert(vector.begin() + 1, std::istream_iterator<int>{text}, std::istream_iterator<int>{});
  EXPECT_TRUE(vector == (SmallVector<int, 2>{1, 2, 3, 4, 5, 6}));
}

struct Branch {
  Tracked label;
  SmallVector<std::unique_ptr<Branch>, 2> children;
};

TEST_F(SmallVectors, HoldMoveOnlyElementsEvenOneThatOwnsTheVectorMovedIn) {
  static_assert(!std::is_copy_constructible_v<Branch> && std::is_nothrow_move_constructible_v<Branch>);
  for (const int count : {2, 5}) {
    Branch root;
    auto& below = root.children.emplace_back(std::make_unique<Branch>())->children;
    for (int label = 0; label < count; ++label) {
      (*below.insert(below.begin(), std::make_unique<Branch>()))->label = label;
    }
    root.children = std::move(below);
    ASSERT_EQ(std::ssize(root.children), count);
    EXPECT_EQ(root.children.front()->label.value(), count - 1);
  }
}

TEST_F(SmallVectors, AlignTheirElementsInlineAndOnTheHeap) {
  SmallVector<Aligned, 2> vector;
  for (int value = 0; value < 20; ++value) {
    ASSERT_TRUE(is_aligned(vector.emplace_back(Aligned{value})));
  }
}

#if WEFT_EXCEPTIONS
TEST_F(SmallVectors, HoldWhatTheyHeldWhenGrowingAtTheEndThrows) {
  SmallVector<Fragile, 3> vector;
  VectorModel model;
  const auto expect_unchanged = [&] { EXPECT_EQ(values_in(vector), model); };
  for (int value = 0; value < 8; ++value) {
    EXPECT_GE(throw_at_every_step([&] { vector.emplace_back(value); }, expect_unchanged), 1);
    model.push_back(value);
  }
  EXPECT_EQ(throw_at_every_step([&] { vector.resize(20, vector[1]); }, expect_unchanged), 20);
  model.resize(20, 1);
  EXPECT_EQ(throw_at_every_step([&] { vector.reserve(100); }, expect_unchanged), 20);
  vector.resize(2);
  model.resize(2);
  EXPECT_EQ(throw_at_every_step([&] { vector.shrink_to_fit(); }, expect_unchanged), 2);
  expect_unchanged();
}

TEST_F(SmallVectors, LeakNothingWhenAnyOtherChangeThrows) {
  for (const std::size_t size : {2U, 3U, 7U}) {
    const auto change = [size] {
      SmallVector<Fragile, 3> vector(size, 5);
      SmallVector<Fragile, 3> other = vector;
      vector.insert(vector.begin(), 6);
      vector.insert(vector.begin() + 1, other.begin(), other.end());
      vector.erase(vector.begin());
      swap(vector, other);
      vector = other;
    };
    EXPECT_GT(throw_at_every_step(change, [] { EXPECT_EQ(live_elements.load(), 0); }), 20);
  }
}
#endif

TEST_F(SmallVectors, RefuseMisuse) {
  Four vector{1, 2};
  WEFT_EXPECT_REFUSAL(vector.at(2), std::out_of_range, "needs an index below size");
  WEFT_EXPECT_REFUSAL(vector.resize(vector.max_size() + 1), std::length_error, "cannot grow past max_size");
  EXPECT_DEATH(vector.erase(vector.end()), "an iterator must belong to the SmallVector");
  EXPECT_DEATH(vector.erase(vector.end(), vector.begin()), "must not end before it starts");
  EXPECT_DEATH(Four{}.pop_back(), "needs a SmallVector that is not empty");
  if constexpr (detail::checked_build) {
    EXPECT_DEATH(vector[2], "an index into a SmallVector must be below size");
  }
  EXPECT_EQ(values_in(vector), (VectorModel{1, 2}));
}

}  // namespace
}  // namespace weft::test
