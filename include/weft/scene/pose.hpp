#pragma once

#include <cstddef>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace weft {

/// Where a node is, relative to its parent: scaled first, then rotated, then moved. The default is identity.
struct Pose {
  glm::vec3 position{0, 0, 0};
  /// A unit quaternion. Nothing normalises it for you.
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1, 1, 1};

  friend bool operator==(const Pose&, const Pose&) = default;
};

static_assert(sizeof(Pose) == 10 * sizeof(float) && offsetof(glm::quat, x) == 0,
              "Weft needs GLM's default layout: packed vectors, and quaternions stored as x, y, z, w");

}  // namespace weft
