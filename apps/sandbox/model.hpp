#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <weft/gltf.hpp>
#include <weft/scene.hpp>

namespace sandbox {

/// The default scene of an asset, in the form that copies are made from.
struct Model {
  struct Node {
    std::uint32_t index_in_file = 0;
    /// An earlier one of `nodes`.
    std::optional<std::uint32_t> parent;
    weft::Pose pose;
  };

  std::string name;
  std::vector<Node> nodes;
  /// In the file's order. They play on what instantiate() returns.
  std::vector<weft::CompiledClip> clips;
  std::uint64_t triangles = 0;
};

weft::Result<Model> make_model(std::string name, weft::gltf::Asset asset);

/// A copy of the model in its rest pose, with its roots under `parent`: a handle for each of `model.nodes`.
std::vector<weft::Transform> instantiate(const Model& model, weft::SceneGraph& graph,
                                         const weft::Transform& parent);

}  // namespace sandbox
