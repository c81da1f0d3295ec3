#include <array>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <unordered_set>

#include "ecs/support.hpp"

namespace weft::detail {

struct EntityTableTest {
  static Entity age_to_the_end(EntityTable& table, Entity entity) {
    table.records()[entity.index()].generation = EntityTable::last_generation;
    return table.at(entity.index());
  }
};

}  // namespace weft::detail

namespace weft::test {
namespace {

template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) Blob {
  explicit Blob(int seed) { std::iota(bytes.begin(), bytes.end(), static_cast<unsigned char>(seed)); }
  std::array<unsigned char, Size> bytes{};
};

TEST(World, CreatesChangesAndDestroys) {
  World world;
  const Entity entity = world.create(Position{1}, Velocity{2});
  world.add(entity, Health{100});
  world.add(entity, Health{50}, Frozen{});
  EXPECT_EQ(world.get<Health>(entity)->points, 50);
  EXPECT_TRUE((world.has<Position, Frozen>(entity)));
  EXPECT_EQ(world.components_of(entity).size(), 4U);

  world.remove<Health, Label>(entity);
  EXPECT_EQ(world.get<Health>(entity), nullptr);
  EXPECT_EQ(std::as_const(world).get<Velocity>(entity)->x, 2);
  EXPECT_EQ(world.size(), 1U);

  world.destroy(entity);
  world.destroy(entity);
  world.remove<Position>(entity);
  EXPECT_FALSE(world.alive(entity));
  EXPECT_EQ(world.get<Position>(entity), nullptr);
  EXPECT_EQ(world.size(), 0U);
}

TEST(World, AStaleHandleNeverNamesALaterEntity) {
  World world;
  std::unordered_set<Entity> seen{Entity{}};
  for (int i = 0; i < 100; ++i) {
    const Entity entity = world.create();
    EXPECT_EQ(entity.index(), 0U);
    EXPECT_EQ(Entity::from_bits(entity.bits()), entity);
    EXPECT_TRUE(std::ranges::none_of(seen, [&](Entity old) { return world.alive(old); }));
    seen.insert(entity);
    world.destroy(entity);
    EXPECT_FALSE(world.alive(Entity::from_bits(entity.bits() + (std::uint64_t{1} << 32U))));
  }
}

TEST(World, AnIndexWhoseGenerationsAreUsedUpIsRetired) {
  detail::EntityTable table;
  table.reserve(1);
  const Entity first = table.add({0, 0});
  const Entity last = detail::EntityTableTest::age_to_the_end(table, first);
  table.remove(last.index());
  table.reserve(1);
  EXPECT_NE(table.add({0, 0}).index(), first.index());
  EXPECT_FALSE(table.alive(first) || table.alive(last) || table.alive({}));
}

template <class T>
void expect_aligned_and_whole(int count) {
  World world;
  Entities made;
  for (int i = 0; i < count; ++i) {
    made.push_back(world.create(Blob<3, 1>{i}, T{i}));
    if (i % 3 == 2) {
      world.add(made[made.size() / 2], Position{});
    }
  }
  for (int i = 0; const Entity entity : made) {
    const T* value = world.get<T>(entity);
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(value) % alignof(T), 0U);
    ASSERT_TRUE(value->bytes == T{i}.bytes);
    ASSERT_TRUE((world.get<Blob<3, 1>>(entity)->bytes == Blob<3, 1>{i++}.bytes));
  }
}

TEST(World, ComponentsOfAnySizeAndAlignmentStayWholeAsStorageGrows) {
  expect_aligned_and_whole<Blob<32, 32>>(3000);
  expect_aligned_and_whole<Blob<7, 1>>(100);
  expect_aligned_and_whole<Blob<13, 1>>(100);
  expect_aligned_and_whole<Blob<100, 8192>>(20);
  expect_aligned_and_whole<Blob<40'000, 4>>(20);
}

TEST(World, TagsTakeNoRoomInAChunk) {
  const auto first_chunk_size = [](auto... components) {
    World world;
    Entities made(5000);
    world.create_many(made, components...);
    std::size_t size = 0;
    world.query<Position>().each_chunk([&](std::span<Position> rows) { size = std::max(size, rows.size()); });
    return size;
  };
  EXPECT_EQ(first_chunk_size(Position{}, Frozen{}, Likes{}), first_chunk_size(Position{}));
  EXPECT_LT(first_chunk_size(Position{}, Health{}), first_chunk_size(Position{}));
}

TEST(World, EveryComponentIsDestroyedOnce) {
  {
    World world;
    Entities made;
    for (int i = 0; i < 2000; ++i) {
      made.push_back(world.create(Counted{i}));
    }
    world.add(made[0], Counted{-1}, Position{});
    world.add(made[1], Counted{-2});
    world.remove<Counted>(made[2]);
    world.destroy(made[3]);
    EXPECT_EQ(Counted::living, 1998);
    EXPECT_EQ(world.get<Counted>(made[0])->value(), -1);
    EXPECT_EQ(world.get<Counted>(made[1999])->value(), 1999);
  }
  EXPECT_EQ(Counted::living, 0);
}

TEST(World, AComponentOfTheWorldMayBeTheArgument) {
  World world;
  const std::string text(100, 'x');
  const Entities made{world.create(Label{text}), world.create()};
  world.add(made[0], *world.get<Label>(made[0]), Position{});
  world.add_many(made, *world.get<Label>(made[0]), Health{});
  const Entity copy = world.create(*world.get<Label>(made[1]), Position{}, Health{});
  for (const Entity entity : {made[0], made[1], copy}) {
    EXPECT_EQ(world.get<Label>(entity)->text, text);
  }
}

TEST(World, BatchesDoWhatSingleCallsDo) {
  World singly;
  World batched;
  for (World* world : {&singly, &batched}) {
    const Entities old = create_counting(*world, 10);
    world->destroy_many(std::span{old}.subspan(2, 5));
  }
  std::vector<Position> positions;
  Entities expected;
  for (int i = 0; i < 5000; ++i) {
    positions.push_back({i});
    expected.push_back(singly.create(Position{i}, Velocity{7}));
  }
  Entities made(positions.size());
  batched.create_many(made, std::span{positions}, Velocity{7});
  ASSERT_EQ(made, expected);
  EXPECT_EQ(batched.entities(), singly.entities());

  batched.add_many(std::span{made}.first(3000), Label{"a"});
  batched.remove_many<Velocity>(std::span{made}.last(4000));
  batched.destroy_many(std::span{made}.last(500));
  EXPECT_EQ(batched.query<Label>().count(), 3000U);
  EXPECT_EQ(batched.query<Velocity>().count(), 1000U);
  EXPECT_EQ(batched.size(), 4505U);
  EXPECT_EQ(batched.get<Position>(made[4000])->x, 4000);
  EXPECT_EQ(batched.get<Velocity>(made[999])->x, 7);
}

TEST(World, IsUsableAfterClearingAndShrinking) {
  World world;
  const Entities made = create_counting(world, 300'000);
  world.destroy_many(std::span{made}.last(290'000));
  world.shrink_to_fit();
  EXPECT_EQ(world.get<Position>(made[9999])->x, 9999);
  world.clear();
  world.shrink_to_fit();
  EXPECT_EQ(world.size(), 0U);
  EXPECT_EQ(world.get<Position>(create_counting(world, 10'000).back())->x, 9999);
}

TEST(World, HoldsOneResourceOfAType) {
  {
    World world;
    EXPECT_EQ(world.resource<Health>(), nullptr);
    const Health& health = world.set_resource(Health{1});
    world.emplace_resource<Counted>(2);
    world.emplace_resource<Counted>(3);
    world.emplace_resource<Commands>(world).create(Counted{});
    EXPECT_EQ(world.resource<const Health>(), &health);
    EXPECT_EQ(world.resource<Counted>()->value(), 3);
    EXPECT_EQ(Counted::living, 2);
    world.remove_resource<Health>();
    EXPECT_EQ(world.resource<Health>(), nullptr);
  }
  EXPECT_EQ(Counted::living, 0);
}

#if WEFT_EXCEPTIONS
struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(const Uncopyable& /*other*/) { throw std::runtime_error{"no"}; }
  Uncopyable(Uncopyable&&) noexcept = default;
  int value = 0;
};

TEST(World, ACopyThatThrowsCreatesNothing) {
  World world;
  const Uncopyable value;
  EXPECT_THROW(world.create(Counted{}, value), std::runtime_error);
  EXPECT_EQ(world.size(), 0U);
  EXPECT_EQ(Counted::living, 0);
}
#endif

TEST(WorldDeathTest, BrokenContractsAreNamed) {
  World world;
  const Entity entity = world.create(Position{});
  const auto query = world.query<Position>();
  EXPECT_DEATH(world.add(Entity{}, Health{}), "weft: a component can be added only to a living entity");
  EXPECT_DEATH(query.each([&](Position&) { world.destroy(entity); }),
               "weft: World::destroy.. is a structural");
  EXPECT_DEATH(query.each([&](Position&) { world.create(); }), "weft: World::create.. is a structural");
  EXPECT_DEATH(
      for (auto [e, position] : query) { world.add(e, Health{}); }, "weft: World::add.. is a structural");
}

}  // namespace
}  // namespace weft::test
