// Geometry in the form that a renderer draws: indexed lists, whatever form the file had.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace weft::gltf {

/// Vertices, which several primitives may share. Each array is empty or as long as `positions`.
struct VertexSet {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  /// The coordinates that the material's base-colour texture uses; with no texture, the first set.
  std::vector<glm::vec2> texcoords;
  /// Linear RGBA, to be multiplied with the base colour.
  std::vector<glm::vec4> colors;
  /// Indices into the joints of the skin of the node that draws these vertices. Empty if `weights` is.
  std::vector<glm::u16vec4> joints;
  /// They sum to 1, unless the file gave a vertex no weight at all.
  std::vector<glm::vec4> weights;
};

/// What each one, two or three indices make. Strips, loops and fans are unrolled to these.
enum class Topology : std::uint8_t { points, lines, triangles };

/// One draw call's worth of a mesh.
struct Primitive {
  Topology topology = Topology::triangles;
  /// An index into Asset::vertex_sets.
  std::uint32_t vertex_set = 0;
  /// Never empty. A triangle's front is counter-clockwise, unless its node's world matrix mirrors.
  std::vector<std::uint32_t> indices;
  /// An index into Asset::materials. With none, a default-constructed Material applies.
  std::optional<std::uint32_t> material;
  /// The corners of the box around the vertices that `indices` names, before any skinning.
  glm::vec3 bounds_min{0, 0, 0};
  glm::vec3 bounds_max{0, 0, 0};
};

struct Mesh {
  std::string name;
  /// Those of the file's primitives that have something to draw.
  std::vector<Primitive> primitives;
};

}  // namespace weft::gltf
