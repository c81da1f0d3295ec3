// A knight holds a sword in an animated hand, and both come back from a save.
#include <cstdio>
#include <vector>

#include <weft/level.hpp>

weft::Prefab make_knight() {
  const std::vector<weft::PrefabNode> nodes{{"body", {}, std::nullopt}, {"hand", {}, 0}};
  weft::AnimationChannel raise;
  raise.node = 1;
  raise.times = {0, 1};
  raise.values = {{0, 0, 0, 0}, {0, 2, 0, 0}};
  return *weft::Prefab::compile(nodes, std::vector<weft::AnimationClip>{{"salute", {raise}}});
}

void tick(weft::Level& level, float seconds) {
  level.world().query<weft::Animator, weft::PrefabInstance>().each(
      [&](weft::Animator& animator, weft::PrefabInstance& body) {
        animator.advance(body.prefab(), seconds);
        animator.apply(body);
      });
  level.graph().update();
}

weft::Result<void> play() {
  const weft::Prefab prefab = make_knight();

  weft::Level level;
  weft::World& world = level.world();
  const weft::Entity knight =
      world.create(level.graph().create(), level.graph().instantiate(prefab), weft::Animator{});
  const weft::Entity sword = world.create(level.graph().create());
  if (auto held = level.attach(sword, *world.get<weft::PrefabInstance>(knight)->find("hand")); !held) {
    return held;
  }
  tick(level, 0.25f);

  if (auto named = level.add_prefab("knight", prefab); !named) {
    return named;
  }
  const weft::Result<std::vector<std::byte>> saved = weft::save(level);
  if (!saved) {
    return saved.error();
  }
  world.destroy(knight);  // with the sword, and the nodes of both
  if (auto loaded = weft::load(level, *saved); !loaded) {
    return loaded;
  }
  tick(level, 0.25f);
  std::printf("the sword is at height %g\n", world.get<weft::Transform>(sword)->world_position().y);  // 1
  return {};
}

int main() {
  const weft::Result<void> played = play();
  if (!played) {
    std::puts(played.error().message.c_str());
  }
  return played ? 0 : 1;
}
