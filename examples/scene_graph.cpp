// A turret on a ship aims at a target, and a shell leaves it without jumping.
#include <cstdio>

#include <weft/scene.hpp>

int main() {
  weft::SceneGraph graph;  // declared first, because it must outlive its handles
  weft::Transform ship = graph.create();
  weft::Transform turret = graph.create(ship);
  weft::Transform shell = graph.create(turret);
  ship.set_position({10, 0, 0});
  shell.set_position({0, 0, -2});
  graph.update();

  if (const weft::Result<void> aimed = turret.look_at({20, 0, 0}); !aimed) {
    std::puts(aimed.error().message.c_str());
    return 1;
  }
  graph.update();

  if (const weft::Result<void> fired = shell.clear_parent_keeping_world(); !fired) {
    std::puts(fired.error().message.c_str());
    return 1;
  }
  ship.translate({0, 0, 50});
  graph.update();
  const glm::vec3 at = shell.world_position();
  std::printf("the shell is at x = %.0f, z = %.0f\n", at.x, at.z);  // 12 and 0
}
