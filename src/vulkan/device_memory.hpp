// What host pages and device pages share: choosing a memory type, and counted allocations.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "memory/page_source.hpp"
#include "vulkan/vulkan_device.hpp"

namespace weft::detail {

struct MemoryWish {
  VkMemoryPropertyFlags with;
  VkMemoryPropertyFlags without = 0;
};

/// The first of the `allowed` types that grants the earliest wish that any does.
std::optional<std::uint32_t> choose_memory_type(const VulkanDevice& device, std::uint32_t allowed,
                                                std::initializer_list<MemoryWish> wishes) noexcept;

/// A block that is one VkDeviceMemory, and counts against the device's limit of those.
class DeviceMemory : public PageBlock {
 public:
  explicit DeviceMemory(VulkanDevice& device) noexcept : device_{device} {}
  ~DeviceMemory() override;

  Result<void> allocate(VkDeviceSize size, std::uint32_t type);

  VkDeviceMemory memory() const noexcept { return memory_; }
  VulkanDevice& device() const noexcept { return device_; }

 private:
  VulkanDevice& device_;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

}  // namespace weft::detail
