#include <cstdint>
#include <numeric>

#include "ecs/support.hpp"

namespace weft::test {
namespace {

template <class... Terms>
std::vector<int> positions_matching(World& world) {
  std::vector<int> found;
  for (const Entity entity : world.query<Terms...>().entities()) {
    found.push_back(world.get<Position>(entity)->x);
  }
  std::ranges::sort(found);
  return found;
}

TEST(Queries, FilterByEveryKindOfTerm) {
  World world;
  world.create(Position{0});
  world.create(Position{1}, Velocity{});
  world.create(Position{2}, Frozen{});
  world.create(Position{3}, Velocity{}, Frozen{});
  world.create(Position{4}, Health{});
  using Found = std::vector<int>;
  EXPECT_EQ(positions_matching<>(world), (Found{0, 1, 2, 3, 4}));
  EXPECT_EQ(positions_matching<const Velocity>(world), (Found{1, 3}));
  EXPECT_EQ((positions_matching<With<Velocity, Frozen>>(world)), (Found{3}));
  EXPECT_EQ((positions_matching<Not<Velocity, Frozen>>(world)), (Found{0, 4}));
  EXPECT_EQ((positions_matching<Any<Velocity, Frozen>>(world)), (Found{1, 2, 3}));
  EXPECT_EQ((positions_matching<OneOf<Velocity, Frozen>>(world)), (Found{1, 2}));
  EXPECT_EQ((positions_matching<Any<Velocity>, Any<Frozen>>(world)), (Found{3}));
  EXPECT_EQ((positions_matching<Optional<Velocity>, Not<Health>>(world)), (Found{0, 1, 2, 3}));
}

TEST(Queries, GiveABodyWhatItAsksFor) {
  World world;
  const Entity plain = world.create(Position{1}, Frozen{});
  const Entity moving = world.create(Position{2}, Frozen{}, Velocity{10});
  const auto query = world.query<Position, Frozen, Optional<const Velocity>>();

  query.each([](Position& p, Frozen&, const Velocity* v) { p.x += v != nullptr ? v->x : 0; });
  query.each([&](Entity e, Position&, const Velocity* v) { EXPECT_EQ(e, v != nullptr ? moving : plain); });
  query.each([](Commands& commands, Position& p, const Velocity*) { commands.create(Health{p.x}); });
  int sum = 0;
  world.query<const Health>().each([&](const auto& health) { sum += health.points; });
  EXPECT_EQ(sum, 13);

  for (auto [entity, position, velocity] : query) {
    position.x = velocity != nullptr ? -1 : -2;
  }
  EXPECT_EQ(world.get<Position>(moving)->x, -1);
  EXPECT_EQ(world.get<Position>(plain)->x, -2);
}

TEST(Queries, StayRightAsTheWorldChanges) {
  World world;
  const auto query = world.query<const Position, Not<Frozen>>();
  EXPECT_TRUE(query.empty());
  const Entity entity = world.create(Position{}, Label{});
  EXPECT_TRUE(query.contains(entity));
  world.add(entity, Frozen{});
  EXPECT_FALSE(query.contains(entity));
  world.remove<Frozen, Label>(entity);
  EXPECT_EQ(query.entities(), Entities{entity});
}

TEST(Queries, VisitInAnOrderThatEmptyArchetypesDoNotAffect) {
  World first;
  World second;
  second.query<Position>().count();
  for (const Entity entity : {second.create(Health{}, Position{}), second.create(Frozen{}, Position{})}) {
    second.destroy(entity);
  }
  const auto order_in = [](World& world) {
    world.create(Position{0}, Velocity{});
    world.create(Position{1}, Frozen{});
    world.create(Position{2});
    world.create(Position{3}, Health{});
    std::vector<int> order;
    world.query<Position>().each([&](const Position& p) { order.push_back(p.x); });
    return order;
  };
  const std::vector<int> expected{1, 2, 0, 3};  // follows from the hashes of the names, so it is for good
  EXPECT_EQ(order_in(first), expected);
  EXPECT_EQ(order_in(second), expected);
}

/// Several chunks in each of several archetypes, with an empty one among them.
int fill_unevenly(World& world) {
  const Entities made = create_counting(world, 9000);
  world.add_many(std::span{made}.first(4001), Velocity{});
  world.add_many(std::span{made}.first(3), Frozen{});
  world.destroy(world.create(Position{}, Health{}));
  return 9000;
}

TEST(Queries, ParallelLoopsReachEachEntityOnce) {
  Backwards scheduler{Backwards::On::many_threads};
  World world{{.scheduler = &scheduler}};
  const int count = fill_unevenly(world);
  world.query<Position>().parallel_each([](Position& p) { p.x += 100'000; });
  world.query<Position>().parallel_each_chunk([](std::span<Position> column) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(column.data()) % 64, 0U);
    for (Position& p : column) {
      p.x += 100'000;
    }
  });
  EXPECT_EQ(scheduler.ranges, 14);
  std::vector<int> expected(static_cast<std::size_t>(count));
  std::iota(expected.begin(), expected.end(), 200'000);
  EXPECT_EQ(positions_matching<Position>(world), expected);
}

TEST(Queries, ChunksAreTheSameColumnsThatEachVisits) {
  World world;
  fill_unevenly(world);
  Entities by_chunk;
  world.query<const Position, Optional<Velocity>>().each_chunk([&](std::span<const Entity> entities,
                                                                   std::span<const Position> positions,
                                                                   std::span<Velocity> velocities) {
    EXPECT_EQ(&positions.back(), world.get<Position>(entities.back()));
    EXPECT_EQ(velocities.data(), world.get<Velocity>(entities.front()));
    EXPECT_TRUE(velocities.empty() || velocities.size() == entities.size());
    by_chunk.insert(by_chunk.end(), entities.begin(), entities.end());
  });
  Entities by_entity;
  world.query<const Position>().each([&](Entity entity, const Position&) { by_entity.push_back(entity); });
  EXPECT_EQ(by_chunk, by_entity);
  EXPECT_EQ(by_chunk, world.entities());
}

TEST(Queries, WithNoSchedulerRunOnTheCallingThread) {
  World world;
  const int count = fill_unevenly(world);
  int here = 0;
  world.query<Position>().parallel_each([&, caller = std::this_thread::get_id()](Position&) {
    here += std::this_thread::get_id() == caller ? 1 : 0;
  });
  EXPECT_EQ(here, count);
}

TEST(Queries, MayBeMadeAndRunByManyThreadsAtOnce) {
  World world;
  for (int round = 1; round <= 20; ++round) {
    world.clear();
    const int count =
        round == 1 ? fill_unevenly(world) : static_cast<int>(create_counting(world, round).size());
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread{[&] {
        int seen = 0;
        std::as_const(world).query<const Position>().each([&](const Position&) { ++seen; });
        EXPECT_EQ(seen, count);
      }};
    }
  }
}

TEST(IteratorsDeathTest, MustEndInTheReverseOrderOfTheirMaking) {
  World world;
  const auto query = world.query<Position>();
  const auto end_the_outer_first = [&] {
    std::unique_ptr<decltype(query.begin())> outer{new auto(query.begin())};
    const auto inner = query.begin();
    outer.reset();
  };
  EXPECT_DEATH(end_the_outer_first(), "an iterator must outlive the loops");
}

}  // namespace
}  // namespace weft::test
