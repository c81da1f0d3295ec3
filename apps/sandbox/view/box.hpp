#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>

namespace sandbox {

/// An axis-aligned box. It starts empty.
struct Box {
  glm::vec3 min{std::numeric_limits<float>::infinity()};
  glm::vec3 max{-std::numeric_limits<float>::infinity()};

  bool empty() const noexcept { return min.x > max.x; }
  // Halved first, so that the largest floats do not overflow.
  glm::vec3 centre() const noexcept { return max * 0.5f + min * 0.5f; }
  glm::vec3 half_size() const noexcept { return max * 0.5f - min * 0.5f; }

  void add(const Box& other) noexcept {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  void add(glm::vec3 point) noexcept { add(Box{point, point}); }

  /// False for an empty box, and for one whose matrices overflowed.
  bool finite() const noexcept {
    const glm::vec3 size = max - min;
    return size.x >= 0 && size.x + size.y + size.z < std::numeric_limits<float>::infinity();
  }

  /// The box around this one, which is not empty, after an affine `matrix` has moved it.
  Box moved_by(const glm::mat4& matrix) const noexcept {
    const glm::vec3 half = half_size();
    const glm::vec4 middle = matrix * glm::vec4{centre(), 1};
    const glm::vec4 reach =
        glm::abs(matrix[0] * half.x) + glm::abs(matrix[1] * half.y) + glm::abs(matrix[2] * half.z);
    return {middle - reach, middle + reach};
  }
};

}  // namespace sandbox
