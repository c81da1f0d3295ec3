#include <memory>
#include <thread>

#include "level/support.hpp"

namespace weft::test {
namespace {

TEST(LevelMerge, ALevelFromAnotherThreadArrivesWhole) {
  Stage live;
  const Entity old = live.knight_at(500);
  std::unique_ptr<Stage> part;
  Entity knight;
  Entity sword;
  std::jthread{[&] {
    part = std::make_unique<Stage>();
    knight = part->under(part->group(part->thing_at(1000)), part->knight_at(100));
    sword = part->world().create(part->node_at(20), Foe{knight});
    EXPECT_TRUE(part->attach(sword, part->bone(knight, hand)));
    part->animate(0.25f);
  }}.join();

  int arrivals = 0;
  live.world().on_add<Foe>([&](Entity entity, const Foe& foe) {
    ++arrivals;
    EXPECT_EQ(live.attachment(entity), live.bone(foe.who, hand).id());
  });
  const Result<EntityMap> map = merge(live, *part);
  ASSERT_TRUE(succeeds(map));
  EXPECT_EQ(arrivals, 1);
  EXPECT_EQ(part->world().size(), 0U);
  EXPECT_EQ(part->graph().size(), 0U);
  part.reset();

  EXPECT_EQ(live.world().get<Foe>((*map)[sword])->who, (*map)[knight]);
  EXPECT_EQ(live.x_of((*map)[sword]), 1129);
  live.animate(0.25f);
  EXPECT_EQ(live.x_of((*map)[sword]), 1131);
  EXPECT_EQ(live.x_of(old), 500);
}

TEST(LevelMerge, ItTouchesNothingThatWasThere) {
  Stage live;
  for (int i = 0; i < 100; ++i) {
    live.knight_at(1);
  }
  live.graph().update();
  const auto changed = live.world().query<Changed<Transform>>();
  changed.each([](Entity) {});
  ChangeCursor cursor;
  const auto count_recomputed = [&] {
    std::size_t count = 0;
    live.graph().view().for_each_change(cursor, [&](auto ids, auto /*worlds*/) { count += ids.size(); });
    return count;
  };
  count_recomputed();

  Stage part;
  part.knight_at(2);
  ASSERT_TRUE(succeeds(merge(live, part)));
  live.graph().update();
  EXPECT_EQ(changed.count(), 1U);
  EXPECT_EQ(count_recomputed(), 4U);
}

TEST(LevelMerge, TheBuildersNodesStayAndThoseThatEntitiesHangFromAreCopied) {
  Stage live;
  Stage part;
  const Transform origin = part.node_at(100);
  const Transform unrelated = part.node_at(5);
  const Entity tree = part.thing_at(1);
  ASSERT_TRUE(part.attach(tree, origin));
  const Result<EntityMap> map = merge(live, part);
  ASSERT_TRUE(succeeds(map));
  EXPECT_EQ(live.x_of((*map)[tree]), 101);
  EXPECT_EQ(live.graph().size(), 2U);
  EXPECT_EQ(part.graph().size(), 2U);
  EXPECT_EQ(part.x_of(part.thing_at(1)), 1);
}

TEST(LevelMerge, TheNamesOfPrefabsComeAlong) {
  Level live;
  Stage part;
  part.knight_at(1);
  ASSERT_TRUE(succeeds(merge(live, part)));
  EXPECT_TRUE(succeeds(save(live)));
}

TEST(LevelMerge, ARefusalChangesNeither) {
  struct Opaque {
    int bits;
  };
  Stage live;
  live.knight_at(1);
  const std::uint64_t hash = live.hash();
  Stage part;
  const Entity knight = part.knight_at(100);
  part.world().add(knight, Opaque{1});
  EXPECT_TRUE(fails_with(merge(live, part), "Opaque"));

  const auto anything = [](std::string_view) { return true; };
  ASSERT_TRUE(live.add_prefab("tree", make_skeleton()));
  ASSERT_TRUE(part.add_prefab("tree", make_skeleton()));
  EXPECT_TRUE(fails_with(merge(live, part, anything), "different prefabs named 'tree'"));
  EXPECT_EQ(live.hash(), hash);
  EXPECT_EQ(part.x_of(part.bone(knight, hand)), 107);

  part.remove_prefab("tree");
  EXPECT_TRUE(succeeds(merge(live, part, anything)));
}

}  // namespace
}  // namespace weft::test
