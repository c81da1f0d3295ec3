#pragma once

#include <glm/mat3x3.hpp>

namespace weft::detail {

/// A rotation and a scale. Each column of the matrix that they came from is `axes[i] * scale[i]`, plus what
/// shears it.
struct Factors {
  glm::dmat3 axes{1};
  glm::dvec3 scale{0};
};

/// Works for any finite matrix, also one with a scale of zero, on which glm::decompose gives up. Scales are
/// negative where `signs` is, except that x's is the opposite if the matrix's handedness needs that.
Factors factor(const glm::dmat3& columns, glm::vec3 signs = {1, 1, 1}) noexcept;

}  // namespace weft::detail
