// Copies of a prefab, one of which fades from one clip to another.
#include <cstdio>
#include <vector>

#include <weft/scene.hpp>

int main() {
  const std::vector<weft::PrefabNode> nodes{{"tower", {}, {}}, {"flag", {}, 0}};
  const weft::AnimationChannel up{.node = 1, .times = {0, 2}, .values = {{0, 0, 0, 0}, {0, 8, 0, 0}}};
  const weft::AnimationChannel down{.node = 1, .times = {0}, .values = {{0, 0, 0, 0}}};
  const std::vector<weft::AnimationClip> clips{{"raise", {up}}, {"lower", {down}}};
  const weft::Result<weft::Prefab> prefab = weft::Prefab::compile(nodes, clips);
  if (!prefab) {
    std::puts(prefab.error().message.c_str());
    return 1;
  }

  weft::SceneGraph graph;
  std::vector<weft::PrefabInstance> towers = graph.instantiate(*prefab, 100);
  const weft::Transform* flag = towers[0].find("flag");

  weft::Animator animator;
  animator.play({.clip = 0, .speed = 2, .looping = weft::Looping::hold});
  for (int frame = 0; frame < 4; ++frame) {
    if (frame == 2) {
      animator.cross_fade({.clip = 1}, 1.0f);
    }
    animator.advance(*prefab, 0.5f);
    animator.apply(towers[0]);
    graph.update();
    std::printf("the flag is at height %g\n", flag->world_position().y);  // 4, 8, 4, 0
  }
}
