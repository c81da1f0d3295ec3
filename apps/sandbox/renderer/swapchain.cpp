#include "renderer/swapchain.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace sandbox {
namespace {

Handle<VkSemaphore, vkDestroySemaphore> make_semaphore(VkDevice device) {
  return {device, vkCreateSemaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, "vkCreateSemaphore"};
}

/// A blit to a linear format would undo the picture's sRGB encoding.
VkSurfaceFormatKHR choose_surface_format(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  for (const auto offered :
       list_of<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, physical, surface)) {
    if ((offered.format == VK_FORMAT_B8G8R8A8_SRGB || offered.format == VK_FORMAT_R8G8B8A8_SRGB) &&
        offered.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
      return offered;
    }
  }
  throw std::runtime_error{"the display offers no 8-bit sRGB format"};
}

Size choose_size(const VkSurfaceCapabilitiesKHR& offered, Size window) {
  if (offered.currentExtent.width != UINT32_MAX) {
    return {offered.currentExtent.width, offered.currentExtent.height};
  }
  return {std::clamp(window.width, offered.minImageExtent.width, offered.maxImageExtent.width),
          std::clamp(window.height, offered.minImageExtent.height, offered.maxImageExtent.height)};
}

}  // namespace

Swapchain::Swapchain(Gpu& gpu, VkSurfaceKHR surface) : gpu_{gpu}, surface_{surface} {
  std::ranges::generate(acquired_, [&] { return make_semaphore(*gpu.device); });
}

Swapchain::~Swapchain() { wait_for_presents(); }

weft::Acquired Swapchain::acquire(const weft::Frame& frame, Size window) {
  if (out_of_date_ || window != built_for_) {
    if (require(gpu_.timeline->completed()) < gpu_.timeline->submitted()) {
      return weft::Acquired::not_yet;
    }
    if (!rebuild(window)) {
      return weft::Acquired::skip;
    }
  }
  const VkResult code =
      vkAcquireNextImageKHR(*gpu_.device, *swapchain_, 0, *acquired_[frame.slot], VK_NULL_HANDLE, &image_);
  note(code, "vkAcquireNextImageKHR");
  return code == VK_SUCCESS || code == VK_SUBOPTIMAL_KHR ? weft::Acquired::image : weft::Acquired::not_yet;
}

void Swapchain::copy(VkCommandBuffer commands, const ImageLevel& picture) const noexcept {
  change_use(commands, images_[image_], image_use::none, image_use::copy_target);
  blit(commands, picture, {images_[image_], size_});
  change_use(commands, images_[image_], image_use::copy_target, image_use::presented);
}

void Swapchain::submit(const weft::Frame& frame, VkCommandBuffer commands) {
  const weft::vulkan::SemaphoreWait acquired{*acquired_[frame.slot], image_use::none.stages};
  const weft::vulkan::SemaphoreSignal drawn{*drawn_[image_]};
  require(
      gpu_.timeline->submit({.commands = {&commands, 1}, .waits = {&acquired, 1}, .signals = {&drawn, 1}}));
}

void Swapchain::present() {
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &*drawn_[image_],
                              .swapchainCount = 1,
                              .pSwapchains = &*swapchain_,
                              .pImageIndices = &image_};
  note(gpu_.timeline->with_queue([&](VkQueue queue) { return vkQueuePresentKHR(queue, &info); }),
       "vkQueuePresentKHR");
}

/// The timeline does not cover presents, and core Vulkan has no finer way to wait for them.
VkResult Swapchain::wait_for_presents() noexcept {
  return gpu_.timeline->with_queue([](VkQueue queue) { return vkQueueWaitIdle(queue); });
}

/// Returns false if the surface has no area.
bool Swapchain::rebuild(Size window) {
  VkSurfaceCapabilitiesKHR offered{};
  require(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.device.physical, surface_, &offered),
          "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  const Size size = choose_size(offered, window);
  if (size.empty()) {
    return false;
  }
  if ((offered.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0) {
    throw std::runtime_error{"the display's images cannot be copied to"};
  }
  const VkSurfaceFormatKHR format = choose_surface_format(gpu_.device.physical, surface_);
  require(wait_for_presents(), "vkQueueWaitIdle");

  // The lowest bit is `opaque`, and any other will do, since alpha is 1.
  const unsigned alpha = 1U << std::countr_zero(offered.supportedCompositeAlpha);
  swapchain_ = {
      *gpu_.device,
      vkCreateSwapchainKHR,
      {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
       .surface = surface_,
       .minImageCount = offered.minImageCount + (offered.minImageCount == offered.maxImageCount ? 0 : 1),
       .imageFormat = format.format,
       .imageColorSpace = format.colorSpace,
       .imageExtent = {size.width, size.height},
       .imageArrayLayers = 1,
       .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
       .preTransform = offered.currentTransform,
       .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
       .presentMode = VK_PRESENT_MODE_FIFO_KHR,
       .clipped = VK_TRUE,
       .oldSwapchain = *swapchain_},
      "vkCreateSwapchainKHR"};
  images_ = list_of<VkImage>(vkGetSwapchainImagesKHR, *gpu_.device, *swapchain_);
  drawn_.resize(images_.size());
  std::ranges::generate(drawn_, [&] { return make_semaphore(*gpu_.device); });
  size_ = size;
  built_for_ = window;
  out_of_date_ = false;
  return true;
}

void Swapchain::note(VkResult code, const char* call) {
  if (code == VK_ERROR_OUT_OF_DATE_KHR || code == VK_SUBOPTIMAL_KHR) {
    out_of_date_ = true;
    return;
  }
  if (code == VK_ERROR_DEVICE_LOST) {
    gpu_.timeline->mark_lost(weft::vulkan::to_result(code, call).error());
  }
  require(code, call);
}

}  // namespace sandbox
