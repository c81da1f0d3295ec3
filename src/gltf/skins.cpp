#include <algorithm>

#include "gltf/convert.hpp"

namespace weft::gltf::detail {
namespace {

Result<Skin> convert_skin(const tinygltf::Skin& source, const Accessors& accessors) {
  Skin skin{.name = source.name,
            .joints = {source.joints.begin(), source.joints.end()},
            .inverse_bind_matrices = {}};
  if (source.inverseBindMatrices >= 0) {
    Result<std::vector<glm::mat4>> matrices =
        accessors.read<glm::mat4>(source.inverseBindMatrices, ElementType::mat4);
    WEFT_TRY(matrices);
    if (matrices->size() < skin.joints.size()) {
      return error("it has ", skin.joints.size(), " joints, but only ", matrices->size(),
                   " inverse bind matrices");
    }
    skin.inverse_bind_matrices = *std::move(matrices);
  }
  skin.inverse_bind_matrices.resize(skin.joints.size(), glm::mat4{1});
  return skin;
}

/// For each mesh, how many joints a skin must have for it.
std::vector<std::size_t> count_joints_needed(const Asset& asset) {
  std::vector<std::size_t> by_vertex_set;
  for (const VertexSet& vertices : asset.vertex_sets) {
    std::size_t& needed = by_vertex_set.emplace_back(0);
    for (const glm::u16vec4& joints : vertices.joints) {
      needed = std::max(needed, std::size_t{1} + std::max({joints.x, joints.y, joints.z, joints.w}));
    }
  }
  std::vector<std::size_t> by_mesh;
  for (const Mesh& mesh : asset.meshes) {
    std::size_t& needed = by_mesh.emplace_back(0);
    for (const Primitive& primitive : mesh.primitives) {
      needed = std::max(needed, by_vertex_set[primitive.vertex_set]);
    }
  }
  return by_mesh;
}

}  // namespace

Result<void> convert_skins(const tinygltf::Model& model, const Accessors& accessors, Asset& asset) {
  WEFT_TRY(convert_each("skins", model.skins, asset.skins,
                        [&](const tinygltf::Skin& skin) { return convert_skin(skin, accessors); }));

  const std::vector<std::size_t> joints_needed = count_joints_needed(asset);
  for (std::size_t i = 0; i < asset.nodes.size(); ++i) {
    const Node& node = asset.nodes[i];
    if (node.mesh && node.skin && joints_needed[*node.mesh] > asset.skins[*node.skin].joints.size()) {
      return error("nodes[", i, "]: its mesh uses joint ", joints_needed[*node.mesh] - 1,
                   ", which is out of range: its skin has ", asset.skins[*node.skin].joints.size());
    }
  }
  return {};
}

}  // namespace weft::gltf::detail
