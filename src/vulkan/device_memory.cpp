#include "vulkan/device_memory.hpp"

#include <string>

namespace weft::detail {

std::optional<std::uint32_t> choose_memory_type(const VulkanDevice& device, std::uint32_t allowed,
                                                std::initializer_list<MemoryWish> wishes) noexcept {
  // These need features of their own, or are meant for transient attachments only.
  constexpr VkMemoryPropertyFlags special = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT |
                                            VK_MEMORY_PROPERTY_PROTECTED_BIT |
                                            VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
  for (const MemoryWish& wish : wishes) {
    for (std::uint32_t type = 0; type < device.memory.memoryTypeCount; ++type) {
      const VkMemoryPropertyFlags flags = device.memory.memoryTypes[type].propertyFlags;
      if ((allowed >> type & 1U) != 0 && (flags & (wish.with | wish.without | special)) == wish.with) {
        return type;
      }
    }
  }
  return std::nullopt;
}

DeviceMemory::~DeviceMemory() {
  if (memory_ != VK_NULL_HANDLE) {
    device_.free_memory(device_.handle, memory_, nullptr);
    device_.allocations.fetch_sub(1);
  }
}

Result<void> DeviceMemory::allocate(VkDeviceSize size, std::uint32_t type) {
  // Asking for more than the heap has is not merely refused, but invalid.
  const VkDeviceSize heap_size = device_.memory.memoryHeaps[device_.memory.memoryTypes[type].heapIndex].size;
  if (size > heap_size) {
    return Error{"the heap of memory type " + std::to_string(type) + " has only " +
                 std::to_string(heap_size) + " bytes"};
  }
  for (std::uint32_t count = device_.allocations.load();;) {
    if (count >= device_.max_allocations) {
      return Error{"the device's limit of " + std::to_string(device_.max_allocations) +
                   " memory allocations is reached"};
    }
    if (device_.allocations.compare_exchange_weak(count, count + 1)) {
      break;
    }
  }
  const VkMemoryAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = type};
  const VkResult code = device_.allocate_memory(device_.handle, &info, nullptr, &memory_);
  if (code != VK_SUCCESS) {
    memory_ = VK_NULL_HANDLE;  // a call that fails leaves it undefined
    device_.allocations.fetch_sub(1);
  }
  return vulkan::to_result(code, "vkAllocateMemory");
}

}  // namespace weft::detail
