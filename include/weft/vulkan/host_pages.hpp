#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <vulkan/vulkan_core.h>

#include <weft/base/result.hpp>
#include <weft/memory/detail/bump.hpp>
#include <weft/memory/page_pool.hpp>
#include <weft/vulkan/device.hpp>

namespace weft::vulkan {

/// Which way the bytes mostly go. It chooses the memory type, and forbids nothing.
enum class HostAccess : std::uint8_t { upload, readback };

/// Part of a buffer that serves for vertices, indices, indirect draws, storage, uniforms and transfers either
/// way, on one queue family. All of it is valid until its tag is released.
struct HostSlice {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  std::span<std::byte> bytes;  ///< Mapped.

  /// Describes `buffer`, in the layout of HostPages::set_layout(). Slices of one buffer have the same set.
  VkDescriptorSet set = VK_NULL_HANDLE;
};

/// Tagged pages of GPU memory that the CPU can see. Allocate from them with a HostCursor.
class HostPages final : public PagePool {
 public:
  /// How much a shader sees through the uniform binding. Every device allows this much.
  static constexpr std::size_t uniform_window = 16384;

  static Result<std::unique_ptr<HostPages>> create(const Device& device, const PageLimits& limits = {},
                                                   HostAccess access = HostAccess::upload);

  /// Shaders of any stage can read a slice without a descriptor being written for it:
  /// - Binding 0 is a storage buffer: the whole buffer, up to `maxStorageBufferRange`. Index it from the
  ///   slice's offset, which you pass as a push constant or a first instance.
  /// - Binding 1 is a dynamic uniform buffer: bind the set with the slice's offset as its one dynamic offset,
  ///   or with 0 if the shader has no use for it.
  VkDescriptorSetLayout set_layout() const noexcept;

  /// Lets the GPU see what the CPU has written under `tag`: call it before the submit. Where the memory is
  /// coherent, this and invalidate() cost nothing.
  Result<void> flush(MemoryTag tag);

  /// Lets the CPU see what the GPU has written under `tag`: call it after a barrier to the host stage and the
  /// wait. What the CPU has written under the tag and not flushed is undefined afterwards.
  Result<void> invalidate(MemoryTag tag);

 private:
  friend class HostCursor;

  using PagePool::PagePool;
};

/// What a PageCursor is to CpuPages, with the same rules. It may be used while recording.
class HostCursor {
 public:
  HostCursor(HostPages& pages, MemoryTag tag) noexcept : bump_{pages.table(), tag} {}

  /// `alignment`, a power of two, is that of the offset. The default suits any use on any device.
  /// The mapped address has the same alignment up to 64.
  Result<HostSlice> allocate(std::size_t size, std::size_t alignment = 256);

  /// allocate(), and copies `bytes` there.
  Result<HostSlice> copy(std::span<const std::byte> bytes, std::size_t alignment = 256);

 private:
  detail::Bump bump_;
};

}  // namespace weft::vulkan
