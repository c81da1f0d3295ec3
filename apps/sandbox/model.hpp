#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <weft/gltf.hpp>
#include <weft/scene.hpp>

namespace sandbox {

/// The default scene of an asset, in the form that copies are made from. The nodes of a copy are numbered as
/// in `nodes`, and not as in the file.
struct Model {
  static constexpr std::uint32_t not_in_scene = std::numeric_limits<std::uint32_t>::max();

  std::string name;
  /// All of the file but its animations, which have become `clips`.
  weft::gltf::Asset asset;
  /// For each node of a copy, its index in `asset.nodes`. Parents come before their children.
  std::vector<std::uint32_t> nodes;
  /// For each of `asset.nodes`, its index in a copy, or `not_in_scene`.
  std::vector<std::uint32_t> index_in_model;
  /// In the file's order.
  std::vector<weft::CompiledClip> clips;
  std::uint64_t triangles = 0;
  /// What each copy carries about, if anything.
  std::unique_ptr<const Model> prop;
};

weft::Result<Model> make_model(std::string name, weft::gltf::Asset asset);

/// A copy of the model in its rest pose, with its roots under `parent`: a handle for each of `model.nodes`.
std::vector<weft::Transform> instantiate(const Model& model, weft::SceneGraph& graph,
                                         const weft::Transform& parent);

}  // namespace sandbox
