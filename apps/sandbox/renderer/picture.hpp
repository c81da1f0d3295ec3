#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/image.hpp"

namespace sandbox {

/// Four bytes each (sRGB red, green and blue, then 255), the top row first.
struct Pixels {
  Size size;
  std::vector<std::uint8_t> bytes;
};

/// What frames are drawn into, with or without a window.
class Picture {
 public:
  Picture(Gpu& gpu, Size size);

  Size size() const noexcept { return size_; }
  /// A `copy_source`, after draw().
  ImageLevel color() const noexcept { return {*color_, size_}; }

  /// Clears it, and executes the secondary buffers of the scene, and then `overlay` unless that is null.
  void draw(VkCommandBuffer commands, std::span<const VkCommandBuffer> scene, VkCommandBuffer overlay) const;

  /// As the last submission drew it. It waits for the GPU.
  Pixels read() const;

 private:
  Gpu& gpu_;
  Size size_;
  TagScope tag_;
  GpuImage color_;
  GpuImage depth_;
  Handle<VkFramebuffer, vkDestroyFramebuffer> framebuffer_;
};

}  // namespace sandbox
