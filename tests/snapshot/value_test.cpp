#include <cmath>
#include <limits>

#include "snapshot/oddities.hpp"
#include "snapshot/support.hpp"

namespace weft::test {
namespace {

/// The paths of all that has no parts.
void list_leaves(const ValueView& value, std::string& paths) {
  const std::vector<ValueView> parts = *value.parts();
  EXPECT_EQ(*value.size(), parts.size());
  paths += parts.empty() ? value.path() + ' ' : "";
  for (const ValueView& part : parts) {
    list_leaves(part, paths);
  }
}

template <class T>
concept Editable = requires(T&& object) { ValueEditor::of(std::forward<T>(object)); };

template <class T>
concept Viewable = requires(T&& object) { ValueView::of(std::forward<T>(object)); };

static_assert(Editable<int&> && !Editable<const int&> && !Editable<int>);
static_assert(Viewable<int&> && Viewable<const int&> && !Viewable<int>);

TEST(Value, WalksFieldsAndElementsInOrder) {
  sample::Hero hero;
  hero.friends["ann"] = {};
  const ValueView view = ValueView::of(hero);
  std::string paths;
  list_leaves(view, paths);
  EXPECT_EQ(paths,
            "name path[0].x path[0].y targets[0].who targets[0].range targets[1].who targets[1].range home "
            "title[0] skills.value skills.branches friends[0].name friends[0].who ");
  EXPECT_EQ(view.name(), "sample::Hero");
  EXPECT_EQ(view.at("path").name(), "path");
  EXPECT_EQ(view.at("path[0]").name(), "[0]");
  EXPECT_EQ(view.at("path").at("[0]").at("x").name(), "x");
  EXPECT_EQ(*view.at("title").kind(), TypeKind::optional);
  EXPECT_EQ(*view.at("friends").kind(), TypeKind::list);
  EXPECT_EQ(*view.at("path[0].x").get<int>(), 9);
  EXPECT_EQ(*view.at("title").get<std::string>(), "nobody");
  EXPECT_EQ(*view.at("friends[0].name").get<std::string>(), "ann");
}

TEST(Value, NamesThePathThatFails) {
  const sample::Hero hero;
  const auto error = [&](std::string_view path) {
    return ValueView::of(hero).at(path).get<float>().error().message;
  };
  EXPECT_EQ(error("aim"), "sample::Hero has no field \"aim\"");
  EXPECT_EQ(error("targets[1].reach"), "sample::Hero.targets[1] has no field \"reach\"");
  EXPECT_EQ(error("targets[2].range"), "sample::Hero.targets has no element 2: its size is 2");
  EXPECT_EQ(error("friends[0]"), "sample::Hero.friends has no element 0: its size is 0");
  EXPECT_EQ(error("name[0]"), "sample::Hero.name has no elements: its kind is string");
  EXPECT_EQ(error("home.x"), "sample::Hero.home is empty");
  EXPECT_EQ(error("home"), "sample::Hero.home is empty");
  EXPECT_EQ(error("title"), "sample::Hero.title is of kind string, and cannot be read as float32");
  for (const char* path : {".", "path.", "path..x", "path[", "path[]", "path[0", "path[-1]", "path[0]x",
                           "path[ 0]", "path[99999999999999999999]"}) {
    EXPECT_TRUE(fails_with(ValueView::of(hero).at(path).kind(), "neither .field nor [index]")) << path;
  }
}

TEST(Value, ConvertsNumbersExactlyOrNotAtAll) {
  sample::Numbers numbers;
  const ValueEditor editor = ValueEditor::of(numbers);
  EXPECT_TRUE(succeeds(editor.at("u64").set(~std::uint64_t{0})));
  EXPECT_TRUE(succeeds(editor.at("i8").set(-128.0)));
  EXPECT_TRUE(succeeds(editor.at("flag").set(true)));
  EXPECT_TRUE(succeeds(editor.at("mood").set(sample::Mood::angry)));
  const sample::Numbers expected{
      .flag = true, .i8 = -128, .u64 = ~std::uint64_t{0}, .mood = sample::Mood::angry};
  EXPECT_EQ(numbers, expected);

  EXPECT_TRUE(
      fails_with(editor.at("u8").set(256), "sample::Numbers.u8 is of kind uint8, which cannot hold 256"));
  EXPECT_TRUE(fails_with(editor.at("u32").set(-1), "cannot hold -1"));
  EXPECT_TRUE(fails_with(editor.at("i32").set(1.5), "cannot hold 1.5"));
  EXPECT_TRUE(fails_with(editor.at("i64").set(std::nan("")), "cannot hold nan"));
  EXPECT_TRUE(fails_with(editor.at("flag").set(2), "cannot hold 2"));
  EXPECT_TRUE(fails_with(editor.at("i32").set("12"), "cannot be set from string"));
  EXPECT_TRUE(fails_with(editor.set(1), "sample::Numbers is of kind structure"));
  EXPECT_EQ(numbers, expected);

  EXPECT_EQ(*editor.at("mood").get<int>(), -7);
  EXPECT_EQ(*editor.at("mood").get<sample::Mood>(), sample::Mood::angry);
  EXPECT_TRUE(
      fails_with(editor.at("u64").get<double>(), "18446744073709551615, which float64 cannot hold exactly"));
}

TEST(Value, GivesAFloatTheNearestValueInItsRange) {
  float number = 0;
  const ValueEditor editor = ValueEditor::of(number);
  EXPECT_TRUE(succeeds(editor.set(0.1)));
  EXPECT_EQ(number, 0.1F);
  EXPECT_TRUE(succeeds(editor.set(16'777'217)));
  EXPECT_EQ(number, 16'777'216.0F);
  EXPECT_TRUE(succeeds(editor.set(3.4028235e38)));
  EXPECT_TRUE(fails_with(editor.set(1e39), "cannot hold 1e+39"));
  EXPECT_EQ(number, std::numeric_limits<float>::max());
  EXPECT_TRUE(succeeds(editor.set(-std::numeric_limits<double>::infinity())));
  EXPECT_EQ(number, -std::numeric_limits<float>::infinity());
}

TEST(Value, ResizesListsAndOptionals) {
  sample::Hero hero;
  const ValueEditor editor = ValueEditor::of(hero);
  const ValueEditor last = editor.at("path[99].y");
  EXPECT_TRUE(succeeds(editor.at("path").resize(100)));
  EXPECT_TRUE(succeeds(last.set(3)));
  EXPECT_EQ(hero.path.front(), (sample::Place{9, 9}));
  EXPECT_EQ(hero.path.back(), (sample::Place{0, 3}));
  EXPECT_TRUE(succeeds(editor.at("path").resize(1)));
  EXPECT_TRUE(fails_with(last.set(3), "has no element 99"));

  EXPECT_TRUE(succeeds(editor.at("home").resize(1)));
  EXPECT_TRUE(succeeds(editor.at("home.x").set(2)));
  EXPECT_TRUE(succeeds(editor.at("home[0]").parts()->back().set(4)));
  EXPECT_EQ(hero.home, (sample::Place{2, 4}));
  EXPECT_TRUE(succeeds(editor.at("title").resize(0)));
  EXPECT_TRUE(fails_with(editor.at("title").set(5), "cannot be set from int32"));
  EXPECT_EQ(hero.title, std::nullopt);
  EXPECT_TRUE(succeeds(editor.at("title").set("queen")));
  EXPECT_EQ(hero.title, "queen");

  EXPECT_TRUE(fails_with(editor.at("home").resize(2), "the limit is 1"));
  EXPECT_TRUE(fails_with(editor.at("path").resize(~std::size_t{0}), "the limit is"));
  EXPECT_TRUE(fails_with(editor.at("targets").resize(1), "is of kind array, and cannot be resized"));
}

TEST(Value, SetsThroughASavedAsThatMayRefuse) {
  sample::Hero hero;
  const Entity someone = Entity::from_bits(0x1'0000'0004);
  const ValueEditor friends = ValueEditor::of(hero).at("friends");
  EXPECT_TRUE(succeeds(friends.resize(1)));
  EXPECT_TRUE(succeeds(friends.at("[0].name").set("ann")));
  EXPECT_TRUE(succeeds(friends.at("[0].who").set(someone)));
  EXPECT_TRUE(
      fails_with(friends.resize(3), "sample::Hero.friends refused the change: two friends have one name"));
  EXPECT_EQ(hero.friends, (sample::Friends{{"ann", someone}}));

  odd::Mixed mixed;
  const ValueEditor charge = ValueEditor::of(mixed).at("charge");
  EXPECT_TRUE(fails_with(charge.set(101), "odd::Mixed.charge refused the change: a percentage"));
  EXPECT_FALSE(mixed.charge);
  EXPECT_TRUE(succeeds(charge.set(100)));
  EXPECT_EQ(*charge.get<int>(), 100);
}

TEST(Value, CountsAsAChangeOnlyWhenSet) {
  World world;
  const Entity entity = world.create(sample::Place{1, 2});
  world.create(sample::Place{3, 4});
  world.track_changes<sample::Place>();
  const ChangeMark mark = world.change_mark();
  const auto changed = [&] {
    Entities found;
    world.query<Changed<sample::Place>>().since(mark).each([&](Entity each) { found.push_back(each); });
    return found;
  };

  const ValueEditor x = ValueEditor::component(world, entity, "sample::Place").at("x");
  EXPECT_EQ(*x.get<float>(), 1);
  EXPECT_FALSE(x.set("far"));
  EXPECT_EQ(changed(), Entities{});
  EXPECT_TRUE(succeeds(x.set(5)));
  EXPECT_EQ(changed(), Entities{entity});
  EXPECT_EQ(world.get<const sample::Place>(entity)->x, 5);
}

TEST(Value, FollowsItsEntityAndSaysWhatIsMissing) {
  World world;
  const Entity entity = world.create(sample::Place{1, 2}, PlainSecret{});
  const auto kind_of = [&](std::string_view type) {
    return ValueView::component(world, entity, type).kind();
  };
  const ValueView y = ValueView::component(world, entity, "sample::Place").at("y");
  world.add(entity, sample::Asleep{});
  EXPECT_EQ(*y.get<float>(), 2);
  EXPECT_EQ(*kind_of("sample::Asleep"), TypeKind::structure);
  EXPECT_TRUE(fails_with(kind_of("Nonsense"), "the type Nonsense is unknown"));
  EXPECT_TRUE(fails_with(kind_of("sample::Hero"), "entity 0 has no sample::Hero"));
  EXPECT_TRUE(fails_with(kind_of("weft::test::PlainSecret"), "has no WEFT_REFLECT"));
  world.destroy(entity);
  world.create(sample::Place{});
  EXPECT_TRUE(fails_with(y.get<float>(), "not alive"));

  const ValueEditor tick = ValueEditor::resource(world, "sample::Clock").at("tick");
  EXPECT_TRUE(fails_with(tick.set(3), "the world has no resource sample::Clock"));
  const sample::Clock& clock = world.set_resource(sample::Clock{});
  EXPECT_TRUE(succeeds(tick.set(3)));
  EXPECT_EQ(clock.tick, 3U);
}

}  // namespace
}  // namespace weft::test
