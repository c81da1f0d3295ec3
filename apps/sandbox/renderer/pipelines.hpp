// The render pass, the pipelines that draw in it, and the layouts of what their shaders read.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat3x4.hpp>

#include <weft/gltf.hpp>
#include <weft/jobs/mutex.hpp>

#include "renderer/device.hpp"

namespace sandbox {

/// Of textures and of the picture.
inline constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;

struct Vertex {
  glm::vec3 position;
  /// Zero asks for flat shading.
  glm::vec3 normal;
  glm::vec2 texcoord;
  glm::u16vec4 color;
};

struct SkinVertex {
  /// Indices into the Batch's bones.
  glm::u16vec4 bones;
  glm::vec4 weights;
};

struct OverlayVertex {
  glm::vec2 position;
  glm::vec2 texcoord;
  std::uint32_t color;
};

/// The three rows of an affine matrix.
using GpuMatrix = glm::mat3x4;

// The push constants of shaders/scene.glsl: first the view's, then the draw's.

struct ViewConstants {
  glm::vec2 focal;
  float z_near;
  float fade_begin;
  glm::vec3 up;
  float fade_end;
  glm::vec4 to_sun;
  glm::vec4 background;
};

struct DrawConstants {
  glm::vec4 base_color;
  glm::mat3x2 texture_transform;
  float alpha_cutoff;
  /// In units of a glm::vec4, from the start of the buffer.
  std::uint32_t first_row;
  std::uint32_t matrices_each;
};

static_assert(sizeof(ViewConstants) + sizeof(DrawConstants) <= 128, "no device need offer more");

inline constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// All that tells one scene pipeline from another.
struct PipelineKey {
  weft::gltf::Topology topology;
  weft::gltf::AlphaMode alpha_mode;
  bool skinned;
  bool textured;
  bool lit;
  bool double_sided;
  bool mirrored;

  friend auto operator<=>(const PipelineKey&, const PipelineKey&) = default;
};

/// Every pipeline has one layout: set 0 is host pages with matrices in them, and set 1 a texture.
class Pipelines {
 public:
  Pipelines(const Device& device, VkDescriptorSetLayout host_layout);

  /// It clears the picture, and leaves it ready to be copied from.
  VkRenderPass render_pass() const noexcept { return *render_pass_; }
  VkDescriptorSetLayout texture_layout() const noexcept { return *texture_layout_; }
  VkPipelineLayout layout() const noexcept { return *layout_; }

  // Any job may call these. The first call for a kind creates it, so they are not for frames.
  VkPipeline scene(const PipelineKey& key);
  VkPipeline overlay();
  VkSampler sampler(const weft::gltf::Sampler& wanted);

 private:
  using Pipeline = Handle<VkPipeline, vkDestroyPipeline>;
  using Sampler = Handle<VkSampler, vkDestroySampler>;

  const Device& device_;
  Handle<VkRenderPass, vkDestroyRenderPass> render_pass_;
  Handle<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> texture_layout_;
  Handle<VkPipelineLayout, vkDestroyPipelineLayout> layout_;

  weft::Mutex mutex_;
  std::map<PipelineKey, Pipeline> scene_;
  Pipeline overlay_;
  std::vector<std::pair<weft::gltf::Sampler, Sampler>> samplers_;
};

}  // namespace sandbox
