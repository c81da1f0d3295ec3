// The game code: what each copy of a scene does in a frame.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

#include <weft/scene.hpp>

#include "model.hpp"

namespace sandbox {

inline constexpr float frame_seconds = 1.0f / 60;
/// How far apart instances start, in metres.
inline constexpr float spacing = 4;

/// One copy of a model. During a frame only its own behaviour writes it; others may read the world matrix of
/// its root, which is the last frame's. So no result depends on the order in which behaviours run.
struct Instance {
  const Model* model = nullptr;
  /// Carries the model over the ground.
  weft::Transform root;
  std::vector<weft::Transform> nodes;
  /// Those that it keeps its distance from. Any may be null.
  std::array<const Instance*, 4> neighbours{};

  // On the ground, as (x, z).
  glm::vec2 home{0, 0};
  glm::vec2 goal{0, 0};
  glm::vec2 velocity{0, 0};

  /// Null when the model has no animation.
  const weft::CompiledClip* clip = nullptr;
  float clip_time = 0;

  std::uint64_t random_state = 0;
};

/// Puts a new instance at `home`, partway through a clip. `seed` decides all that it will ever do.
void begin_wandering(Instance& instance, glm::vec2 home, std::uint64_t seed);

/// One frame of walking from goal to goal near home, with another clip on the way to each. Runs as a job.
void wander(Instance& instance);

}  // namespace sandbox
