// Stands between Weft and lavapipe, to show it what lavapipe does not have: a discrete card's memory types,
// memory that is not coherent, and calls that fail. Every call that succeeds goes on to the real driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace weft::test {

/// One exists at a time. Set its options before making a vulkan::Device.
class Driver {
 public:
  struct Allocation {
    std::uint32_t type;
    VkDeviceSize size;
    std::byte* mapped = nullptr;
    std::vector<std::byte> cache;  ///< What the CPU sees, if the type is not coherent.
  };

  static constexpr VkDeviceSize atom = 256;

  Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  static PFN_vkVoidFunction get_instance_proc_addr(VkInstance instance, const char* name);

  /// From now on, `function` returns `code` and does nothing. VK_SUCCESS ends that.
  void fail(const std::string& function, VkResult code);
  int calls(const std::string& function);

  /// Counts a call, and returns what fail() has set for it.
  VkResult enter(const char* function);

  std::vector<VkMemoryPropertyFlags> memory_types;  ///< Empty for the real ones.
  std::uint32_t max_allocations = 4096;
  VkDeviceSize heap_size = VkDeviceSize{1} << 30U;
  std::string missing_function;

  /// Held to read a semaphore or to signal one from the host. If a read sees the effect of a signal whose
  /// call has not returned, version 1.3.239 of the validation layer waits for that call while locking it out.
  mutable std::mutex semaphores;

  std::mutex mutex;
  std::map<VkDeviceMemory, Allocation> allocations;

 private:
  std::map<std::string, VkResult> failures_;
  std::map<std::string, int> calls_;
};

}  // namespace weft::test
