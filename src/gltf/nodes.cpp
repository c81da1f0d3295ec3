#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/convert.hpp"

namespace weft::gltf::detail {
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

// glm::decompose gives up on a zero scale, which files use to hide a node. Here the rotation is built from
// the longest column down, and its last axis follows from the other two. So a zero column needs no special
// case, and a mirror comes out as a negative scale.
Result<Pose> decompose(const glm::dmat4& matrix) {
  const glm::dvec4 last_row{matrix[0].w, matrix[1].w, matrix[2].w, matrix[3].w};
  if (glm::distance(last_row, glm::dvec4{0, 0, 0, 1}) > 1e-4) {
    return error("the last row of its matrix is not 0, 0, 0, 1");
  }

  const glm::dmat3 columns{matrix};
  std::array order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int i) { return std::pair{-glm::length(columns[i]), i}; });
  const auto [first, second, third] = order;
  const double longest = glm::length(columns[first]);
  if (longest > std::numeric_limits<float>::max()) {
    return error("the scale of its matrix is not finite as a float");
  }

  glm::dmat3 axes{1};
  if (longest > std::numeric_limits<float>::denorm_min()) {
    axes[first] = columns[first] / longest;
    axes[second] = square_to(axes[first], columns[second]);
    axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
  }

  glm::dvec3 scale{0};
  for (int i = 0; i < 3; ++i) {
    scale[i] = glm::dot(columns[i], axes[i]);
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
