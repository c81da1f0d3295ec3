#pragma once

#include <cstddef>

#include <weft/vulkan/host_pages.hpp>

#include "vulkan/device_memory.hpp"

namespace weft::detail {

/// Mapped memory, one buffer over all of it, and the descriptor set of that buffer.
class HostBlock final : public DeviceMemory {
 public:
  using DeviceMemory::DeviceMemory;
  ~HostBlock() override;

  /// Whatever this has made by the time that it fails, the destructor undoes.
  Result<void> create(std::size_t size, vulkan::HostAccess access, VkDescriptorSetLayout layout);

  VkBuffer buffer() const noexcept { return buffer_; }
  VkDescriptorSet set() const noexcept { return set_; }
  bool is_coherent() const noexcept { return coherent_; }

 private:
  Result<void> create_buffer(VkDeviceSize size);
  Result<void> bind_and_map(vulkan::HostAccess access);
  Result<void> describe(VkDeviceSize size, VkDescriptorSetLayout layout);

  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDescriptorPool descriptors_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  bool coherent_ = false;
};

/// The layout that HostPages::set_layout() describes.
Result<VkDescriptorSetLayout> create_host_set_layout(const VulkanDevice& device);

}  // namespace weft::detail
