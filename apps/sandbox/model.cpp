#include "model.hpp"

#include <limits>
#include <utility>

#include <fmt/core.h>

namespace sandbox {

weft::Result<Model> make_model(std::string name, weft::gltf::Asset asset) {
  const weft::gltf::Scene& scene = asset.scenes[asset.default_scene];
  Model model;
  model.name = std::move(name);
  model.triangles = weft::gltf::count_triangles(asset, scene);

  constexpr std::uint32_t not_in_scene = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> index_in_model(asset.nodes.size(), not_in_scene);
  for (const std::uint32_t index : weft::gltf::list_nodes(asset, scene)) {
    const weft::gltf::Node& node = asset.nodes[index];
    index_in_model[index] = static_cast<std::uint32_t>(model.nodes.size());
    model.nodes.push_back(
        {index, node.parent ? std::optional{index_in_model[*node.parent]} : std::nullopt, node.pose});
  }

  for (weft::AnimationClip& clip : asset.animations) {
    for (weft::AnimationChannel& channel : clip.channels) {
      channel.node = index_in_model[channel.node];
    }
    std::erase_if(clip.channels,
                  [](const weft::AnimationChannel& channel) { return channel.node == not_in_scene; });
    weft::Result<weft::CompiledClip> compiled = weft::CompiledClip::compile(clip);
    if (!compiled) {
      return weft::Error{fmt::format("{}: {}", model.name, compiled.error().message)};
    }
    model.clips.push_back(*std::move(compiled));
  }
  return model;
}

std::vector<weft::Transform> instantiate(const Model& model, weft::SceneGraph& graph,
                                         const weft::Transform& parent) {
  std::vector<weft::Transform> nodes;
  nodes.reserve(model.nodes.size());
  for (const Model::Node& node : model.nodes) {
    nodes.push_back(graph.create(node.parent ? nodes[*node.parent] : parent));
    nodes.back().set_pose(node.pose);
  }
  return nodes;
}

}  // namespace sandbox
