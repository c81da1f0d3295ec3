#pragma once

#include <cstddef>
#include <vector>

#include "vulkan/vulkan_device.hpp"

namespace weft::detail {

/// One VkCommandPool and its buffers, for one thread at a time.
class VulkanCommandPool {
 public:
  VulkanCommandPool(const VulkanDevice& device, VkCommandPool handle) noexcept
      : device_{device}, handle_{handle} {}
  VulkanCommandPool(const VulkanCommandPool&) = delete;
  VulkanCommandPool& operator=(const VulkanCommandPool&) = delete;
  ~VulkanCommandPool() { device_.destroy_command_pool(device_.handle, handle_, nullptr); }

  /// The reset itself is left to the next thread that records. So recycling makes no call that could meet a
  /// recording, and costs the main thread nothing.
  void recycle() noexcept { needs_reset_ = true; }

  Result<VkCommandBuffer> next_buffer(VkCommandBufferLevel level);

 private:
  struct Buffers {
    /// A worker's share differs from frame to frame, so without room to spare this would grow for long.
    Buffers() { all.reserve(64); }

    std::vector<VkCommandBuffer> all;
    std::size_t used = 0;
  };

  const VulkanDevice& device_;
  VkCommandPool handle_;
  bool needs_reset_ = false;
  Buffers primary_;
  Buffers secondary_;
};

}  // namespace weft::detail
