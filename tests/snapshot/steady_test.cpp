#include "allocations.hpp"
#include "snapshot/support.hpp"

namespace weft::test {
namespace {

template <int N>
struct Trait {};

TEST(Checkpoints, OfPlainTypesAllocateNothingOnceTheyHaveGrown) {
  World world;
  Entities made(5000);
  world.create_many(made, sample::Place{}, sample::Target{}, Trait<0>{}, Trait<1>{}, Trait<2>{}, Trait<3>{},
                    Trait<4>{}, Trait<5>{}, Trait<6>{});
  for (std::size_t index = 1; index < 100; ++index) {
    ASSERT_TRUE(world.set_parent(made[index], made[index / 2]));
    world.link(made[index], made[0]);
  }
  world.set_resource(sample::Clock{});
  world.track_changes<sample::Place>();

  Checkpoint checkpoint;
  const auto roll_back = [&] {
    const int before = allocations;
    EXPECT_TRUE(checkpoint.take(world));
    world.destroy_many(made);
    EXPECT_TRUE(checkpoint.restore(world));
    return allocations - before;
  };
  EXPECT_GT(roll_back(), 0);
  roll_back();
  EXPECT_EQ(roll_back(), 0);
}

}  // namespace
}  // namespace weft::test
