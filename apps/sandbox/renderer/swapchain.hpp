#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <weft/frame.hpp>

#include "renderer/image.hpp"

namespace sandbox {

/// The images of a window. One frame at a time goes through acquire(), submit() and present().
///
/// Two kinds of semaphore keep it in step with the display. One says that an image may be drawn to, and is
/// free again when its frame is retired, so it belongs to the frame's slot. The other says that the image may
/// be shown. Nothing tells when a present has finished with that, except that the image is acquired again,
/// so it belongs to the image.
class Swapchain {
 public:
  Swapchain(Gpu& gpu, VkSurfaceKHR surface);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  /// Main thread. It rebuilds the swapchain when that is out of date, and waits neither for an image nor for
  /// the frames that the GPU has yet to draw.
  weft::Acquired acquire(const weft::Frame& frame, Size window);

  /// Records the copy of `picture` to the acquired image.
  void copy(VkCommandBuffer commands, const ImageLevel& picture) const noexcept;

  /// Submits the frame's commands, which end with copy().
  void submit(const weft::Frame& frame, VkCommandBuffer commands);

  /// Main thread.
  void present();

 private:
  using Semaphore = Handle<VkSemaphore, vkDestroySemaphore>;

  VkResult wait_for_presents() noexcept;
  bool rebuild(Size window);
  void note(VkResult code, const char* call);

  Gpu& gpu_;
  VkSurfaceKHR surface_;
  std::array<Semaphore, weft::frame_slots> acquired_;
  std::vector<Semaphore> drawn_;
  Handle<VkSwapchainKHR, vkDestroySwapchainKHR> swapchain_;
  std::vector<VkImage> images_;
  Size size_;
  /// The window's size when it was built, which the surface may have overruled.
  Size built_for_;
  bool out_of_date_ = true;
  std::uint32_t image_ = 0;
};

}  // namespace sandbox
