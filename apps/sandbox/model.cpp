#include "model.hpp"

#include <utility>

#include <fmt/core.h>

namespace sandbox {

weft::Result<Model> make_model(std::string name, weft::gltf::Asset asset) {
  const weft::gltf::Scene& scene = asset.scenes[asset.default_scene];
  Model model;
  model.name = std::move(name);
  model.triangles = weft::gltf::count_triangles(asset, scene);
  model.nodes = weft::gltf::list_nodes(asset, scene);
  model.index_in_model.assign(asset.nodes.size(), Model::not_in_scene);
  for (std::uint32_t node = 0; node < model.nodes.size(); ++node) {
    model.index_in_model[model.nodes[node]] = node;
  }

  for (weft::AnimationClip& clip : std::exchange(asset.animations, {})) {
    for (weft::AnimationChannel& channel : clip.channels) {
      channel.node = model.index_in_model[channel.node];
    }
    std::erase_if(clip.channels,
                  [](const weft::AnimationChannel& channel) { return channel.node == Model::not_in_scene; });
    weft::Result<weft::CompiledClip> compiled = weft::CompiledClip::compile(clip);
    if (!compiled) {
      return weft::Error{fmt::format("{}: {}", model.name, compiled.error().message)};
    }
    model.clips.push_back(*std::move(compiled));
  }
  model.asset = std::move(asset);
  return model;
}

std::vector<weft::Transform> instantiate(const Model& model, weft::SceneGraph& graph,
                                         const weft::Transform& parent) {
  std::vector<weft::Transform> nodes;
  nodes.reserve(model.nodes.size());
  for (const std::uint32_t index : model.nodes) {
    const weft::gltf::Node& node = model.asset.nodes[index];
    nodes.push_back(graph.create(node.parent ? nodes[model.index_in_model[*node.parent]] : parent));
    nodes.back().set_pose(node.pose);
  }
  return nodes;
}

}  // namespace sandbox
