// Two-dimensional images in device pages, and the commands that move their pixels.
#pragma once

#include <cstdint>
#include <optional>

#include "renderer/gpu.hpp"
#include "view/camera.hpp"

namespace sandbox {

/// With a view of all its levels. Its memory lasts until `tag` is released in the device pages.
class GpuImage {
 public:
  GpuImage(Gpu& gpu, weft::MemoryTag tag, Size size, std::uint32_t levels, VkFormat format,
           VkImageUsageFlags usage);

  VkImage operator*() const noexcept { return *image_; }
  VkImageView view() const noexcept { return *view_; }

 private:
  Handle<VkImage, vkDestroyImage> image_;
  Handle<VkImageView, vkDestroyImageView> view_;
};

/// One side of a barrier.
struct ImageUse {
  VkImageLayout layout;
  VkPipelineStageFlags stages;
  VkAccessFlags access;
};

namespace image_use {
/// The contents are dropped. The stage is the one at which a frame waits for its swapchain image.
inline constexpr ImageUse none{VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TRANSFER_BIT, 0};
inline constexpr ImageUse copy_target{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr ImageUse copy_source{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr ImageUse texture{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                  VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
inline constexpr ImageUse presented{VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0};
}  // namespace image_use

/// A barrier for one level of a colour image, or by default for all.
void change_use(VkCommandBuffer commands, VkImage image, const ImageUse& from, const ImageUse& to,
                std::optional<std::uint32_t> level = std::nullopt) noexcept;

/// Makes what transfers have written visible to `access` at `stages`.
void publish_transfers(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) noexcept;

struct ImageLevel {
  VkImage image;
  Size size;
  std::uint32_t level = 0;
};

/// Stretches a `copy_source` over a `copy_target`.
void blit(VkCommandBuffer commands, const ImageLevel& from, const ImageLevel& to) noexcept;

}  // namespace sandbox
