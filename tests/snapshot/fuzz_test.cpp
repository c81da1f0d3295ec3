// The short form of scripts/fuzz: the same checks, on simple changes of the same seeds.
#include <algorithm>
#include <random>

#include "snapshot/fuzzing.hpp"
#include "snapshot/support.hpp"

namespace weft::test::fuzzing {
namespace {

/// It uses no distribution, since those differ between standard libraries.
void mutate(Input& input, std::mt19937& random) {
  const std::size_t place = 1 + random() % (input.size() - 1);
  const std::size_t other = 1 + random() % (input.size() - 1);
  const std::size_t length = std::min<std::size_t>(1 + random() % 12, input.size() - std::max(place, other));
  const auto at = [&](std::size_t index) { return input.begin() + static_cast<std::ptrdiff_t>(index); };
  const Input piece{at(other), at(other + length)};
  switch (random() % 8) {
    case 0:
      input.erase(at(place), at(place + length));
      break;
    case 1:
      input.insert(at(place), piece.begin(), piece.end());
      break;
    case 2:
      std::ranges::copy(piece, at(place));
      break;
    case 3:
      input[place] = std::byte{0xff};
      break;
    case 4:
      input[place] = static_cast<std::byte>(random() % 18);  // a kind, an index or a count
      break;
    default:
      input[place] ^= std::byte{1} << random() % 4;
  }
  input.front() ^= static_cast<std::byte>(random() & skip_bit);
}

TEST(Fuzzing, FindsNothingNearTheSeeds) {
  constexpr std::uint32_t seed = 1;
  std::mt19937 random{seed};
  std::array<int, form_count> accepted{};
  int refused = 0;
  for (const Input& sound : seeds()) {
    const Result<bool> as_it_is = try_input(sound);
    ASSERT_TRUE(succeeds(as_it_is));
    ASSERT_TRUE(*as_it_is);
    for (int round = 0; round < 120; ++round) {
      Input input = sound;
      for (int changes = 1 + round % 2; changes != 0; --changes) {
        mutate(input, random);
      }
      const Result<bool> outcome = try_input(input);
      ASSERT_TRUE(succeeds(outcome)) << "seed " << seed << ", input " << testing::PrintToString(input);
      ++(*outcome ? accepted[std::to_integer<std::size_t>(sound.front())] : refused);
    }
  }
  // Otherwise the changes stop at a checksum, or do nothing.
  for (const Form form : {Form::body, Form::body_to_compress, Form::compressed_body, Form::json}) {
    EXPECT_GT(accepted[static_cast<std::size_t>(form)], 10);
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace weft::test::fuzzing
