#include <random>

#include "snapshot/support.hpp"

namespace weft::test {
namespace {

/// Too large for a chunk of the pool.
struct Huge {
  std::array<std::int32_t, 5000> cells{};
};
WEFT_REFLECT(Huge, cells);

/// Random changes of every kind, which depend on the seed and on the world's order and handles alone.
void play(World& world, std::uint32_t seed) {
  std::mt19937 random{seed};
  Entities all = world.entities();
  all.resize(all.size() + random() % 900);
  world.create_many(std::span{all}.subspan(world.size()), sample::Place{static_cast<float>(seed), 0});
  const auto any = [&] { return all.empty() ? Entity{} : all[random() % all.size()]; };
  for (int step = 0; step < 300; ++step) {
    const Entity a = any();
    const Entity b = any();
    if (!world.alive(a) || !world.alive(b)) {
      continue;
    }
    const std::array<std::function<void()>, 10> changes{
        [&] { world.destroy(a); },
        [&] { world.add(a, sample::Target{b, 1}, Census{step}); },
        [&] { world.add(a, sample::Tree{step, {{1, {}}}}, sample::Asleep{}); },
        [&] { world.remove<sample::Place, Census>(a); },
        [&] { static_cast<void>(world.set_parent(a, b)); },
        [&] { world.link(a, all.front() == a || !world.alive(all.front()) ? b : all.front()); },
        [&] { world.link<sample::Owes>(a, b); },
        [&] { step % 2 == 0 ? world.remove_resource<Census>() : void(world.emplace_resource<Census>(step)); },
        [&] {
          step % 2 == 0 ? world.remove_resource<sample::Target>()
                        : void(world.set_resource(sample::Target{a, 2}));
        },
        [&] { step % 8 == 0 ? world.add(a, Huge{{step}}) : world.remove<Huge>(a); },
    };
    changes[random() % changes.size()]();
  }
  if (seed % 4 == 0) {
    world.destroy_many(std::span{all}.first(all.size() * 3 / 4));
    world.shrink_to_fit();
  }
}

TEST(Checkpoints, LeaveNoTraceOfDiscardedTicks) {
  {
    World straight;
    World rolled;
    rolled.track_changes<sample::Place>();
    Checkpoint checkpoint;
    for (std::uint32_t tick = 0; tick < 12; ++tick) {
      ASSERT_TRUE(succeeds(checkpoint.take(rolled)));
      for (std::uint32_t wrong = 0; wrong < 2; ++wrong) {
        play(rolled, 1000 + 3 * tick + wrong);
        if (tick % 5 == 4) {
          ASSERT_TRUE(succeeds(load(rolled, *save(rolled))));
        }
        ASSERT_TRUE(succeeds(checkpoint.restore(rolled)));
        ASSERT_EQ(*save(rolled), *save(straight)) << "tick " << tick;
      }
      play(rolled, tick);
      play(straight, tick);
      ASSERT_EQ(rolled.entities(), straight.entities()) << "tick " << tick;
      ASSERT_EQ(*state_hash(rolled), *state_hash(straight)) << "tick " << tick;
    }
  }
  EXPECT_EQ(Census::living, 0);
}

TEST(Checkpoints, RestoreIntoAnotherWorldAndOutliveTheirOwn) {
  Checkpoint checkpoint;
  std::uint64_t hash = 0;
  {
    World world;
    sample::fill(world);
    hash = *state_hash(world);
    ASSERT_TRUE(succeeds(checkpoint.take(world)));
  }
  World other;
  play(other, 1);
  ASSERT_TRUE(succeeds(Checkpoint{std::move(checkpoint)}.restore(other)));
  EXPECT_EQ(*state_hash(other), hash);
}

TEST(Checkpoints, FireOneSignalAndMarkEverythingAsChanged) {
  World world;
  const Entity kept = world.create(sample::Place{});
  world.create(sample::Place{}, sample::Asleep{});
  const auto moved = world.query<const sample::Place, Changed<sample::Place>>();
  Checkpoint checkpoint;
  ASSERT_TRUE(succeeds(checkpoint.take(world)));
  world.destroy(kept);
  world.create(sample::Place{}, Census{});
  moved.each([](const sample::Place&) {});

  std::string heard;
  world.on_add<sample::Place>([&] { heard += "add "; });
  world.on_remove<sample::Place>([&] { heard += "remove "; });
  world.on_restore([&] { heard += world.alive(kept) ? "restore " : "early "; });
  ASSERT_TRUE(succeeds(checkpoint.restore(world)));
  EXPECT_EQ(heard, "restore ");
  EXPECT_EQ(moved.count(), 2U);
  moved.each([](const sample::Place&) {});
  EXPECT_EQ(moved.count(), 0U);
}

TEST(Checkpoints, CopyPlainTypesWithoutReflectionAndKeepResourcesInPlace) {
  World world;
  const Entity entity = world.create(PlainSecret{1});
  PlainSecret& secret = world.set_resource(PlainSecret{2});
  sample::Hero& hero = world.set_resource(sample::Hero{});
  Checkpoint checkpoint;
  ASSERT_TRUE(succeeds(checkpoint.take(world)));
  world.get<PlainSecret>(entity)->value = secret.value = 9;
  hero.name = std::string(100, 'x');
  ASSERT_TRUE(succeeds(checkpoint.restore(world)));
  EXPECT_EQ(world.get<PlainSecret>(entity)->value, 1);
  EXPECT_EQ(secret.value, 2);
  EXPECT_EQ(hero.name, "");
}

TEST(Checkpoints, LeaveAloneTheResourcesThatSkipExcuses) {
  World world;
  PlainSecret& session = world.set_resource(PlainSecret{1});
  sample::Clock& clock = world.set_resource(sample::Clock{1});
  Checkpoint checkpoint;
  ASSERT_TRUE(succeeds(checkpoint.take(world, skip_all)));
  session.value = 2;
  clock.tick = 2;
  ASSERT_TRUE(succeeds(checkpoint.restore(world)));
  EXPECT_EQ(world.resource<PlainSecret>()->value, 2);
  EXPECT_EQ(clock.tick, 1U);
}

/// It expects to die before the Census that it was made after.
struct Dependant {
  Dependant() = default;
  Dependant(const Dependant&) = delete;
  ~Dependant() { EXPECT_EQ(Census::living, 1); }
};
WEFT_REFLECT(Dependant);

TEST(Checkpoints, PutBackTheOrderInWhichResourcesDie) {
  World world;
  world.emplace_resource<Census>();
  world.emplace_resource<Dependant>();
  Checkpoint checkpoint;
  ASSERT_TRUE(succeeds(checkpoint.take(world)));
  world.remove_resource<Census>();
  ASSERT_TRUE(succeeds(checkpoint.restore(world)));
}

TEST(Checkpoints, NameWhatTheyCannotCopy) {
  World world;
  Checkpoint checkpoint;
  EXPECT_TRUE(fails_with(checkpoint.restore(world), "empty"));

  world.set_resource(Unreflected{std::make_unique<int>(1)});
  EXPECT_TRUE(fails_with(checkpoint.take(world), "Unreflected has no WEFT_REFLECT"));
  ASSERT_TRUE(succeeds(checkpoint.take(world, skip_all)));
  EXPECT_FALSE(checkpoint.empty());
  ASSERT_TRUE(succeeds(checkpoint.restore(world)));
  EXPECT_EQ(*world.resource<Unreflected>()->value, 1);

  world.create(Unreflected{});
  EXPECT_TRUE(fails_with(checkpoint.take(world, skip_all), "Unreflected has no WEFT_REFLECT"));
  EXPECT_TRUE(checkpoint.empty());
  EXPECT_TRUE(fails_with(checkpoint.restore(world), "empty"));
  EXPECT_EQ(world.size(), 1U);
}

}  // namespace
}  // namespace weft::test
