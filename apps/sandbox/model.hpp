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
  /// All of the file but its animations, which are in `prefab`.
  weft::gltf::Asset asset;
  /// For each node of a copy, its index in `asset.nodes`. Parents come before their children.
  std::vector<std::uint32_t> nodes;
  /// For each of `asset.nodes`, its index in a copy, or `not_in_scene`.
  std::vector<std::uint32_t> index_in_model;
  /// Its clips are in the file's order.
  weft::Prefab prefab;
  std::uint64_t triangles = 0;
  /// The berry, of one node, that each copy grows and throws. Null for a model from a file.
  std::unique_ptr<const Model> prop;
};

weft::Result<Model> make_model(std::string name, weft::gltf::Asset asset);

}  // namespace sandbox
