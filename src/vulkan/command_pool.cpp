#include "vulkan/command_pool.hpp"

namespace weft::detail {

Result<VkCommandBuffer> VulkanCommandPool::next_buffer(VkCommandBufferLevel level) {
  if (needs_reset_) {
    if (const VkResult code = device_.reset_command_pool(device_.handle, handle_, 0); code != VK_SUCCESS) {
      return vulkan::to_result(code, "vkResetCommandPool").error();
    }
    needs_reset_ = false;
    primary_.used = secondary_.used = 0;
  }
  Buffers& buffers = level == VK_COMMAND_BUFFER_LEVEL_PRIMARY ? primary_ : secondary_;
  if (buffers.used == buffers.all.size()) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = handle_,
                                           .level = level,
                                           .commandBufferCount = 1};
    VkCommandBuffer buffer = VK_NULL_HANDLE;
    if (const VkResult code = device_.allocate_command_buffers(device_.handle, &info, &buffer);
        code != VK_SUCCESS) {
      return vulkan::to_result(code, "vkAllocateCommandBuffers").error();
    }
    buffers.all.push_back(buffer);
  }
  return buffers.all[buffers.used++];
}

}  // namespace weft::detail
