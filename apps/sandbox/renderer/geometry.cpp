#include "renderer/geometry.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "renderer/pipelines.hpp"

namespace sandbox {
namespace {

using weft::gltf::VertexSet;

/// Appends `make(index)` for each index below `count`, and returns where the first went.
template <class Make>
std::uint64_t append(std::vector<std::byte>& bytes, std::size_t count, Make make) {
  using Element = decltype(make(0));
  static_assert(sizeof(Element) % 4 == 0, "the next array must be aligned");
  const std::size_t start = bytes.size();
  bytes.resize(start + count * sizeof(Element));
  for (std::size_t index = 0; index < count; ++index) {
    const Element element = make(index);
    std::memcpy(&bytes[start + index * sizeof element], &element, sizeof element);
  }
  return start;
}

Vertex make_vertex(const VertexSet& set, std::size_t index) {
  const glm::vec4 color = set.colors.empty() ? glm::vec4{1} : glm::clamp(set.colors[index], 0.0f, 1.0f);
  return {.position = set.positions[index],
          .normal = set.normals.empty() ? glm::vec3{0} : set.normals[index],
          .texcoord = set.texcoords.empty() ? glm::vec2{0} : set.texcoords[index],
          .color = glm::u16vec4{color * 65535.0f + 0.5f}};
}

/// A joint with no weight becomes the first bone, whose matrix exists.
SkinVertex make_skin_vertex(const VertexSet& set, std::size_t index, std::span<const Bone> bones) {
  SkinVertex vertex{.bones = glm::u16vec4{0}, .weights = weights_of(set, index)};
  for (int i = 0; i < 4; ++i) {
    if (vertex.weights[i] != 0) {
      const auto bone =
          std::ranges::lower_bound(bones, std::uint32_t{set.joints[index][i]}, {}, &Bone::matrix);
      vertex.bones[i] = static_cast<std::uint16_t>(bone - bones.begin());
    }
  }
  return vertex;
}

}  // namespace

Geometry pack_geometry(const Shape& shape) {
  struct Packed {
    std::optional<std::uint64_t> vertices;
    std::optional<std::uint64_t> skin;
  };
  const std::vector<VertexSet>& sets = shape.model->asset.vertex_sets;
  std::vector<Packed> packed_sets(sets.size());

  Geometry geometry;
  for (const Batch& batch : shape.batches) {
    const VertexSet& set = sets[batch.primitive->vertex_set];
    Packed& packed = packed_sets[batch.primitive->vertex_set];
    if (!packed.vertices) {
      packed.vertices = append(geometry.bytes, set.positions.size(),
                               [&](std::size_t index) { return make_vertex(set, index); });
    }
    if (batch.skinned && !packed.skin) {
      packed.skin = append(geometry.bytes, set.positions.size(),
                           [&](std::size_t index) { return make_skin_vertex(set, index, batch.bones); });
    }
    const std::vector<std::uint32_t>& indices = batch.primitive->indices;
    geometry.batches.push_back({.vertices = *packed.vertices,
                                .skin = packed.skin.value_or(0),
                                .indices = append(geometry.bytes, indices.size(),
                                                  [&](std::size_t index) { return indices[index]; })});
  }
  return geometry;
}

}  // namespace sandbox
