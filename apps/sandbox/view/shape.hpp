// What drawing a copy of a model takes, worked out once for all its copies.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/gltf.hpp>

#include "model.hpp"
#include "view/box.hpp"

namespace sandbox {

/// A matrix that moves some vertices, and the box around them before it does.
struct Bone {
  /// Counted from the first matrix of a Part.
  std::uint32_t matrix = 0;
  Box bounds;
};

/// A primitive, skinned or not: what one instanced draw call repeats.
struct Batch {
  const weft::gltf::Primitive* primitive = nullptr;
  const weft::gltf::Material* material = nullptr;
  bool skinned = false;
  /// Only one, unless it is skinned. Then they are the Shape's `bones` of its vertex set.
  std::span<const Bone> bones;
};

/// One use of a batch by a node: what is culled and sorted.
struct Part {
  std::uint32_t batch = 0;
  /// Among the matrices of a copy.
  std::uint32_t first_matrix = 0;
};

/// The matrix of a joint is its node's world matrix times `bind`.
struct Joint {
  /// A node of a copy. A joint that is Model::not_in_scene holds its vertices where they were bound.
  std::uint32_t node = 0;
  glm::mat4 bind{1};
};

/// A copy has the world matrices of `rigid_nodes`, and after them those of `joints`.
struct Shape {
  const Model* model = nullptr;
  /// Stands the rest pose on the ground at its root, at `shown_size`.
  std::optional<glm::mat4> fit;
  std::vector<std::uint32_t> rigid_nodes;
  std::vector<Joint> joints;
  std::vector<Batch> batches;
  std::vector<Part> parts;
  /// For each vertex set that is drawn skinned, the joints that move it, in rising order.
  std::vector<std::vector<Bone>> bones;
  /// For each primitive of each mesh, its one bone when it is drawn rigid.
  std::vector<std::vector<Bone>> rigid_bones;

  std::size_t matrix_count() const noexcept { return rigid_nodes.size() + joints.size(); }

  /// Fills in a copy's matrices. `matrix_of(node)` gives that of one of the model's nodes.
  template <class MatrixOf>
  void pose(const glm::mat4& root, MatrixOf matrix_of, glm::mat4* matrices) const {
    for (const std::uint32_t node : rigid_nodes) {
      *matrices++ = matrix_of(node);
    }
    for (const Joint& joint : joints) {
      *matrices++ = joint.node == Model::not_in_scene ? root : matrix_of(joint.node) * joint.bind;
    }
  }

  /// The box around a copy that has these matrices, but for the parts whose numbers overflow.
  Box bounds(const glm::mat4* matrices) const noexcept;
};

/// The longest side of a model's rest pose as it is shown, in metres. Files differ in scale by thousands.
inline constexpr float shown_size = 2.2f;

enum class Sizing : std::uint8_t { as_made, fitted };

/// The model outlives its shape, and does not move.
weft::Result<Shape> make_shape(const Model& model, Sizing sizing);

/// The weights of a skinned vertex. One that the file gave none follows its first joint.
inline glm::vec4 weights_of(const weft::gltf::VertexSet& vertices, std::size_t vertex) {
  const glm::vec4 weights = vertices.weights[vertex];
  return weights == glm::vec4{0} ? glm::vec4{1, 0, 0, 0} : weights;
}

/// The box around a part as it is posed. A skinned vertex lies between the places where each of its joints
/// alone would take it, so the boxes of the bones enclose it.
inline Box posed_bounds(const Batch& batch, const glm::mat4* matrices) noexcept {
  Box bounds = batch.bones[0].bounds.moved_by(matrices[batch.bones[0].matrix]);
  for (const Bone& bone : batch.bones.subspan(1)) {
    bounds.add(bone.bounds.moved_by(matrices[bone.matrix]));
  }
  return bounds;
}

}  // namespace sandbox
