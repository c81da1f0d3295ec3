#include "renderer/picture.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "renderer/draws.hpp"

namespace sandbox {

Picture::Picture(Gpu& gpu, Size size)
    : gpu_{gpu},
      size_{size},
      tag_{gpu.device_pages, gpu.new_tag("picture")},
      color_{gpu, *tag_,        size,
             1,   color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
      depth_{gpu, *tag_, size, 1, gpu.device.depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT} {
  const std::array views{color_.view(), depth_.view()};
  framebuffer_ = {*gpu.device,
                  vkCreateFramebuffer,
                  {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                   .renderPass = gpu.pipelines.render_pass(),
                   .attachmentCount = count32(views),
                   .pAttachments = views.data(),
                   .width = size.width,
                   .height = size.height,
                   .layers = 1},
                  "vkCreateFramebuffer"};
}

void Picture::draw(VkCommandBuffer commands, std::span<const VkCommandBuffer> scene,
                   VkCommandBuffer overlay) const {
  const std::array clear{VkClearValue{.color = std::bit_cast<VkClearColorValue>(background_color)},
                         VkClearValue{.depthStencil = {0, 0}}};
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = gpu_.pipelines.render_pass(),
                                   .framebuffer = *framebuffer_,
                                   .renderArea = {{}, {size_.width, size_.height}},
                                   .clearValueCount = count32(clear),
                                   .pClearValues = clear.data()};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
  if (!scene.empty()) {
    vkCmdExecuteCommands(commands, count32(scene), scene.data());
  }
  if (overlay != VK_NULL_HANDLE) {
    vkCmdExecuteCommands(commands, 1, &overlay);
  }
  vkCmdEndRenderPass(commands);
}

Pixels Picture::read() const {
  using weft::vulkan::HostPages;
  Pixels pixels{size_, std::vector<std::uint8_t>(std::size_t{size_.width} * size_.height * 4)};
  const auto pages =
      require(HostPages::create(gpu_.weft_device, {.budget = 0}, weft::vulkan::HostAccess::readback));
  const TagScope tag{gpu_.command_pools, gpu_.new_tag("screenshot")};
  const weft::vulkan::HostSlice slice =
      require(weft::vulkan::HostCursor{*pages, *tag}.allocate(pixels.bytes.size()));

  VkCommandBuffer copy = require(gpu_.command_pools.record(*tag, [&](VkCommandBuffer commands) {
    const VkBufferImageCopy region{.bufferOffset = slice.offset,
                                   .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {size_.width, size_.height, 1}};
    vkCmdCopyImageToBuffer(commands, *color_, image_use::copy_source.layout, slice.buffer, 1, &region);
    publish_transfers(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  }));
  require(gpu_.timeline->wait(require(gpu_.timeline->submit({.commands = {&copy, 1}}))));
  require(pages->invalidate(*tag));
  std::memcpy(pixels.bytes.data(), slice.bytes.data(), pixels.bytes.size());
  return pixels;
}

}  // namespace sandbox
