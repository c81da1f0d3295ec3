// Each frame has the GPU write its number into host-visible pages, and reads it when the frame is retired.
#include <array>
#include <cstdio>
#include <cstring>
#include <span>
#include <utility>

#include <weft/vulkan.hpp>

namespace gpu = weft::vulkan;

void fill(VkCommandBuffer commands, const gpu::HostSlice& slice, std::uint64_t number) {
  vkCmdUpdateBuffer(commands, slice.buffer, slice.offset, sizeof number, &number);
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                       0, nullptr, 0, nullptr);
}

bool run_frames(const gpu::Device& device, VkQueue queue, std::uint32_t queue_family) {
  // Taking the value of a failed Result aborts with its message.
  const auto timeline = *gpu::Timeline::create(device, queue);
  const auto pages = *gpu::HostPages::create(device, {}, gpu::HostAccess::readback);
  gpu::CommandPools pools{device, queue_family};
  weft::Scheduler scheduler;
  weft::FramePipeline pipeline{scheduler, timeline.get(), {.storage = {pages.get(), &pools}}};

  std::array<gpu::HostSlice, weft::frame_slots> results;
  bool correct = true;
  weft::FrameStages stages;
  stages.record = [&](const weft::Frame& frame) -> weft::Result<void> {
    const gpu::HostSlice& result = results[frame.slot] = *gpu::HostCursor{*pages, frame.tag}.allocate(8);
    const std::array buffers{
        *pools.record(frame.tag, [&](VkCommandBuffer commands) { fill(commands, result, frame.number); })};
    const weft::Result<std::uint64_t> value = timeline->submit({.commands = buffers});
    return value ? weft::Result<void>{} : value.error();
  };
  stages.retire = [&](const weft::Frame& frame) {
    const std::span<std::byte> bytes = std::exchange(results[frame.slot], {}).bytes;
    correct = correct && !bytes.empty() && pages->invalidate(frame.tag) &&
              std::memcmp(bytes.data(), &frame.number, bytes.size()) == 0;
    if (frame.number == 5) {
      pipeline.quit();
    }
  };
  return pipeline.run(stages) && correct;
}

/// What an engine has already: an instance, and a device with timeline semaphores.
bool create_device(gpu::DeviceOptions& made) {
  const VkApplicationInfo application{
      VK_STRUCTURE_TYPE_APPLICATION_INFO, {}, {}, {}, {}, {}, VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, {}, {}, &application, {}, {}, {}, {}};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, {}, {}, 0, 1, &priority};
  const VkPhysicalDeviceTimelineSemaphoreFeatures timelines{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, {}, VK_TRUE};
  const VkDeviceCreateInfo device{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &timelines, {}, 1, &queue, {}, {}, {}, {}, {}};
  std::uint32_t count = 1;
  return vkCreateInstance(&instance, nullptr, &made.instance) == VK_SUCCESS &&
         vkEnumeratePhysicalDevices(made.instance, &count, &made.physical_device) >= VK_SUCCESS &&
         count == 1 && vkCreateDevice(made.physical_device, &device, nullptr, &made.device) == VK_SUCCESS;
}

int main() {
  gpu::DeviceOptions options{.get_instance_proc_addr = vkGetInstanceProcAddr};
  if (!create_device(options)) {
    std::puts("This needs a Vulkan 1.2 driver (Debian: mesa-vulkan-drivers).");
    return 1;
  }
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(options.device, 0, 0, &queue);
  const bool correct = run_frames(*gpu::Device::create(options), queue, 0);
  vkDestroyDevice(options.device, nullptr);
  vkDestroyInstance(options.instance, nullptr);
  return correct ? 0 : 1;
}
