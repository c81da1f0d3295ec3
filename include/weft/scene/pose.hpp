#pragma once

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

}  // namespace weft
