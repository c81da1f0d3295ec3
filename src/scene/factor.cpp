#include "scene/factor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <glm/geometric.hpp>

namespace weft::detail {
namespace {

/// The direction of the part of `v` that is square to the unit vector `axis`. If it has none, any such
/// direction.
glm::dvec3 square_to(const glm::dvec3& axis, const glm::dvec3& v) {
  const glm::dvec3 part = v - glm::dot(v, axis) * axis;
  if (glm::length(part) > 1e-9 * glm::length(v)) {
    return glm::normalize(part);
  }
  return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3{1, 0, 0} : glm::dvec3{0, 1, 0}));
}

}  // namespace

Factors factor(const glm::dmat3& columns, glm::vec3 signs) noexcept {
  // The rotation is built from the longest column down, and its last axis follows from the other two.
  // So a zero column needs no special case, and a mirror comes out as a negative scale.
  std::array order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int i) { return std::pair{-glm::length(columns[i]), i}; });
  const auto [first, second, third] = order;

  Factors factors;
  auto& [axes, scale] = factors;
  if (const double longest = glm::length(columns[first]);
      longest > std::numeric_limits<float>::denorm_min()) {
    axes[first] = columns[first] / longest;
    axes[second] = square_to(axes[first], columns[second]);
    axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
  }
  for (const int i : {1, 2}) {
    if (glm::dot(columns[i], axes[i]) * signs[i] < 0) {  // reversing two axes leaves it a rotation
      axes[i] = -axes[i];
      axes[0] = -axes[0];
    }
  }
  for (int i = 0; i < 3; ++i) {
    scale[i] = glm::dot(columns[i], axes[i]);
  }
  return factors;
}

}  // namespace weft::detail
