#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <vulkan/vulkan_core.h>

#include <weft/base/result.hpp>

namespace weft::detail {
struct VulkanDevice;
}

namespace weft::vulkan {

struct DeviceOptions {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;

  /// With the `timelineSemaphore` feature on, from Vulkan 1.2 or from VK_KHR_timeline_semaphore.
  VkDevice device = VK_NULL_HANDLE;

  /// `vkGetInstanceProcAddr`, the loader's or volk's. Weft calls only what it finds through this, and through
  /// the `vkGetDeviceProcAddr` that this gives.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;

  /// How many memory allocations all pools of this Device may hold together. `maxMemoryAllocationCount`
  /// applies if it is lower. Set it to leave some for allocations of your own.
  std::uint32_t max_allocations = UINT32_MAX;
};

/// Weft's view of your VkDevice, which it does not own. Copies are the same Device, and whatever is made from
/// one keeps a copy. Destroy all that before the VkDevice, and only when the GPU is done with it.
class Device {
 public:
  /// Fails if a handle is null or a function is missing.
  static Result<Device> create(const DeviceOptions& options);

 private:
  friend struct detail::VulkanDevice;

  explicit Device(std::shared_ptr<detail::VulkanDevice> state) noexcept : state_{std::move(state)} {}

  std::shared_ptr<detail::VulkanDevice> state_;
};

/// Success for VK_SUCCESS and the other codes that are no errors, or an error such as
/// "vkQueueSubmit failed with VK_ERROR_DEVICE_LOST".
Result<void> to_result(VkResult code, std::string_view call);

}  // namespace weft::vulkan
