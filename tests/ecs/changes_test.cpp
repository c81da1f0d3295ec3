#include "ecs/support.hpp"

namespace weft::test {
namespace {

template <class Q>
Entities pass_over(const Q& query) {
  Entities seen;
  query.each([&](Entity entity) { seen.push_back(entity); });
  return seen;
}

TEST(Changes, AreSeenOnceAndByTheEntity) {
  World world;
  const Entities made = create_counting(world, 5000);
  const auto changed = world.query<Changed<Position>>();
  EXPECT_EQ(pass_over(changed), made);
  EXPECT_EQ(pass_over(changed), Entities{});

  world.get<Position>(made[7])->x = 0;
  world.add(made[4000], Position{});
  world.get<const Position>(made[8]);
  world.query<const Position>().each([](const Position&) {});
  const Entity fresh = world.create(Position{});
  EXPECT_EQ(changed.count(), 3U);
  EXPECT_EQ(pass_over(changed), (Entities{made[7], made[4000], fresh}));

  Entities batch(2000);
  world.create_many(batch, Position{});
  EXPECT_EQ(pass_over(changed), batch);
  world.query<Position>().each([](Position&) {});
  EXPECT_EQ(pass_over(changed).size(), world.size());
}

TEST(Changes, FollowAnEntityWhenItsRowMoves) {
  World world;
  const Entities made = create_counting(world, 3000);
  const auto changed = world.query<Changed<Position>>();
  pass_over(changed);
  world.get<Position>(made[2999]);
  world.destroy(made[0]);        // the changed one fills the gap
  world.add(made[1], Health{});  // an unchanged one moves out, and another fills its gap
  EXPECT_EQ(pass_over(changed), Entities{made[2999]});
  world.get<Position>(made[5]);
  world.add(made[5], Velocity{});
  EXPECT_EQ(pass_over(changed), Entities{made[5]});
}

TEST(Changes, CombineAsAnyWithinATermAndAllAcrossTerms) {
  World world;
  Entities made(3);
  world.create_many(made, Position{}, Health{});
  const auto either = world.query<Changed<Position, Health>>();
  const auto both = world.query<Changed<Position>, Changed<Health>>();
  const ChangeMark mark = world.change_mark();
  world.get<Position>(made[0]);
  world.add(made[2], Position{}, Health{});
  EXPECT_EQ(pass_over(either.since(mark)), (Entities{made[0], made[2]}));
  EXPECT_EQ(pass_over(both.since(mark)), Entities{made[2]});
  EXPECT_EQ(pass_over(both), made);
}

TEST(Changes, OfAQuerysOwnMakingAreSeenOnlyByOthers) {
  Backwards scheduler;
  World world{{.scheduler = &scheduler}};
  const Entities made = create_counting(world, 3000);
  const auto writer = world.query<Position, Changed<Position>>();
  const auto reader = world.query<Changed<Position>>();
  pass_over(reader);
  int visits = 0;
  writer.parallel_each([&](Position&) { ++visits; });
  for ([[maybe_unused]] auto row : writer) {
    ++visits;
  }
  EXPECT_EQ(visits, 3000);
  EXPECT_EQ(pass_over(reader), made);
}

TEST(Changes, ThatABodyMakesHideNoEarlierOneAndAreSeenNextTime) {
  Backwards scheduler;
  World world{{.scheduler = &scheduler}};
  const Entities made = create_counting(world, 3000);
  const auto changed = world.query<Changed<Position>>();
  std::size_t visits = 0;
  const auto write_partner = [&](Entity entity) {
    ++visits;
    world.get<Position>(made[(entity.index() + 1500) % 3000]);
  };
  changed.parallel_each(write_partner);
  changed.each(write_partner);
  changed.each_of(made, write_partner);
  EXPECT_EQ(visits, 9000U);
  EXPECT_EQ(pass_over(changed), made);
  EXPECT_EQ(pass_over(changed), Entities{});
}

TEST(Changes, AreFoundAcrossChunksRangesAndArchetypes) {
  Backwards scheduler;
  World world{{.scheduler = &scheduler}};
  const Entities made = create_counting(world, 9000);
  world.add_many(std::span{made}.first(4000), Health{});
  const Entity root = world.create();
  const auto changed = world.query<Changed<Position>>().since(world.change_mark());
  Entities expected;
  for (std::size_t i = 0; i < made.size(); ++i) {
    ASSERT_TRUE(world.set_parent(made[i], root));
    if (i % 701 == 0 || (i > 3000 && i < 6000)) {
      world.get<Position>(expected.emplace_back(made[i]));
    }
  }
  Entities seen;
  const auto note = [&](Entity entity) { seen.push_back(entity); };
  const auto sorted = [&] {
    std::ranges::sort(seen);
    return std::exchange(seen, {});
  };
  changed.parallel_each_descendant(root, note);
  EXPECT_EQ(sorted(), expected);
  changed.parallel_each(note);
  EXPECT_EQ(sorted(), expected);
}

TEST(Changes, ByALoopThatWatchesAnotherTypeReachAReaderInsideIt) {
  World world;
  Entities made(5000);
  world.create_many(made, Position{}, Health{});
  const auto reader = world.query<Changed<Health>>();
  pass_over(reader);
  std::size_t seen = 0;
  world.query<Health, Changed<Position>>().each(
      [&](Entity entity, Health&) { seen += entity == made.front() ? pass_over(reader).size() : 0; });
  EXPECT_EQ(seen + pass_over(reader).size(), made.size());
}

TEST(Changes, ReachReadersBeforeTheWriterAndRareOnesExactlyOnce) {
  World world;
  const Entities made = create_counting(world, 12);
  Schedule schedule{world};
  std::size_t frame = 0;
  std::array<Entities, 3> seen;
  const auto reader = [&](std::size_t which, std::size_t period) {
    return [&, which, period](Query<Changed<Position>>& changed) {
      if (frame % period == 0) {
        changed.each([&](Entity entity) { seen[which].push_back(entity); });
      }
    };
  };
  schedule.add("early", reader(0, 1));
  schedule.add("writer", [&](Lookup<Position> positions) {
    if (frame >= 1 && frame <= made.size()) {
      positions.get<Position>(made[frame - 1])->x = -1;
    }
  });
  schedule.add("late", reader(1, 1));
  schedule.add("rare", reader(2, 3));
  for (; frame <= 15; ++frame) {
    ASSERT_TRUE(schedule.run());
    if (frame == 0) {
      EXPECT_EQ(std::exchange(seen, {}), (std::array{made, made, made}));
    }
  }
  EXPECT_EQ(seen, (std::array{made, made, made}));
}

TEST(ChangesDeathTest, CannotBeginToBeTrackedInALoop) {
  World world;
  world.create(Position{});
  EXPECT_DEATH(world.query<>().each([&] { world.query<Changed<Position>>(); }), "Position .*track_changes");
}

}  // namespace
}  // namespace weft::test
