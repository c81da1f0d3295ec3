// A world with some of everything. fixtures/ holds it as each format version saved it, so nothing here may
// change.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <weft/snapshot.hpp>

namespace sample {

// NOLINTNEXTLINE(performance-enum-size): it is not a byte, on purpose
enum class Mood : std::int16_t { calm = 0, angry = -7 };

struct Place {
  float x = 0;
  float y = 0;

  bool operator==(const Place&) const = default;
};
WEFT_REFLECT(Place, x, y);

struct Target {
  weft::Entity who;
  float range = 0;

  bool operator==(const Target&) const = default;
};
WEFT_REFLECT(Target, who, range);

struct Numbers {
  bool flag = false;
  std::int8_t i8 = 0;
  std::int64_t i64 = 0;
  std::uint8_t u8 = 0;
  std::int32_t i32 = 0;
  std::int16_t i16 = 0;
  double f64 = 0;
  std::uint16_t u16 = 0;
  std::uint64_t u64 = 0;
  std::uint32_t u32 = 0;
  Mood mood = Mood::calm;

  bool operator==(const Numbers&) const = default;
};
WEFT_REFLECT(Numbers, flag, i8, i64, u8, i32, i16, f64, u16, u64, u32, mood);

struct Tree {
  int value = 0;
  std::vector<Tree> branches;

  bool operator==(const Tree&) const = default;
};
WEFT_REFLECT(Tree, value, branches);

struct Friend {
  std::string name;
  weft::Entity who;
};
WEFT_REFLECT(Friend, name, who);

using Friends = std::map<std::string, weft::Entity>;

}  // namespace sample

template <>
struct weft::SavedAs<sample::Friends> {
  static std::vector<sample::Friend> save(const sample::Friends& friends) {
    std::vector<sample::Friend> saved;
    saved.reserve(friends.size());
    for (const auto& [name, who] : friends) {
      saved.push_back({name, who});
    }
    return saved;
  }

  static Result<sample::Friends> load(const std::vector<sample::Friend>& saved) {
    sample::Friends friends;
    for (const auto& [name, who] : saved) {
      if (!friends.emplace(name, who).second) {
        return Error{"two friends have one name"};
      }
    }
    return friends;
  }
};

namespace sample {

struct Hero {
  std::string name;
  std::vector<Place> path{{9, 9}};
  std::array<Target, 2> targets{};
  std::optional<Place> home;
  std::optional<std::string> title = "nobody";
  Tree skills;
  Friends friends;

  bool operator==(const Hero&) const = default;
};
WEFT_REFLECT(Hero, name, path, targets, home, title, skills, friends);

struct Clock {
  std::uint64_t tick = 0;
};
WEFT_REFLECT(Clock, tick);

struct Asleep {};
WEFT_REFLECT(Asleep);

struct Owes {};
WEFT_REFLECT(Owes);

/// Entities 1 and 4 have died, in that order, and index 5 has its second entity.
inline void fill(weft::World& world) {
  std::array<weft::Entity, 6> e;
  world.create_many(e, Place{1, 2});
  world.destroy(e[5]);
  e[5] = world.create();
  world.add(e[0], Hero{"Zo\u00eb \"the\"\nbold",
                       {{1, 2}, {3, 4.5F}},
                       {{{e[2], 3}, {e[1], 0.25F}}},
                       Place{5, 6},
                       std::nullopt,
                       {1, {{2, {{3, {}}}}, {4, {}}}},
                       {{"a", e[3]}, {"b", e[4]}}});
  world.add(e[2], Numbers{true, -8, -6'400'000'000, 200, -320'000, -1600, 0.1, 60'000, ~std::uint64_t{0},
                          4'000'000'000, Mood::angry});
  world.add(e[3], Asleep{}, Target{e[0], 7});
  static_cast<void>(world.set_parent(e[5], e[0]));
  static_cast<void>(world.set_parent(e[2], e[0]));
  static_cast<void>(world.set_parent(e[3], e[2]));
  world.link<Owes>(e[3], e[0]);
  world.link<Owes>(e[2], e[0]);
  world.link<Owes>(e[2], e[5]);
  world.link(e[0], e[0]);
  world.destroy(e[1]);
  world.destroy(e[4]);
  world.set_resource(Clock{1234});
}

}  // namespace sample
