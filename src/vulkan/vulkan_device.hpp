#pragma once

#include <cstdint>
#include <memory>

#include <weft/base/atomic.hpp>
#include <weft/vulkan/device.hpp>

namespace weft::detail {

/// What a vulkan::Device and all that is made from it share.
struct VulkanDevice {
  static const std::shared_ptr<VulkanDevice>& of(const vulkan::Device& device) noexcept {
    check(device.state_ != nullptr, "a vulkan::Device may not be used after it has been moved from");
    return device.state_;
  }

  VkDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t max_allocations = 0;
  Atomic<std::uint32_t> allocations{0};

  PFN_vkAllocateCommandBuffers allocate_command_buffers = nullptr;
  PFN_vkAllocateDescriptorSets allocate_descriptor_sets = nullptr;
  PFN_vkAllocateMemory allocate_memory = nullptr;
  PFN_vkBeginCommandBuffer begin_command_buffer = nullptr;
  PFN_vkBindBufferMemory bind_buffer_memory = nullptr;
  PFN_vkBindImageMemory bind_image_memory = nullptr;
  PFN_vkCreateBuffer create_buffer = nullptr;
  PFN_vkCreateCommandPool create_command_pool = nullptr;
  PFN_vkCreateDescriptorPool create_descriptor_pool = nullptr;
  PFN_vkCreateDescriptorSetLayout create_descriptor_set_layout = nullptr;
  PFN_vkCreateSemaphore create_semaphore = nullptr;
  PFN_vkDestroyBuffer destroy_buffer = nullptr;
  PFN_vkDestroyCommandPool destroy_command_pool = nullptr;
  PFN_vkDestroyDescriptorPool destroy_descriptor_pool = nullptr;
  PFN_vkDestroyDescriptorSetLayout destroy_descriptor_set_layout = nullptr;
  PFN_vkDestroySemaphore destroy_semaphore = nullptr;
  PFN_vkEndCommandBuffer end_command_buffer = nullptr;
  PFN_vkFlushMappedMemoryRanges flush_mapped_memory_ranges = nullptr;
  PFN_vkFreeMemory free_memory = nullptr;
  PFN_vkGetBufferMemoryRequirements get_buffer_memory_requirements = nullptr;
  PFN_vkGetImageMemoryRequirements get_image_memory_requirements = nullptr;
  PFN_vkGetSemaphoreCounterValue get_semaphore_counter_value = nullptr;
  PFN_vkInvalidateMappedMemoryRanges invalidate_mapped_memory_ranges = nullptr;
  PFN_vkMapMemory map_memory = nullptr;
  PFN_vkQueueSubmit queue_submit = nullptr;
  PFN_vkResetCommandPool reset_command_pool = nullptr;
  PFN_vkUpdateDescriptorSets update_descriptor_sets = nullptr;
};

}  // namespace weft::detail
