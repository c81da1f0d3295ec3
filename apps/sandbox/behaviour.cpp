#include "behaviour.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include <weft/jobs.hpp>

namespace sandbox {
namespace {

constexpr float walking_speed = 1.2f;
constexpr float agility = 3;  // of the gap between the wanted velocity and the real one, closed in a second
constexpr float arrival_distance = 0.5f;
constexpr float personal_space = 2;

/// In [0, 1), by Knuth's MMIX generator. The standard's distributions differ between libraries.
float next_random(Instance& instance) {
  instance.random_state = instance.random_state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<float>(instance.random_state >> 40) * 0x1p-24f;
}

glm::vec2 on_ground(glm::vec3 position) { return {position.x, position.z}; }

void choose_goal(Instance& instance) {
  const glm::vec2 offset{next_random(instance), next_random(instance)};
  instance.goal = instance.home + (offset - 0.5f) * (1.5f * spacing);

  if (const std::vector<weft::CompiledClip>& clips = instance.model->clips; !clips.empty()) {
    instance.clip = &clips[(instance.random_state >> 8) % clips.size()];
    instance.clip_time = next_random(instance) * instance.clip->duration();
    // The new clip may not drive everything that the old one did.
    for (std::size_t node = 0; node < instance.nodes.size(); ++node) {
      instance.nodes[node].set_pose(instance.model->asset.nodes[instance.model->nodes[node]].pose);
    }
  }
}

/// The velocity that leads to the goal, and away from neighbours that are too near.
glm::vec2 steer(const Instance& instance, glm::vec2 position) {
  const glm::vec2 to_goal = instance.goal - position;
  glm::vec2 wanted = to_goal / std::max(glm::length(to_goal), arrival_distance);
  for (const Instance* neighbour : instance.neighbours) {
    if (neighbour) {
      const glm::vec2 away = position - on_ground(neighbour->root.world_matrix()[3]);
      wanted += away * std::max(0.0f, 1 - glm::dot(away, away) / (personal_space * personal_space));
    }
  }
  return wanted * walking_speed;
}

void animate(Instance& instance) {
  if (instance.clip) {
    instance.clip_time += frame_seconds;
    if (const float duration = instance.clip->duration(); instance.clip_time > duration && duration > 0) {
      instance.clip_time = std::fmod(instance.clip_time, duration);  // exact, so the same on every platform
    }
    instance.clip->apply(instance.clip_time, instance.nodes);
  }
}

/// Turns +z, which a glTF model faces, toward `direction`. The bisector of the two gives the half angle.
glm::quat facing(glm::vec2 direction) {
  const glm::vec2 bisector{direction.x, direction.y + glm::length(direction)};
  const float length = glm::length(bisector);
  return length > 1e-6f ? glm::quat{bisector.y / length, 0, bisector.x / length, 0} : glm::quat{0, 0, 1, 0};
}

}  // namespace

void begin_wandering(Instance& instance, glm::vec2 home, std::uint64_t seed) {
  instance.home = home;
  instance.random_state = seed;
  instance.root.set_position({home.x, 0, home.y});
  choose_goal(instance);
}

void wander(Instance& instance) {
  glm::vec2 position = on_ground(instance.root.position());
  if (glm::distance(position, instance.goal) < arrival_distance) {
    choose_goal(instance);
  }

  weft::Async<void> animation = weft::start({.name = "animate"}, [&] { animate(instance); });
  weft::Async<glm::vec2> wanted = weft::start({.name = "steer"}, [&] { return steer(instance, position); });

  instance.velocity += (wanted.await() - instance.velocity) * (agility * frame_seconds);
  position += instance.velocity * frame_seconds;
  instance.root.set_pose({.position = {position.x, 0, position.y}, .rotation = facing(instance.velocity)});
  animation.await();
}

}  // namespace sandbox
