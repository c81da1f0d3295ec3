#include "view/ground.hpp"

#include <cstdint>

#include <glm/ext/matrix_transform.hpp>

namespace sandbox {
namespace {

// In metres.
constexpr float ground_reach = 4096;
constexpr float pattern_width = 4;
/// Keeps a flat model from fighting with the ground for depth.
constexpr float ground_level = -0.02f;

weft::gltf::Image make_pattern() {
  constexpr std::uint8_t dark = 242;
  return {.width = 2,
          .height = 2,
          .pixels = {255, 255, 255, 255, dark, dark, dark, 255, dark, dark, dark, 255, 255, 255, 255, 255}};
}

}  // namespace

weft::gltf::Asset make_ground() {
  weft::gltf::Asset asset;
  weft::gltf::VertexSet& vertices = asset.vertex_sets.emplace_back();
  for (const glm::vec2 corner : {glm::vec2{-1, -1}, {-1, 1}, {1, 1}, {1, -1}}) {
    vertices.positions.emplace_back(corner.x * ground_reach, 0, corner.y * ground_reach);
    vertices.texcoords.push_back(corner * ground_reach / pattern_width);
  }
  asset.images.push_back(make_pattern());
  asset.materials.push_back({.base_color = {0.52f, 0.52f, 0.48f, 1},
                             .base_color_texture = {{.sampler = {.magnify = weft::gltf::Filter::nearest}}},
                             .unlit = true});
  asset.meshes.emplace_back().primitives.push_back({.indices = {0, 1, 2, 0, 2, 3},
                                                    .material = 0,
                                                    .bounds_min = vertices.positions[0],
                                                    .bounds_max = vertices.positions[2]});
  asset.nodes.emplace_back().mesh = 0;
  asset.scenes.emplace_back().roots = {0};
  return asset;
}

glm::mat4 place_ground(glm::vec3 target) noexcept {
  const glm::vec3 snapped = glm::round(target / pattern_width) * pattern_width;
  return glm::translate(glm::mat4{1}, {snapped.x, ground_level, snapped.z});
}

}  // namespace sandbox
