#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "view/shape.hpp"

namespace sandbox {

/// Where a batch's arrays begin in its model's geometry, in bytes.
struct GeometryOffsets {
  std::uint64_t vertices = 0;
  /// Only if the batch is skinned.
  std::uint64_t skin = 0;
  std::uint64_t indices = 0;
};

/// All the vertices and indices of a shape, as the pipelines read them. What batches share is there once.
struct Geometry {
  std::vector<std::byte> bytes;
  std::vector<GeometryOffsets> batches;
};

Geometry pack_geometry(const Shape& shape);

}  // namespace sandbox
