#include <weft/vulkan/device.hpp>

#include <algorithm>
#include <string>

#include "vulkan/vulkan_device.hpp"

namespace weft::vulkan {
namespace {

/// Looks functions up, and notes the first that is missing.
template <class Lookup, class Handle>
struct FunctionLoader {
  template <class Function>
  void operator()(Function& function, const char* name, const char* extension_name = nullptr) {
    PFN_vkVoidFunction found = lookup(handle, name);
    if (found == nullptr && extension_name != nullptr) {
      found = lookup(handle, extension_name);
    }
    if (found == nullptr && outcome) {
      outcome = Error{"the Vulkan device has no " + std::string{name}};
    }
    function = reinterpret_cast<Function>(found);
  }

  Lookup lookup;
  Handle handle;
  Result<void> outcome;
};

Result<void> load_functions(detail::VulkanDevice& device, PFN_vkGetDeviceProcAddr lookup) {
  FunctionLoader<PFN_vkGetDeviceProcAddr, VkDevice> load{lookup, device.handle, {}};
  load(device.allocate_command_buffers, "vkAllocateCommandBuffers");
  load(device.allocate_descriptor_sets, "vkAllocateDescriptorSets");
  load(device.allocate_memory, "vkAllocateMemory");
  load(device.begin_command_buffer, "vkBeginCommandBuffer");
  load(device.bind_buffer_memory, "vkBindBufferMemory");
  load(device.bind_image_memory, "vkBindImageMemory");
  load(device.create_buffer, "vkCreateBuffer");
  load(device.create_command_pool, "vkCreateCommandPool");
  load(device.create_descriptor_pool, "vkCreateDescriptorPool");
  load(device.create_descriptor_set_layout, "vkCreateDescriptorSetLayout");
  load(device.create_semaphore, "vkCreateSemaphore");
  load(device.destroy_buffer, "vkDestroyBuffer");
  load(device.destroy_command_pool, "vkDestroyCommandPool");
  load(device.destroy_descriptor_pool, "vkDestroyDescriptorPool");
  load(device.destroy_descriptor_set_layout, "vkDestroyDescriptorSetLayout");
  load(device.destroy_semaphore, "vkDestroySemaphore");
  load(device.end_command_buffer, "vkEndCommandBuffer");
  load(device.flush_mapped_memory_ranges, "vkFlushMappedMemoryRanges");
  load(device.free_memory, "vkFreeMemory");
  load(device.get_buffer_memory_requirements, "vkGetBufferMemoryRequirements");
  load(device.get_image_memory_requirements, "vkGetImageMemoryRequirements");
  load(device.get_semaphore_counter_value, "vkGetSemaphoreCounterValue", "vkGetSemaphoreCounterValueKHR");
  load(device.invalidate_mapped_memory_ranges, "vkInvalidateMappedMemoryRanges");
  load(device.map_memory, "vkMapMemory");
  load(device.queue_submit, "vkQueueSubmit");
  load(device.reset_command_pool, "vkResetCommandPool");
  load(device.update_descriptor_sets, "vkUpdateDescriptorSets");
  return load.outcome;
}

}  // namespace

Result<Device> Device::create(const DeviceOptions& options) {
  if (options.instance == VK_NULL_HANDLE || options.physical_device == VK_NULL_HANDLE ||
      options.device == VK_NULL_HANDLE || options.get_instance_proc_addr == nullptr) {
    return Error{"DeviceOptions needs an instance, a physical_device, a device and a get_instance_proc_addr"};
  }
  PFN_vkGetDeviceProcAddr get_device_proc_addr = nullptr;
  PFN_vkGetPhysicalDeviceProperties get_properties = nullptr;
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory_properties = nullptr;
  FunctionLoader<PFN_vkGetInstanceProcAddr, VkInstance> load{
      options.get_instance_proc_addr, options.instance, {}};
  load(get_device_proc_addr, "vkGetDeviceProcAddr");
  load(get_properties, "vkGetPhysicalDeviceProperties");
  load(get_memory_properties, "vkGetPhysicalDeviceMemoryProperties");
  if (!load.outcome) {
    return load.outcome.error();
  }

  auto device = std::make_shared<detail::VulkanDevice>();
  device->handle = options.device;
  if (const Result<void> loaded = load_functions(*device, get_device_proc_addr); !loaded) {
    return loaded.error();
  }
  VkPhysicalDeviceProperties properties{};
  get_properties(options.physical_device, &properties);
  get_memory_properties(options.physical_device, &device->memory);
  device->limits = properties.limits;
  device->max_allocations = std::min(options.max_allocations, properties.limits.maxMemoryAllocationCount);
  return Device{std::move(device)};
}

}  // namespace weft::vulkan
