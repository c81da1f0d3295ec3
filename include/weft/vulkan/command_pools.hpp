#pragma once

#include <cstdint>
#include <memory>

#include <vulkan/vulkan_core.h>

#include <weft/base/function_ref.hpp>
#include <weft/base/result.hpp>
#include <weft/memory/tag.hpp>
#include <weft/vulkan/device.hpp>

namespace weft::vulkan {

/// A command pool for each thread and tag: with a frame's tag, for each worker and frame. Any thread or job
/// may call any member. Pools and buffers are used again, so a steady frame creates none.
///
/// A command buffer is open only inside a RecordingScope. So its job cannot suspend and move to another
/// thread, and no pool is ever used by two threads at once.
class CommandPools final : public TaggedStorage {
 public:
  CommandPools(const Device& device, std::uint32_t queue_family);
  ~CommandPools() override;

  /// Begins a primary buffer, calls `commands` with it inside a RecordingScope, and ends it. Any thread may
  /// submit the result, once, until the tag is released.
  Result<VkCommandBuffer> record(MemoryTag tag, FunctionRef<void(VkCommandBuffer)> commands);

  /// The same for a secondary buffer. It continues a render pass if `inheritance` names one, or has a
  /// VkCommandBufferInheritanceRenderingInfo in its chain.
  Result<VkCommandBuffer> record_secondary(MemoryTag tag, const VkCommandBufferInheritanceInfo& inheritance,
                                           FunctionRef<void(VkCommandBuffer)> commands);

  /// Releasing a tag that is being recorded under is a broken contract.
  void release(MemoryTag tag) noexcept override;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace weft::vulkan
