// From what is seen to command buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/memory.hpp>

#include "renderer/sight.hpp"

namespace sandbox {

/// Linear RGBA.
inline constexpr glm::vec4 background_color{0.33f, 0.47f, 0.66f, 1};

struct DrawCounts {
  std::uint64_t draw_calls = 0;
  std::uint64_t triangles = 0;
};

struct SceneCommands {
  /// Secondary buffers, to be executed in order.
  std::span<const VkCommandBuffer> buffers;
  DrawCounts counts;
};

/// Sorts the parts into instanced draws, and has many jobs record them. From a job.
SceneCommands record_scene(Gpu& gpu, const Sight& sight, weft::CpuPages& pages, weft::MemoryTag tag);

/// One draw call of an overlay.
struct OverlayDraw {
  VkRect2D clip;
  std::uint32_t first_index;
  std::uint32_t index_count;
  std::int32_t first_vertex;
};

/// Flat triangles over the scene, in pixels. All of it is in the frame's pages.
struct OverlayDraws {
  VkDescriptorSet texture = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
  /// Of OverlayVertex.
  weft::vulkan::HostSlice vertices;
  /// Of 16 bits each.
  weft::vulkan::HostSlice indices;
  std::span<const OverlayDraw> draws;
};

VkCommandBuffer record_overlay(Gpu& gpu, const OverlayDraws& overlay, Size size, weft::MemoryTag tag);

}  // namespace sandbox
