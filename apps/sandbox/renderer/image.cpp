#include "renderer/image.hpp"

namespace sandbox {

GpuImage::GpuImage(Gpu& gpu, weft::MemoryTag tag, Size size, std::uint32_t levels, VkFormat format,
                   VkImageUsageFlags usage)
    : image_{*gpu.device,
             vkCreateImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              .imageType = VK_IMAGE_TYPE_2D,
              .format = format,
              .extent = {size.width, size.height, 1},
              .mipLevels = levels,
              .arrayLayers = 1,
              .samples = VK_SAMPLE_COUNT_1_BIT,
              .usage = usage},
             "vkCreateImage"} {
  require(gpu.device_pages.bind_image(tag, *image_));
  const VkImageAspectFlags aspect =
      format == gpu.device.depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  view_ = {*gpu.device,
           vkCreateImageView,
           {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = *image_,
            .viewType = VK_IMAGE_VIEW_TYPE_2D,
            .format = format,
            .subresourceRange = {aspect, 0, levels, 0, 1}},
           "vkCreateImageView"};
}

void change_use(VkCommandBuffer commands, VkImage image, const ImageUse& from, const ImageUse& to,
                std::optional<std::uint32_t> level) noexcept {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = from.access,
                                     .dstAccessMask = to.access,
                                     .oldLayout = from.layout,
                                     .newLayout = to.layout,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level.value_or(0),
                                                          level ? 1 : VK_REMAINING_MIP_LEVELS, 0, 1}};
  vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void publish_transfers(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) noexcept {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, stages, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

void blit(VkCommandBuffer commands, const ImageLevel& from, const ImageLevel& to) noexcept {
  const auto far_corner = [](Size size) {
    return VkOffset3D{static_cast<std::int32_t>(size.width), static_cast<std::int32_t>(size.height), 1};
  };
  const VkImageBlit region{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, from.level, 0, 1},
                           .srcOffsets = {{}, far_corner(from.size)},
                           .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, to.level, 0, 1},
                           .dstOffsets = {{}, far_corner(to.size)}};
  vkCmdBlitImage(commands, from.image, image_use::copy_source.layout, to.image, image_use::copy_target.layout,
                 1, &region, from.size == to.size ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
}

}  // namespace sandbox
