#include "renderer/gpu.hpp"

namespace sandbox {
namespace {

constexpr weft::PageLimits host_limits{.budget = std::size_t{128} << 20U, .hard_cap = std::size_t{4} << 30U};
constexpr weft::PageLimits device_limits{.budget = std::size_t{512} << 20U,
                                         .hard_cap = std::size_t{16} << 30U};

}  // namespace

Gpu::Gpu(VkInstance instance, VkSurfaceKHR surface)
    : device{instance, surface},
      weft_device{require(weft::vulkan::Device::create({.instance = instance,
                                                        .physical_device = device.physical,
                                                        .device = *device,
                                                        .get_instance_proc_addr = vkGetInstanceProcAddr}))},
      host_pages{require(weft::vulkan::HostPages::create(weft_device, host_limits))},
      device_pages{weft_device, device_limits},
      command_pools{weft_device, device.queue_family},
      pipelines{device, host_pages->set_layout()},
      timeline{require(weft::vulkan::Timeline::create(weft_device, device.queue))} {}

}  // namespace sandbox
