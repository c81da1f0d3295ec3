#include "behaviour.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <glm/geometric.hpp>

#include <weft/ecs.hpp>
#include <weft/jobs.hpp>

namespace sandbox {
namespace {

constexpr float walking_speed = 1.2f;
constexpr float agility = 3;  // of the gap between the wanted velocity and the real one, closed in a second
constexpr float arrival_distance = 0.5f;
constexpr float personal_space = 2;
constexpr float fade_seconds = 0.25f;

/// In [0, 1), by Knuth's MMIX generator. The standard's distributions differ between libraries.
float next_random(Walk& walk) {
  walk.random_state = walk.random_state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<float>(walk.random_state >> 40) * 0x1p-24f;
}

glm::vec2 on_ground(glm::vec3 position) { return {position.x, position.z}; }

glm::vec2 random_goal(Walk& walk) {
  const glm::vec2 offset{next_random(walk), next_random(walk)};
  return walk.home + (offset - 0.5f) * (1.5f * spacing);
}

/// Any time in any clip. The prefab has at least one.
weft::Playback random_playback(Walk& walk, const weft::Prefab& prefab) {
  const auto clip = static_cast<std::uint32_t>((walk.random_state >> 8) % prefab.clips().size());
  return {.clip = clip, .time = next_random(walk) * prefab.clips()[clip].duration()};
}

/// The velocity that leads to the goal, and away from neighbours that are too near.
glm::vec2 steer(glm::vec2 position, glm::vec2 goal, const Neighbours& neighbours,
                weft::Lookup<const LastSeen> others) {
  const glm::vec2 to_goal = goal - position;
  glm::vec2 wanted = to_goal / std::max(glm::length(to_goal), arrival_distance);
  for (const weft::Entity entity : neighbours.entities) {
    if (const LastSeen* neighbour = others.get<LastSeen>(entity)) {
      const glm::vec2 away = position - neighbour->position;
      wanted += away * std::max(0.0f, 1 - glm::dot(away, away) / (personal_space * personal_space));
    }
  }
  return wanted * walking_speed;
}

void animate(weft::Animator* animator, weft::PrefabInstance& parts) {
  if (animator) {
    animator->advance(parts.prefab(), frame_seconds);
    animator->apply(parts);
  }
}

/// Turns +z, which a glTF model faces, toward `direction`. The bisector of the two gives the half angle.
glm::quat facing(glm::vec2 direction) {
  const glm::vec2 bisector{direction.x, direction.y + glm::length(direction)};
  const float length = glm::length(bisector);
  return length > 1e-6f ? glm::quat{bisector.y / length, 0, bisector.x / length, 0} : glm::quat{0, 0, 1, 0};
}

/// One frame of one instance. Runs as a job.
void wander(Body& body, glm::vec2 position, Walk& walk, const Neighbours& neighbours,
            weft::Animator* animator, weft::Lookup<const LastSeen> others) {
  const auto steering = [&] { return steer(position, walk.goal, neighbours, others); };
  weft::Async<void> animation = weft::start({.name = "animate"}, [&] { animate(animator, body.parts); });
  weft::Async<glm::vec2> wanted = weft::start({.name = "steer"}, [&] { return steering(); });

  walk.velocity += (wanted.await() - walk.velocity) * (agility * frame_seconds);
  position += walk.velocity * frame_seconds;
  body.root.set_pose({.position = {position.x, 0, position.y}, .rotation = facing(walk.velocity)});
  animation.await();
}

void note_positions(weft::Query<const Body, LastSeen>& walkers) {
  walkers.parallel_each(
      [](const Body& body, LastSeen& seen) { seen.position = on_ground(body.root.world_position()); });
}

void choose_goals(weft::Query<const Body, const LastSeen, Walk, weft::Optional<weft::Animator>>& walkers) {
  walkers.parallel_each([](const Body& body, const LastSeen& seen, Walk& walk, weft::Animator* animator) {
    if (glm::distance(seen.position, walk.goal) < arrival_distance) {
      walk.goal = random_goal(walk);
      if (animator) {
        animator->cross_fade(random_playback(walk, body.parts.prefab()), fade_seconds);
      }
    }
  });
}

/// Waits after each chunk, so that the number of jobs in flight does not grow with the crowd.
void wander_as_jobs(
    weft::Query<Body, const LastSeen, Walk, const Neighbours, weft::Optional<weft::Animator>>& walkers,
    weft::Lookup<const LastSeen> others) {
  walkers.parallel_each_chunk([&](std::span<Body> bodies, std::span<const LastSeen> seen,
                                  std::span<Walk> walks, std::span<const Neighbours> neighbours,
                                  std::span<weft::Animator> animators) {
    const auto wander_row = [&](std::size_t row) {
      wander(bodies[row], seen[row].position, walks[row], neighbours[row],
             animators.empty() ? nullptr : &animators[row], others);
    };
    weft::Counter behaviours;
    // A worker takes its newest job first. So it meets the nodes in rising order, which the CPU can foresee.
    for (std::size_t row = bodies.size(); row-- > 0;) {
      weft::spawn(behaviours, {.name = "wander"}, [&wander_row, row] { wander_row(row); });
    }
    behaviours.wait();
  });
}

}  // namespace

weft::Entity create_wanderer(weft::World& world, Body body, glm::vec2 home, std::uint64_t seed) {
  body.root.set_position({home.x, 0, home.y});
  Walk walk{.home = home, .random_state = seed};
  walk.goal = random_goal(walk);
  if (body.parts.prefab().clips().empty()) {
    return world.create(std::move(body), LastSeen{}, walk, Neighbours{});
  }
  weft::Animator animator;
  animator.play(random_playback(walk, body.parts.prefab()));
  return world.create(std::move(body), LastSeen{}, walk, Neighbours{}, animator);
}

void add_wandering_systems(weft::Schedule& schedule) {
  schedule.add("note positions", note_positions);
  schedule.add("choose goals", choose_goals);
  schedule.add("wander", wander_as_jobs);
}

}  // namespace sandbox
