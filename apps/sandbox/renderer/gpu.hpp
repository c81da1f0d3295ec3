#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include <weft/vulkan.hpp>

#include "renderer/device.hpp"
#include "renderer/pipelines.hpp"

namespace sandbox {

/// A device, and what Weft's vulkan layer makes of it. Any job may use any part.
class Gpu {
 public:
  /// `surface` is null when nothing will be presented.
  Gpu(VkInstance instance, VkSurfaceKHR surface);

  /// A tag with that name, a literal, and a number that none has had.
  weft::MemoryTag new_tag(std::string_view name) noexcept { return {name, tags_made_++}; }

  const Device device;
  const weft::vulkan::Device weft_device;
  const std::unique_ptr<weft::vulkan::HostPages> host_pages;
  weft::vulkan::DevicePages device_pages;
  weft::vulkan::CommandPools command_pools;
  Pipelines pipelines;
  /// It waits for the queue when it is destroyed, which is before the rest.
  const std::unique_ptr<weft::vulkan::Timeline> timeline;

 private:
  std::atomic<std::uint64_t> tags_made_{0};
};

/// Releases a tag at the end of its scope. Declare it before what lives in the tag's memory.
class TagScope {
 public:
  TagScope(weft::TaggedStorage& storage, weft::MemoryTag tag) noexcept : storage_{storage}, tag_{tag} {}
  TagScope(const TagScope&) = delete;
  TagScope& operator=(const TagScope&) = delete;
  ~TagScope() { storage_.release(tag_); }

  weft::MemoryTag operator*() const noexcept { return tag_; }

 private:
  weft::TaggedStorage& storage_;
  weft::MemoryTag tag_;
};

}  // namespace sandbox
