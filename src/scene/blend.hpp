// Mixes of two values. A weight of 1 gives exactly the second, whatever the first holds.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace weft::detail {

inline glm::vec3 blend(glm::vec3 from, glm::vec3 to, float weight) noexcept {
  return weight == 1 ? to : from + (to - from) * weight;
}

/// Along the shortest arc, though not quite at constant speed, which in a fade cannot be seen.
inline glm::quat blend(glm::quat from, glm::quat to, float weight) noexcept {
  return weight == 1 ? to
                     : glm::normalize(from * (1 - weight) + to * (glm::dot(from, to) < 0 ? -weight : weight));
}

}  // namespace weft::detail
