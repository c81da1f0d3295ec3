// The device, and both kinds of GPU pages.
#include <array>
#include <cstring>
#include <numeric>

#include <gtest/gtest-spi.h>

#include "memory/poison.hpp"
#include "vulkan/fixture.hpp"

namespace weft::test {
namespace {

using vulkan::DevicePages;
using vulkan::DeviceSlice;
using vulkan::HostAccess;
using vulkan::HostCursor;
using vulkan::HostPages;
using vulkan::HostSlice;
using vulkan::Tiling;

constexpr MemoryTag level{"level"};
constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr PageLimits few_pages{.budget = 4 * page_size};

testing::AssertionResult fails_with(const std::string& message, const std::string& part) {
  return message.find(part) != std::string::npos ? testing::AssertionSuccess()
                                                 : testing::AssertionFailure() << message;
}

class GpuPages : public VulkanTest {
 protected:
  void run_commands(const vulkan::Device& device, FunctionRef<void(VkCommandBuffer)> commands) {
    vulkan::CommandPools pools{device, 0};
    const auto timeline = *vulkan::Timeline::create(device, queue);
    const std::array buffers{*pools.record(level, commands)};
    ASSERT_TRUE(timeline->wait(*timeline->submit({buffers})));
  }

  /// From upload pages, through a buffer in device pages, to readback pages.
  void expect_round_trip() {
    const vulkan::Device device = make_device();
    const auto upload = *HostPages::create(device, few_pages);
    const auto readback = *HostPages::create(device, few_pages, HostAccess::readback);
    DevicePages device_pages{device, few_pages};
    ASSERT_TRUE(HostCursor(*upload, {"other"}).allocate(1));

    HostCursor up{*upload, level};
    HostCursor down{*readback, level};
    std::vector<std::array<HostSlice, 3>> trips;
    for (const std::size_t size : std::array<std::size_t, 4>{4, 1004, page_size + 12, 70'004}) {
      std::vector<std::uint32_t> numbers(size / 4);
      std::iota(numbers.begin(), numbers.end(), size);
      trips.push_back(
          {*up.copy(std::as_bytes(std::span{numbers}), 4), {make_buffer(size)}, *down.allocate(size)});
      ASSERT_TRUE(device_pages.bind_buffer(level, trips.back()[1].buffer));
    }
    ASSERT_TRUE(upload->flush(level));
    run_commands(device, [&](VkCommandBuffer commands) {
      for (const auto& [from, through, to] : trips) {
        copy(commands, from, through);
        transfer_barrier(commands);
        copy(commands, through, to);
        transfer_barrier(commands);
      }
    });
    ASSERT_TRUE(readback->invalidate(level));
    for (const auto& [from, through, to] : trips) {
      EXPECT_EQ(words(to)[0], to.bytes.size());
      EXPECT_EQ(std::memcmp(from.bytes.data(), to.bytes.data(), to.bytes.size()), 0);
    }
  }
};

TEST_F(GpuPages, AreTestedUnderALayerThatSeesAMissingBarrier) {
  const vulkan::Device device = make_device();
  const auto pages = *HostPages::create(device, few_pages);
  HostCursor cursor{*pages, level};
  const std::array slices{*cursor.allocate(4), *cursor.allocate(4), *cursor.allocate(4)};
  const auto hazard = [&](VkCommandBuffer commands) {
    copy(commands, slices[0], slices[1]);
    copy(commands, slices[1], slices[2]);
  };
  EXPECT_NONFATAL_FAILURE(run_commands(device, hazard), "SYNC-HAZARD-READ");
}

TEST_F(GpuPages, NeedADeviceWithAllItsHandlesAndFunctions) {
  EXPECT_TRUE(fails_with(outcome(vulkan::Device::create({})), "DeviceOptions needs an instance"));
  driver.missing_function = "vkGetSemaphoreCounterValue";
  EXPECT_EQ(outcome(vulkan::Device::create(options())),
            "the Vulkan device has no vkGetSemaphoreCounterValue");
}

TEST_F(GpuPages, CarryBytesThereAndBackWithNoFlushOfCoherentMemory) {
  expect_round_trip();
  EXPECT_EQ(driver.calls("vkFlushMappedMemoryRanges") + driver.calls("vkInvalidateMappedMemoryRanges"), 0);
}

TEST_F(GpuPages, CarryBytesThereAndBackThroughMemoryThatIsNotCoherent) {
  driver.memory_types = {local, cached};
  expect_round_trip();
  EXPECT_GT(driver.calls("vkFlushMappedMemoryRanges"), 0);
}

TEST_F(GpuPages, ChooseAmongTheMemoryTypesOfADiscreteCard) {
  driver.memory_types = {0,
                         local | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
                         local | coherent,
                         local,
                         coherent,
                         cached | coherent};
  const vulkan::Device device = make_device();
  for (const auto& [access, type] :
       {std::pair{HostAccess::upload, 4U}, std::pair{HostAccess::readback, 5U}}) {
    const auto pages = *HostPages::create(device, few_pages, access);
    ASSERT_TRUE(HostCursor(*pages, level).allocate(1));
    EXPECT_EQ(driver.allocations.begin()->second.type, type);
  }
  DevicePages pages{device, few_pages};
  const auto type_for = [&](std::uint32_t allowed) {
    return driver.allocations.at(pages.allocate(level, {64, 64, allowed}, Tiling::optimal)->memory).type;
  };
  EXPECT_EQ(type_for(0b111111), 3U);
  EXPECT_EQ(type_for(0b110111), 2U);
  EXPECT_EQ(type_for(0b010010), 4U);
  EXPECT_TRUE(fails_with(outcome(pages.allocate(level, {64, 64, 0b10}, Tiling::optimal)), "allow none"));
}

TEST_F(GpuPages, AlignOffsetsAndKeepTilingsOnDifferentPages) {
  DevicePages pages{make_device()};
  std::map<std::pair<VkDeviceMemory, VkDeviceSize>, Tiling> tilings;
  for (VkDeviceSize alignment = 1; alignment <= 2 * page_size; alignment *= 2) {
    for (const Tiling tiling : {Tiling::linear, Tiling::optimal}) {
      const DeviceSlice slice = *pages.allocate(level, {100, alignment, 1}, tiling);
      EXPECT_EQ(slice.offset % alignment, 0U);
      EXPECT_LE(slice.offset + 100, driver.allocations.at(slice.memory).size);
      EXPECT_EQ(tilings.emplace(std::pair{slice.memory, slice.offset / page_size}, tiling).first->second,
                tiling);
    }
  }
  EXPECT_EQ(driver.allocations.size(), 1U);
}

TEST_F(GpuPages, HoldAnImageThatSecondaryBuffersDrawInto) {
  const vulkan::Device device = make_device();
  DevicePages pages{device, few_pages};
  const auto readback = *HostPages::create(device, few_pages, HostAccess::readback);
  const HostSlice pixels = *HostCursor{*readback, level}.allocate(8);
  constexpr VkFormat format = VK_FORMAT_R32_UINT;
  const VkImageCreateInfo image_info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {2, 1, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  VkImage image = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreateImage(vk, &image_info, nullptr, &image), VK_SUCCESS);
  ASSERT_TRUE(pages.bind_image(level, image));
  const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = whole};
  VkImageView view = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreateImageView(vk, &view_info, nullptr, &view), VK_SUCCESS);

  vulkan::CommandPools pools{device, 0};
  const VkCommandBufferInheritanceRenderingInfo formats{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkCommandBuffer paint = *pools.record_secondary(
      level, {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .pNext = &formats},
      [](VkCommandBuffer commands) {
        const VkClearAttachment colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {.uint32 = {7}}}};
        const VkClearRect right{{{1, 0}, {1, 1}}, 0, 1};
        vkCmdClearAttachments(commands, 1, &colour, 1, &right);
      });
  run_commands(device, [&](VkCommandBuffer commands) {
    const auto barrier = [&](VkImageLayout from, VkImageLayout to) {
      const VkImageMemoryBarrier info{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .image = image,
                                      .subresourceRange = whole};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           0, 0, nullptr, 0, nullptr, 1, &info);
    };
    const VkRenderingAttachmentInfo target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = view,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo pass{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT,
                               .renderArea = {{0, 0}, {2, 1}},
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &target};
    barrier(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBeginRendering(commands, &pass);
    vkCmdExecuteCommands(commands, 1, &paint);
    vkCmdEndRendering(commands);
    barrier(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region{.bufferOffset = pixels.offset,
                                   .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {2, 1, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &region);
    transfer_barrier(commands);
  });
  EXPECT_EQ(words(pixels)[0], 0U);
  EXPECT_EQ(words(pixels)[1], 7U);
  vkDestroyImageView(vk, view, nullptr);
  vkDestroyImage(vk, image, nullptr);
}

TEST_F(GpuPages, LetASliceAtTheVeryEndOfABlockBeBoundAsUniforms) {
  const vulkan::Device device = make_device();
  const auto pages = *HostPages::create(device, {.hard_cap = page_size});
  HostCursor cursor{*pages, level};
  ASSERT_TRUE(cursor.allocate(page_size - 256));
  const HostSlice last = *cursor.allocate(256);
  EXPECT_TRUE(
      fails_with(outcome(cursor.allocate(1)), "of the host-visible GPU pages: that would pass the hard cap"));

  VkDescriptorSetLayout set_layout = pages->set_layout();
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreatePipelineLayout(vk, &info, nullptr, &layout), VK_SUCCESS);
  run_commands(device, [&](VkCommandBuffer commands) {
    const auto offset = static_cast<std::uint32_t>(last.offset);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &last.set, 1, &offset);
  });
  vkDestroyPipelineLayout(vk, layout, nullptr);
}

TEST_F(GpuPages, ShareTheDevicesLimitOnAllocations) {
  driver.max_allocations = 2;
  const vulkan::Device device = make_device();
  const auto host = *HostPages::create(device, {.budget = 0});
  DevicePages pages{device, {.budget = 0}};
  const VkMemoryRequirements page{page_size, 1, 1};
  ASSERT_TRUE(HostCursor(*host, level).allocate(1));
  ASSERT_TRUE(pages.allocate(level, page, Tiling::linear));
  EXPECT_TRUE(fails_with(outcome(pages.allocate(level, page, Tiling::linear)),
                         "the device's limit of 2 memory allocations is reached"));
  host->release(level);
  EXPECT_TRUE(pages.allocate(level, page, Tiling::linear));

  vulkan::DeviceOptions none_spare = options();
  none_spare.max_allocations = 0;
  EXPECT_FALSE(DevicePages{*vulkan::Device::create(none_spare)}.allocate(level, page, Tiling::linear));
}

TEST_F(GpuPages, NeverAskForMoreThanAHeapHas) {
  driver.heap_size = 3 * page_size;
  DevicePages pages{make_device()};
  EXPECT_TRUE(pages.allocate(level, {page_size, 1, 1}, Tiling::linear));
  EXPECT_TRUE(fails_with(outcome(pages.allocate(level, {4 * page_size, 1, 1}, Tiling::linear)),
                         "the heap of memory type 0 has only 6291456 bytes"));
}

TEST_F(GpuPages, NameTheCallThatFailedAndLeaveNothingBehind) {
  driver.max_allocations = 1;
  const auto pages = *HostPages::create(make_device(), few_pages);
  HostCursor cursor{*pages, level};
  for (const std::string call : {"vkCreateBuffer", "vkAllocateMemory", "vkBindBufferMemory", "vkMapMemory",
                                 "vkCreateDescriptorPool", "vkAllocateDescriptorSets"}) {
    driver.fail(call, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    EXPECT_TRUE(fails_with(outcome(cursor.allocate(1)), call + " failed with VK_ERROR_OUT_OF_DEVICE_MEMORY"));
    EXPECT_EQ(pages->usage().reserved + driver.allocations.size(), 0U);
    driver.fail(call, VK_SUCCESS);
  }
  EXPECT_TRUE(cursor.allocate(1));
}

#if WEFT_ASAN
TEST_F(GpuPages, ArePoisonedOnReleaseExceptWhereAUniformWindowReaches) {
  const auto pages = *HostPages::create(make_device(), {.budget = 2 * page_size});
  const auto take_page = [&](const char* name) {
    return HostCursor{*pages, {name}}.allocate(page_size)->bytes.data();
  };
  std::byte* first = take_page("first");
  std::byte* second = take_page("second");
  ASSERT_EQ(second, first + page_size);
  std::byte* past_window = second + HostPages::uniform_window;

  pages->release({"second"});
  EXPECT_EQ(__asan_region_is_poisoned(first, 2 * page_size), past_window);
  pages->release({"first"});
  EXPECT_EQ(__asan_region_is_poisoned(first, 2 * page_size), first + HostPages::uniform_window);
  ASSERT_EQ(take_page("third"), first);
  EXPECT_EQ(__asan_region_is_poisoned(first, 2 * page_size), past_window);
  pages->release({"third"});
}
#endif

}  // namespace
}  // namespace weft::test
