// A game runs ahead on a guess of the other player's input, and goes back when the real one arrives.
#include <cstdio>

#include <weft/level.hpp>

void tick(weft::Level& level, float steering) {
  level.world().query<weft::Transform>().each([&](weft::Transform& car) { car.translate({steering, 0, 1}); });
  level.graph().update();
}

int main() {
  weft::Level level;
  const weft::Entity car = level.world().create(level.graph().create());
  const weft::Transform camera = level.graph().create(*level.world().get<weft::Transform>(car));

  weft::LevelCheckpoint confirmed;
  for (const float steering : {1.0f, -3.0f, 5.0f}) {
    if (!confirmed.take(level)) {
      return 1;
    }
    tick(level, 0);  // the guess
    if (!confirmed.restore(level)) {
      return 1;
    }
    tick(level, steering);
    const unsigned long long hash = *weft::state_hash(level);  // to compare with the other player's
    std::printf("the camera is at x = %g, and the hash is %016llx\n", camera.world_position().x, hash);
  }
  return camera.world_position() == glm::vec3{3, 0, 3} ? 0 : 1;
}
