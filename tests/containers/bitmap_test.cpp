#include <weft/containers/bitmap.hpp>

#include <bitset>
#include <set>
#include <vector>

#include "containers/support.hpp"

namespace weft::test {
namespace {

static_assert(std::is_trivially_copyable_v<Bitmap<100>> && sizeof(Bitmap<100>) == 16);
static_assert(std::forward_iterator<Bitmap<100>::Ones>);
static_assert((Bitmap<100>{"101"} << 97).find_next(97) == 99 && (~Bitmap<100>{}).count() == 100);
static_assert(Bitmap<0>{}.all() && Bitmap<0>{}.none() && Bitmap<0>{7}.to_ullong() == 0);
static_assert(Bitmap<3>{0xff}.to_ulong() == 7 && Bitmap<3>{"XX.X", '.', 'X'} == 0b110);

/// Empty, sparse, dense or full.
std::string random_bits(std::size_t count, Dice& dice) {
  const std::size_t in_64 = std::array{0U, 1U, 32U, 63U, 64U}[dice.below(5)];
  std::string text(count, '0');
  for (char& bit : text) {
    bit = dice.below(64) < in_64 ? '1' : '0';
  }
  return text;
}

/// Bitmap and std::bitset spell all of these alike.
template <class Bits>
void change_bits(Bits& bits, const Bits& other, std::size_t change, std::size_t position, std::size_t shift) {
  switch (change) {
    case 0:
      bits = bits & other;
      break;
    case 1:
      bits = bits | other;
      break;
    case 2:
      bits = bits ^ other;
      break;
    case 3:
      bits <<= shift;
      break;
    case 4:
      bits >>= shift;
      break;
    case 5:
      bits = ~bits;
      break;
    case 6:
      bits.set().reset(position);
      break;
    case 7:
      bits.reset().set(position);
      break;
    case 8:
      bits.flip(position)[0].flip();
      break;
    default:
      bits[position] = bits[shift % bits.size()];
  }
}

template <std::size_t N>
bool answers_alike(const Bitmap<N>& bits, const std::bitset<N>& model) {
  std::vector<std::size_t> ones;
  for (std::size_t position = 0; position < N; ++position) {
    if (bits.test(position) != model[position]) {
      return false;
    }
    if (model[position]) {
      ones.push_back(position);
    }
  }
  return std::equal(ones.begin(), ones.end(), bits.ones().begin(), bits.ones().end()) &&
         bits.count() == model.count() && bits.all() == model.all() && bits.any() == model.any() &&
         bits.to_string() == model.to_string();
}

template <std::size_t N>
void change_beside_bitset() {
  Dice dice{N};
  Bitmap<N> bits;
  std::bitset<N> model;
  for (int step = 0; step < 1'500; ++step) {
    const std::string text = random_bits(N, dice);
    const Bitmap<N> other{text};
    const std::bitset<N> other_model{text};
    ASSERT_EQ(bits.contains_all(other), (model & other_model) == other_model);
    ASSERT_EQ(bits.intersects(other), (model & other_model).any());
    ASSERT_EQ(bits == other, model == other_model);

    const std::size_t change = dice.below(10);
    const std::size_t position = dice.below(N);
    const std::size_t shift = std::array{position, position, position / 64 * 64, N, SIZE_MAX}[dice.below(5)];
    change_bits(bits, other, change, position, shift);
    change_bits(model, other_model, change, position, shift);
    ASSERT_TRUE(answers_alike(bits, model)) << "change " << change << " at step " << step;
  }
}

TEST(Bitmaps, ChangeLikeAStandardBitsetWhereverTheLastWordEnds) {
  change_beside_bitset<1>();
  change_beside_bitset<64>();
  change_beside_bitset<65>();
  change_beside_bitset<319>();
}

TEST(Bitmaps, OfOneOrTwoBitsAllHashDifferently) {
  std::set<std::size_t> hashes;
  for (std::size_t high = 0; high < 319; ++high) {
    for (std::size_t low = 0; low <= high; ++low) {
      ASSERT_TRUE(hashes.insert(std::hash<Bitmap<319>>{}(Bitmap<319>{}.set(low).set(high))).second);
    }
  }
}

TEST(Bitmaps, RefuseMisuse) {
  Bitmap<65> bits;
  WEFT_EXPECT_REFUSAL(bits.set(65), std::out_of_range, "must be below size");
  WEFT_EXPECT_REFUSAL(Bitmap<1>{"12"}, std::invalid_argument, "only its zero and its one");
  WEFT_EXPECT_REFUSAL(bits.set(64).to_ullong(), std::overflow_error, "must fit the number");
  EXPECT_EQ(bits.find_next(SIZE_MAX), 65U);
}

}  // namespace
}  // namespace weft::test
