// What the tests of the Vulkan layer share.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <weft/vulkan.hpp>

#include "frame/support.hpp"
#include "vulkan/driver.hpp"

namespace weft::test {

/// A new lavapipe device under the validation layer, synchronisation validation included. Any message fails
/// the test, and so does any object that is left when it ends.
class VulkanTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Calls go through `driver`.
  vulkan::DeviceOptions options() const;
  vulkan::Device make_device() const { return *vulkan::Device::create(options()); }

  // These are destroyed with the device.
  VkBuffer make_buffer(VkDeviceSize size);
  VkSemaphore make_timeline_semaphore();

  void signal(VkSemaphore semaphore, std::uint64_t value) const;

  Driver driver;
  VkDevice vk = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;

 private:
  std::vector<VkBuffer> buffers_;
  std::vector<VkSemaphore> semaphores_;
};

/// Makes what transfers have written visible to later transfers and to the host.
void transfer_barrier(VkCommandBuffer commands);
void copy(VkCommandBuffer commands, const vulkan::HostSlice& from, const vulkan::HostSlice& to);

inline std::span<std::uint32_t> words(const vulkan::HostSlice& slice) {
  return {reinterpret_cast<std::uint32_t*>(slice.bytes.data()), slice.bytes.size() / 4};
}

}  // namespace weft::test
