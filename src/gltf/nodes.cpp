#include <algorithm>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/convert.hpp"
#include "scene/factor.hpp"

namespace weft::gltf::detail {
namespace {

Result<Pose> decompose(const glm::dmat4& matrix) {
  const glm::dvec4 last_row{matrix[0].w, matrix[1].w, matrix[2].w, matrix[3].w};
  if (glm::distance(last_row, glm::dvec4{0, 0, 0, 1}) > 1e-4) {
    return error("the last row of its matrix is not 0, 0, 0, 1");
  }

  const glm::dmat3 columns{matrix};
  const double longest =
      std::max({glm::length(columns[0]), glm::length(columns[1]), glm::length(columns[2])});
  if (longest > std::numeric_limits<float>::max()) {
    return error("the scale of its matrix is not finite as a float");
  }

  const auto [axes, scale] = weft::detail::factor(columns);
  for (int i = 0; i < 3; ++i) {
    // The slack is for exporters that print few digits.
    if (glm::distance(columns[i], scale[i] * axes[i]) > 0.01 * longest) {
      return error("its matrix shears, so it is not a translation, a rotation and a scale");
    }
  }
  return Pose{.position = glm::vec3{matrix[3]}, .rotation = glm::quat{glm::quat_cast(axes)}, .scale = scale};
}

Result<Pose> pose_of(const tinygltf::Node& node) {
  if (!node.matrix.empty()) {
    return decompose(glm::make_mat4(node.matrix.data()));
  }
  Pose pose;
  if (!node.translation.empty()) {
    pose.position = glm::make_vec3(node.translation.data());
  }
  if (!node.scale.empty()) {
    pose.scale = glm::make_vec3(node.scale.data());
  }
  if (!node.rotation.empty()) {
    const glm::dquat rotation{node.rotation[3], node.rotation[0], node.rotation[1], node.rotation[2]};
    if (glm::length(rotation) < 1e-9) {
      return error("its rotation is zero, and should be a unit quaternion");
    }
    pose.rotation = glm::quat{glm::normalize(rotation)};
  }
  return pose;
}

Result<Node> convert_node(const tinygltf::Node& node) {
  const Result<Pose> pose = pose_of(node);
  WEFT_TRY(pose);
  return Node{.name = node.name,
              .pose = *pose,
              .parent = std::nullopt,
              .children = {node.children.begin(), node.children.end()},
              .mesh = optional_index(node.mesh),
              .skin = optional_index(node.skin),
              .camera = optional_index(node.camera)};
}

Result<void> link_parents(std::vector<Node>& nodes) {
  for (std::uint32_t parent = 0; parent < nodes.size(); ++parent) {
    for (const std::uint32_t child : nodes[parent].children) {
      if (const std::optional<std::uint32_t> other = std::exchange(nodes[child].parent, parent)) {
        return *other == parent
                   ? error("nodes[", parent, "] has nodes[", child, "] as a child twice")
                   : error("nodes[", child, "] has two parents, nodes[", *other, "] and nodes[", parent, "]");
      }
    }
  }
  return {};
}

Scene scene_of_all_roots(const std::vector<Node>& nodes) {
  Scene scene;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].parent) {
      scene.roots.push_back(i);
    }
  }
  return scene;
}

// With one parent each, the nodes that no root reaches are those on a cycle or below one.
Result<void> check_for_cycles(const Asset& asset, const Scene& all_roots) {
  std::vector<bool> seen(asset.nodes.size());
  for (const std::uint32_t node : list_nodes(asset, all_roots)) {
    seen[node] = true;
  }
  auto node = static_cast<std::size_t>(std::ranges::find(seen, false) - seen.begin());
  if (node == seen.size()) {
    return {};
  }
  while (!seen[node]) {
    seen[node] = true;
    node = asset.nodes[node].parent.value_or(node);
  }
  return error("nodes[", node, "] is its own ancestor: the nodes form a cycle");
}

Result<Scene> convert_scene(const tinygltf::Scene& source, const std::vector<Node>& nodes) {
  Scene scene{.name = source.name, .roots = {source.nodes.begin(), source.nodes.end()}};
  for (const std::uint32_t root : scene.roots) {
    if (const std::optional<std::uint32_t> parent = nodes[root].parent) {
      return error("its root nodes[", root, "] is a child of nodes[", *parent, "]");
    }
  }
  std::vector<std::uint32_t> sorted = scene.roots;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    return error("it has nodes[", *twice, "] twice");
  }
  return scene;
}

}  // namespace

Result<void> convert_nodes_and_scenes(const tinygltf::Model& model, Asset& asset) {
  WEFT_TRY(convert_each("nodes", model.nodes, asset.nodes, convert_node));
  WEFT_TRY(link_parents(asset.nodes));
  Scene all_roots = scene_of_all_roots(asset.nodes);
  WEFT_TRY(check_for_cycles(asset, all_roots));

  WEFT_TRY(convert_each("scenes", model.scenes, asset.scenes,
                        [&](const tinygltf::Scene& scene) { return convert_scene(scene, asset.nodes); }));
  if (asset.scenes.empty()) {
    asset.scenes.push_back(std::move(all_roots));
  }
  asset.default_scene = optional_index(model.defaultScene).value_or(0);
  return {};
}

}  // namespace weft::gltf::detail
