// Loading what an earlier form of a type saved. The old form is a type of its own, renamed in the save.
#include <limits>

#include "snapshot/forgery.hpp"
#include "snapshot/support.hpp"

namespace weft::test {
namespace {

class Evolution : public testing::Test {
 protected:
  /// It tries the value as a resource and as the component of two entities, which must agree.
  template <class New, class Old>
  Result<New> reloaded(const Old& value) {
    World old;
    old.create(value, sample::Place{1, 2});
    const Entity entity = old.create(value, sample::Place{3, 4});
    old.set_resource(value);
    World world;
    world.register_component<New>();
    const Result<void> loaded = load(world, with_name(*save(old), type_name<Old>(), type_name<New>()),
                                     {.on_dropped_field = [&](std::string_view type, std::string_view field) {
                                       EXPECT_EQ(type, type_name<New>());
                                       dropped.emplace_back(field);
                                     }});
    if (!loaded) {
      return loaded.error();
    }
    EXPECT_EQ(world.get<sample::Place>(entity)->y, 4);
    EXPECT_TRUE(*world.get<New>(entity) == *world.resource<New>());
    return *world.get<New>(entity);
  }

  std::vector<std::string> dropped;
};

struct OldStep {
  std::int16_t x = 0;
  std::string note;
};
WEFT_REFLECT(OldStep, x, note);

struct OldUnit {
  std::uint8_t level = 0;
  float distance = 0;
  std::vector<std::optional<std::string>> log;
  std::vector<OldStep> steps;
  std::array<int, 3> slots{};
  std::array<bool, 1> flags{};
};
WEFT_REFLECT(OldUnit, level, distance, log, steps, slots, flags);

struct NewStep {
  float speed = 2;
  double x = 0;

  bool operator==(const NewStep&) const = default;
};
WEFT_REFLECT(NewStep, speed, x);

struct NewUnit {
  std::array<bool, 2> flags{false, true};
  std::vector<NewStep> steps{{5, 5}};
  double range = 0;
  std::string name = "new";
  std::array<int, 2> slots{};
  std::int64_t level = 0;

  bool operator==(const NewUnit&) const = default;
};
WEFT_REFLECT(NewUnit, flags, steps, WEFT_RENAMED(range, distance), name, slots, level);

TEST_F(Evolution, MatchesFieldsByNameAtEveryDepth) {
  const Result<NewUnit> unit =
      reloaded<NewUnit>(OldUnit{200, 0.1F, {"a", std::nullopt}, {{-3, "x"}, {4, "y"}}, {7, 8, 9}, {true}});
  ASSERT_TRUE(succeeds(unit));
  EXPECT_EQ(*unit, (NewUnit{{true, true}, {{2, -3}, {2, 4}}, 0.1F, "new", {7, 8}, 200}));
  EXPECT_EQ(dropped, (std::vector<std::string>{"log", "slots[2...]", "steps[].note"}));
}

struct OldSpeed {
  int speed = 0;
};
WEFT_REFLECT(OldSpeed, speed);

struct TwoSpeeds {
  int speed = -1;
  int top_speed = -1;

  bool operator==(const TwoSpeeds&) const = default;
};
WEFT_REFLECT(TwoSpeeds, speed, WEFT_RENAMED(top_speed, speed));

TEST_F(Evolution, LetsANewFieldTakeOverAFormerName) {
  EXPECT_EQ(*reloaded<TwoSpeeds>(OldSpeed{5}), (TwoSpeeds{-1, 5}));
  EXPECT_EQ(*reloaded<TwoSpeeds>(TwoSpeeds{1, 2}), (TwoSpeeds{1, 2}));
}

struct Marker {
  bool operator==(const Marker&) const = default;
};

TEST_F(Evolution, TurnsTagsIntoStructuresAndBack) {
  EXPECT_EQ(*reloaded<TwoSpeeds>(Marker{}), TwoSpeeds{});
  EXPECT_TRUE(succeeds(reloaded<Marker>(OldStep{1, "gone"})));
  EXPECT_EQ(dropped, (std::vector<std::string>{"x", "note"}));
}

template <class T>
struct Box {
  T value{};

  bool operator==(const Box&) const = default;
};
WEFT_REFLECT(Box<bool>, value);
WEFT_REFLECT(Box<std::uint8_t>, value);
WEFT_REFLECT(Box<std::int64_t>, value);
WEFT_REFLECT(Box<std::uint64_t>, value);
WEFT_REFLECT(Box<float>, value);
WEFT_REFLECT(Box<double>, value);
WEFT_REFLECT(Box<std::string>, value);

TEST_F(Evolution, ChangesANumbersTypeOnlyIfItKeepsItsValue) {
  using Signed = Box<std::int64_t>;
  using Unsigned = Box<std::uint64_t>;
  using Byte = Box<std::uint8_t>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(reloaded<Byte>(Signed{255})->value, 255);
  EXPECT_EQ(reloaded<Box<float>>(Signed{-100})->value, -100);
  EXPECT_EQ(reloaded<Signed>(Box<double>{-0x1p63})->value, std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(reloaded<Box<float>>(Box<double>{infinity})->value, infinity);
  EXPECT_EQ(reloaded<Byte>(Box<bool>{true})->value, 1);

  EXPECT_TRUE(
      fails_with(reloaded<Byte>(Signed{256}), ">.value was saved as 256, which uint8 cannot hold exactly"));
  EXPECT_TRUE(fails_with(reloaded<Unsigned>(Signed{-1}), "-1, which uint64"));
  EXPECT_TRUE(fails_with(reloaded<Box<bool>>(Byte{2}), "2, which boolean"));
  EXPECT_TRUE(fails_with(reloaded<Box<float>>(Signed{16'777'217}), "16777217, which float32"));
  EXPECT_TRUE(fails_with(reloaded<Box<double>>(Unsigned{~std::uint64_t{0}}), "which float64"));
  EXPECT_TRUE(fails_with(reloaded<Box<float>>(Box<double>{0.1}), "0.1, which float32"));
  EXPECT_TRUE(fails_with(reloaded<Box<float>>(Box<double>{1e300}), "1e+300, which float32"));
  EXPECT_TRUE(fails_with(reloaded<Signed>(Box<double>{0x1p63}), "which int64"));
  EXPECT_TRUE(fails_with(reloaded<Signed>(Box<float>{1.5F}), "1.5, which int64"));
}

TEST_F(Evolution, RefusesAChangeOfKind) {
  EXPECT_TRUE(fails_with(reloaded<Box<float>>(Box<std::string>{"1"}),
                         ".value was saved as string, which cannot become float32"));
}

TEST(UnknownTypes, AreRefusedByNameUnlessSkipped) {
  World world;
  sample::fill(world);
  world.set_resource(sample::Hero{});
  const Bytes saved =
      with_name(with_name(*save(world), "sample::Hero", "game::Lost"), "sample::Owes", "game::Hates");
  const auto only_lost = [](std::string_view type) { return type == "game::Lost"; };

  World loaded;
  EXPECT_TRUE(fails_with(load(loaded, saved), "the type game::Lost is unknown"));
  EXPECT_TRUE(fails_with(load(loaded, saved, {.skip = only_lost}), "the type game::Hates is unknown"));
  EXPECT_TRUE(
      fails_with(load(loaded, with_name(saved, "game::Lost", type_name<Unreflected>())), "Unreflected"));
  ASSERT_TRUE(succeeds(load(loaded, saved, {.skip = skip_all})));
  EXPECT_EQ(loaded.size(), world.size());
  EXPECT_EQ(loaded.query<sample::Place>().count(), world.query<sample::Place>().count());
  EXPECT_TRUE(loaded.query<sample::Hero>().empty());
  EXPECT_EQ(loaded.resource<sample::Clock>()->tick, 1234U);
}

}  // namespace
}  // namespace weft::test
