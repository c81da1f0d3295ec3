// A turret on a ship, turned by a keyframe animation.
#include <cstdio>
#include <vector>

#include <weft/scene.hpp>

int main() {
  weft::SceneGraph graph;  // declared first, because it must outlive its handles
  std::vector<weft::Transform> nodes;
  nodes.push_back(graph.create());          // 0: the ship
  nodes.push_back(graph.create(nodes[0]));  // 1: its turret
  nodes.push_back(graph.create(nodes[1]));  // 2: the turret's muzzle
  nodes[0].set_position({10, 0, 0});
  nodes[2].set_position({0, 0, 2});

  const weft::AnimationChannel half_turn{
      .node = 1,
      .path = weft::AnimationPath::rotation,
      .times = {0, 2},
      .values = {{0, 0, 0, 1}, {0, 1, 0, 0}},
  };
  const weft::Result<weft::CompiledClip> sweep = weft::CompiledClip::compile({"sweep", {half_turn}});
  if (!sweep) {
    std::fprintf(stderr, "%s\n", sweep.error().message.c_str());
    return 1;
  }

  for (const float seconds : {0.0f, 1.0f, 2.0f}) {
    sweep->apply(seconds, nodes);
    graph.update();
    const glm::vec3 muzzle = nodes[2].world_matrix()[3];
    std::printf("at %.0f s the muzzle is at x = %.1f, z = %.1f\n", seconds, muzzle.x, muzzle.z);
  }
}
