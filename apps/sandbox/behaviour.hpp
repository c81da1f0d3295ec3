// The game code: what a copy of a scene is made of, and the systems that move it. A copy is an entity with a
// Body, a LastSeen, a Walk and Neighbours, and with a weft::Animator if its model has clips.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/vec2.hpp>

#include <weft/ecs/entity.hpp>
#include <weft/scene.hpp>

#include "model.hpp"

namespace weft {
class Schedule;
class World;
}  // namespace weft

namespace sandbox {

inline constexpr float frame_seconds = 1.0f / 60;
/// How far apart instances start, in metres.
inline constexpr float spacing = 4;

/// During a frame only the instance's own behaviour writes its nodes. Others may read their world matrices,
/// which are the last frame's. So no result depends on the order in which behaviours run.
struct Body {
  const Model* model = nullptr;
  /// How many instances were placed before this one.
  std::size_t number = 0;
  /// Carries the parts over the ground.
  weft::Transform root;
  weft::PrefabInstance parts;
};

/// Where the last frame's world matrix put an instance, as (x, z). Neighbours read this, which is packed, to
/// save two cache misses each in the graph.
struct LastSeen {
  glm::vec2 position{0, 0};
};

struct Walk {
  // On the ground, as (x, z).
  glm::vec2 home{0, 0};
  glm::vec2 goal{0, 0};
  glm::vec2 velocity{0, 0};

  std::uint64_t random_state = 0;
};

/// Those that an instance keeps its distance from. Any may be null.
struct Neighbours {
  std::array<weft::Entity, 4> entities;
};

/// A new instance at `home`, partway through a clip and with no neighbours. `seed` decides where it will go.
weft::Entity create_wanderer(weft::World& world, Body body, glm::vec2 home, std::uint64_t seed);

/// Instances walk from goal to goal near home, with another clip on the way to each.
void add_wandering_systems(weft::Schedule& schedule);

}  // namespace sandbox
