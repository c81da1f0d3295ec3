#include "vulkan/driver.hpp"

#include <cstring>
#include <span>
#include <string_view>

#include <gtest/gtest.h>

namespace weft::test {
namespace {

Driver* current_driver = nullptr;

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  vkGetPhysicalDeviceProperties(device, properties);
  properties->limits.maxMemoryAllocationCount = current_driver->max_allocations;
  properties->limits.nonCoherentAtomSize = Driver::atom;
}

void get_memory_properties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  vkGetPhysicalDeviceMemoryProperties(device, memory);
  memory->memoryHeaps[0].size = current_driver->heap_size;
  if (!current_driver->memory_types.empty()) {
    memory->memoryTypeCount = 0;
    for (const VkMemoryPropertyFlags flags : current_driver->memory_types) {
      memory->memoryTypes[memory->memoryTypeCount++] = {flags, 0};
    }
  }
}

void get_buffer_requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* requirements) {
  vkGetBufferMemoryRequirements(device, buffer, requirements);
  requirements->memoryTypeBits |= (1U << current_driver->memory_types.size()) - 1;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* hooks, VkDeviceMemory* memory) {
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = 0;
  VkResult code = current_driver->enter("vkAllocateMemory");
  code = code == VK_SUCCESS ? vkAllocateMemory(device, &real, hooks, memory) : code;
  if (code == VK_SUCCESS) {
    const std::scoped_lock lock{current_driver->mutex};
    current_driver->allocations.emplace(
        *memory, Driver::Allocation{info->memoryTypeIndex, real.allocationSize, nullptr, {}});
    EXPECT_LE(current_driver->allocations.size(), current_driver->max_allocations);
    EXPECT_LE(real.allocationSize, current_driver->heap_size);
  }
  return code;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* hooks) {
  const std::scoped_lock lock{current_driver->mutex};
  current_driver->allocations.erase(memory);
  vkFreeMemory(device, memory, hooks);
}

VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void** address) {
  VkResult code = current_driver->enter("vkMapMemory");
  code = code == VK_SUCCESS ? vkMapMemory(device, memory, offset, size, flags, address) : code;
  if (code == VK_SUCCESS && !current_driver->memory_types.empty()) {
    const std::scoped_lock lock{current_driver->mutex};
    Driver::Allocation& allocation = current_driver->allocations.at(memory);
    const VkMemoryPropertyFlags type = current_driver->memory_types.at(allocation.type);
    EXPECT_NE(type & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 0U);
    if ((type & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) {
      allocation.mapped = static_cast<std::byte*>(*address);
      allocation.cache.resize(allocation.size);
      *address = allocation.cache.data();
    }
  }
  return code;
}

template <bool Flush>
VkResult synchronise_ranges(VkDevice /*device*/, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  const VkResult code =
      current_driver->enter(Flush ? "vkFlushMappedMemoryRanges" : "vkInvalidateMappedMemoryRanges");
  const std::scoped_lock lock{current_driver->mutex};
  for (const VkMappedMemoryRange& range : std::span{ranges, count}) {
    Driver::Allocation& allocation = current_driver->allocations.at(range.memory);
    EXPECT_EQ((range.offset | range.size) % Driver::atom, 0U);
    if (range.offset + range.size > allocation.cache.size()) {
      ADD_FAILURE() << "the range is outside the memory, or that is coherent";
      continue;
    }
    std::byte* cached = allocation.cache.data() + range.offset;
    std::byte* real = allocation.mapped + range.offset;
    std::memcpy(Flush ? real : cached, Flush ? cached : real, range.size);
  }
  return code;
}

VkResult read_semaphore(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
  const std::scoped_lock lock{current_driver->semaphores};
  return vkGetSemaphoreCounterValue(device, semaphore, value);
}

/// The real function, behind Driver::enter().
template <auto Real>
struct Fallible;

template <class... Args, VkResult (*Real)(Args...)>
struct Fallible<Real> {
  static VkResult call(Args... arguments) {
    const VkResult code = current_driver->enter(name);
    return code == VK_SUCCESS ? Real(arguments...) : code;
  }

  static inline const char* name = nullptr;
};

using Override = std::pair<const std::string_view, PFN_vkVoidFunction>;

template <class Function>
Override replace(const char* name, Function* function) {
  return {name, reinterpret_cast<PFN_vkVoidFunction>(function)};
}

template <auto Real>
Override fallible(const char* name) {
  Fallible<Real>::name = name;
  return replace(name, Fallible<Real>::call);
}

PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name);

PFN_vkVoidFunction find_function(std::string_view name, PFN_vkVoidFunction real) {
  static const std::map<std::string_view, PFN_vkVoidFunction> overrides{
      replace("vkGetDeviceProcAddr", get_device_proc_addr),
      replace("vkGetPhysicalDeviceProperties", get_properties),
      replace("vkGetPhysicalDeviceMemoryProperties", get_memory_properties),
      replace("vkGetBufferMemoryRequirements", get_buffer_requirements),
      replace("vkAllocateMemory", allocate_memory),
      replace("vkFreeMemory", free_memory),
      replace("vkMapMemory", map_memory),
      replace("vkFlushMappedMemoryRanges", synchronise_ranges<true>),
      replace("vkInvalidateMappedMemoryRanges", synchronise_ranges<false>),
      fallible<vkAllocateCommandBuffers>("vkAllocateCommandBuffers"),
      fallible<vkAllocateDescriptorSets>("vkAllocateDescriptorSets"),
      fallible<vkBeginCommandBuffer>("vkBeginCommandBuffer"),
      fallible<vkBindBufferMemory>("vkBindBufferMemory"),
      fallible<vkCreateBuffer>("vkCreateBuffer"),
      fallible<vkCreateCommandPool>("vkCreateCommandPool"),
      fallible<vkCreateDescriptorPool>("vkCreateDescriptorPool"),
      fallible<vkEndCommandBuffer>("vkEndCommandBuffer"),
      fallible<read_semaphore>("vkGetSemaphoreCounterValue"),
      fallible<vkQueueSubmit>("vkQueueSubmit"),
      fallible<vkResetCommandPool>("vkResetCommandPool")};
  if (!current_driver->missing_function.empty() && name.starts_with(current_driver->missing_function)) {
    return nullptr;
  }
  const auto found = overrides.find(name);
  return found != overrides.end() ? found->second : real;
}

PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name) {
  return find_function(name, vkGetDeviceProcAddr(device, name));
}

}  // namespace

Driver::Driver() { current_driver = this; }
Driver::~Driver() { current_driver = nullptr; }

PFN_vkVoidFunction Driver::get_instance_proc_addr(VkInstance instance, const char* name) {
  return find_function(name, vkGetInstanceProcAddr(instance, name));
}

void Driver::fail(const std::string& function, VkResult code) {
  const std::scoped_lock lock{mutex};
  failures_[function] = code;
}

int Driver::calls(const std::string& function) {
  const std::scoped_lock lock{mutex};
  return calls_[function];
}

VkResult Driver::enter(const char* function) {
  const std::scoped_lock lock{mutex};
  ++calls_[function];
  return failures_[function];
}

}  // namespace weft::test
