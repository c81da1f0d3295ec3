// Values that a text format has trouble with, and shapes that sample.hpp lacks.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "snapshot/sample.hpp"

namespace odd {

/// From 0 to 100, and saved as a number.
struct Percent {
  int value = 50;
};

}  // namespace odd

template <>
struct weft::SavedAs<odd::Percent> {
  static int save(odd::Percent percent) { return percent.value; }

  static Result<odd::Percent> load(int value) {
    if (value < 0 || value > 100) {
      return Error{"a percentage is from 0 to 100"};
    }
    return odd::Percent{value};
  }
};

namespace odd {

struct Floats {
  std::vector<float> narrow;
  std::vector<double> wide;
};
WEFT_REFLECT(Floats, narrow, wide);

struct Mixed {
  std::vector<std::string> texts;
  std::vector<std::int64_t> large;
  std::vector<std::optional<weft::Entity>> maybe_who;
  std::vector<std::optional<std::optional<int>>> twice;
  std::array<std::array<bool, 2>, 2> grid{};
  std::optional<Percent> charge;
  float range = 1;
  sample::Asleep nothing;
};
WEFT_REFLECT(Mixed, texts, large, maybe_who, twice, grid, charge, WEFT_RENAMED(range, distance), nothing);

inline void fill(weft::World& world) {
  using Narrow = std::numeric_limits<float>;
  using Wide = std::numeric_limits<double>;
  const weft::Entity first =
      world.create(Floats{// Read by way of a double, the second would come back as its neighbour.
                          {0.1F, 7.038531e-26F, -0.0F, 1e10F, Narrow::max(), Narrow::denorm_min(),
                           -Narrow::infinity(), Narrow::quiet_NaN(), std::bit_cast<float>(0xffc0'0123U)},
                          {0.1, 1e22, 123456789012345680000.0, Wide::lowest(), Wide::denorm_min(),
                           Wide::infinity(), Wide::quiet_NaN(), -Wide::quiet_NaN()}});
  const weft::Entity gone = world.create();
  world.destroy(gone);

  Mixed mixed;
  mixed.texts = {"",          "12",           "null",         "NaN",       "\xff\xfe",
                 {"a\0b", 3}, "\xef\xbf\xbd", "\xed\xa0\x80", "// \\ \x7f"};
  mixed.large = {std::numeric_limits<std::int64_t>::min(), (std::int64_t{1} << 53) + 1,
                 (std::int64_t{1} << 53) - 1};
  mixed.maybe_who = {std::nullopt, weft::Entity{}, first, gone, weft::Entity::from_bits(~std::uint64_t{0})};
  mixed.twice.resize(3);
  mixed.twice[1].emplace();
  mixed.twice[2].emplace(4);
  mixed.grid[1][0] = true;
  mixed.charge = Percent{7};
  world.create(std::move(mixed));
  world.set_resource(sample::Asleep{});
}

}  // namespace odd
