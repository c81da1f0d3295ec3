#include "ecs/support.hpp"

namespace weft::test {
namespace {

/// 0 has the children 1 and 2; 1 has 3 and 4; 2 has 5.
Entities create_family(World& world) {
  Entities made = create_counting(world, 6);
  for (std::size_t child = 1; child < made.size(); ++child) {
    EXPECT_TRUE(world.set_parent(made[child], made[(child - 1) / 2]));
  }
  return made;
}

TEST(Relations, AreWalkedInTheOrderOfAttaching) {
  World world;
  const Entities e = create_family(world);
  EXPECT_TRUE(world.set_parent(e[1], e[0]));
  EXPECT_EQ(listed(world.children(e[0])), (Entities{e[1], e[2]}));
  EXPECT_EQ(listed(world.ancestors(e[4])), (Entities{e[1], e[0]}));
  EXPECT_EQ(listed(world.descendants(e[0])), (Entities{e[1], e[3], e[4], e[2], e[5]}));
  EXPECT_EQ(listed(world.descendants(e[1])), (Entities{e[3], e[4]}));
  EXPECT_TRUE(world.children(Entity{}).empty());
}

TEST(Relations, RefuseACycleOrADeadEntityAndChangeNothing) {
  World world;
  const Entities e = create_family(world);
  EXPECT_EQ(world.set_parent(e[1], e[4]).error().message,
            "entity 1 cannot be a child of entity 4: that would form a cycle");
  EXPECT_FALSE(world.set_parent(e[5], e[5]));
  EXPECT_EQ(world.set_parent(e[1], {}).error().message,
            "entity 1 cannot be a child of the null entity: the parent is not alive");
  EXPECT_EQ(world.parent(e[1]), e[0]);
  EXPECT_EQ(world.parent(e[5]), e[2]);
}

TEST(Relations, NeverNameADeadEntity) {
  World world;
  const Entities e = create_family(world);
  EXPECT_TRUE(world.link(e[2], e[3]) && world.link(e[2], e[5]) && world.link<Likes>(e[4], e[5]));
  EXPECT_FALSE(world.link(e[2], e[3]));
  world.destroy(e[1]);
  EXPECT_EQ(world.size(), 3U);
  for (const Entity reusing : create_counting(world, 3)) {
    EXPECT_FALSE(world.parent(reusing) || world.linked(e[2], reusing));
    EXPECT_TRUE(world.children(reusing).empty() && world.targets<Likes>(reusing).empty());
  }
  EXPECT_EQ(listed(world.descendants(e[0])), (Entities{e[2], e[5]}));
  EXPECT_EQ(listed(world.targets(e[2])), Entities{e[5]});
  EXPECT_TRUE(world.sources<Likes>(e[5]).empty());
}

TEST(Relations, AreFilteredByAQuery) {
  World world;
  const Entities e = create_family(world);
  world.add_many(Entities{e[0], e[4], e[5]}, Health{});
  world.link(e[1], e[5]);
  world.link(e[1], e[2]);
  const auto filtered = [&](const Related& related) {
    Entities seen;
    world.query<const Health>().each_of(related,
                                        [&](Entity entity, const Health&) { seen.push_back(entity); });
    return seen;
  };
  EXPECT_EQ(filtered(world.ancestors(e[4])), Entities{e[0]});
  EXPECT_EQ(filtered(world.descendants(e[0])), (Entities{e[4], e[5]}));
  EXPECT_EQ(filtered(world.targets(e[1])), Entities{e[5]});
}

TEST(Relations, AParallelWalkVisitsParentsFirst) {
  Backwards scheduler{Backwards::On::many_threads};
  World world{{.scheduler = &scheduler}};
  Entities made(4000);
  world.create_many(made, Position{0});
  for (std::size_t child = 1; child < made.size(); ++child) {
    ASSERT_TRUE(world.set_parent(made[child], made[(child - 1) / 4]));
  }
  Entities turns{made[0]};
  world.query<Position>().parallel_each_descendant(
      made[0], [&](Commands& commands, Entity entity, Position& depth) {
        depth.x = world.get<const Position>(world.parent(entity))->x + 1;
        commands.then(entity, [&](World&, Entity same) { turns.push_back(same); });
      });
  EXPECT_GT(scheduler.ranges, 1);
  EXPECT_EQ(turns, made);
  for (const Entity entity : made) {
    ASSERT_EQ(world.get<Position>(entity)->x, std::ssize(listed(world.ancestors(entity))));
  }
}

TEST(Relations, ADeepChainAndAWideFanNeedNoRecursion) {
  World world;
  const Entities made = create_counting(world, 200'000);
  const Entity hub = world.create();
  for (std::size_t child = 1; child < made.size(); ++child) {
    ASSERT_TRUE(world.set_parent(made[child], made[child - 1]) && world.link(made[child], hub));
  }
  EXPECT_FALSE(world.set_parent(made.front(), made.back()));
  EXPECT_EQ(listed(world.descendants(made.front())).size(), made.size() - 1);
  std::size_t visits = 0;
  world.query<>().parallel_each_descendant(made.front(), [&] { ++visits; });
  EXPECT_EQ(visits, made.size() - 1);
  world.destroy(made.front());
  EXPECT_EQ(world.entities(), Entities{hub});
  EXPECT_TRUE(world.sources(hub).empty());
}

TEST(RelationsDeathTest, MayNotChangeWhileTheyAreWalked) {
  World world;
  const Entities e = create_family(world);
  EXPECT_DEATH(
      for (const Entity child : world.children(e[0])) { world.destroy(child); }, "while it is walked");
}

}  // namespace
}  // namespace weft::test
