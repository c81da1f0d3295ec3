// Arrows fly, and each leaves a mark on the wall that it reaches.
#include <cstdio>

#include <weft/ecs.hpp>

struct Position {
  float x;
};

struct Velocity {
  float x;
};

struct Frozen {};  // a tag: it takes no storage

int main() {
  weft::World world;
  const weft::Entity wall = world.create(Position{10});
  const weft::Entity arrow = world.create(Position{0}, Velocity{4});
  world.create(Position{0}, Velocity{6});
  world.add(arrow, Frozen{});

  const auto flying = world.query<Position, const Velocity, weft::Not<Frozen>>();
  for (int frame = 0; frame < 2; ++frame) {
    flying.each([](Position& position, const Velocity& velocity) { position.x += velocity.x; });
  }

  flying.parallel_each(
      [&](weft::Commands& commands, weft::Entity entity, Position& position, const Velocity&) {
        if (position.x >= 10) {
          const weft::Pending mark = commands.create(Position{10});
          commands.set_parent(mark, wall);
          commands.destroy(entity);
        }
      });

  world.query<const Position>().each_of(
      world.children(wall), [](const Position& position) { std::printf("a mark at %.0f\n", position.x); });
  return world.children(wall).empty() ? 1 : 0;
}
