#include <weft/vulkan/command_pools.hpp>

#include <mutex>
#include <utility>
#include <vector>

#include <weft/base/process.hpp>
#include <weft/jobs/scopes.hpp>

#include "vulkan/command_pool.hpp"

namespace weft::vulkan {
namespace {

bool continues_rendering(const VkCommandBufferInheritanceInfo& inheritance) noexcept {
  const auto* next = static_cast<const VkBaseInStructure*>(inheritance.pNext);
  while (next != nullptr && next->sType != VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO) {
    next = next->pNext;
  }
  return next != nullptr || inheritance.renderPass != VK_NULL_HANDLE;
}

}  // namespace

class CommandPools::State {
 public:
  State(std::shared_ptr<detail::VulkanDevice> device, std::uint32_t queue_family) noexcept
      : device_{std::move(device)}, queue_family_{queue_family} {}

  Result<VkCommandBuffer> record(MemoryTag tag, const VkCommandBufferBeginInfo& begin,
                                 FunctionRef<void(VkCommandBuffer)> commands);
  void release(MemoryTag tag) noexcept;

 private:
  /// Who has a pool. The mutex guards all but `pool`, which is the thread's.
  struct Lease {
    Lease(const detail::VulkanDevice& device, VkCommandPool handle) noexcept : pool{device, handle} {}

    detail::VulkanCommandPool pool;
    const detail::ThreadState* thread = nullptr;  // null while the pool is free
    MemoryTag tag;
    detail::Atomic<unsigned> open_buffers{0};  // raised under the mutex
  };

  struct EndUse {
    void operator()(Lease* lease) const noexcept { lease->open_buffers.fetch_sub(1); }
  };
  using Use = std::unique_ptr<Lease, EndUse>;

  Result<Use> use_pool(const RecordingScope& on_this_thread, MemoryTag tag);
  Lease* find_lease(const detail::ThreadState& thread, MemoryTag tag) const noexcept;

  const std::shared_ptr<detail::VulkanDevice> device_;
  const std::uint32_t queue_family_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lease>> leases_;
};

/// The pool that the thread has for the tag, else a free one, else null.
CommandPools::State::Lease* CommandPools::State::find_lease(const detail::ThreadState& thread,
                                                            MemoryTag tag) const noexcept {
  Lease* free = nullptr;
  for (const std::unique_ptr<Lease>& lease : leases_) {
    if (lease->thread == &thread && lease->tag == tag) {
      return lease.get();
    }
    free = free == nullptr && lease->thread == nullptr ? lease.get() : free;
  }
  return free;
}

Result<CommandPools::State::Use> CommandPools::State::use_pool(const RecordingScope& /*on_this_thread*/,
                                                               MemoryTag tag) {
  const detail::ThreadState& thread = detail::this_thread();
  std::unique_lock lock{mutex_};
  Lease* lease = find_lease(thread, tag);
  if (lease == nullptr) {
    lock.unlock();
    const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                       .queueFamilyIndex = queue_family_};
    VkCommandPool handle = VK_NULL_HANDLE;
    if (const VkResult code = device_->create_command_pool(device_->handle, &info, nullptr, &handle);
        code != VK_SUCCESS) {
      return to_result(code, "vkCreateCommandPool").error();
    }
    auto made = std::make_unique<Lease>(*device_, handle);
    lock.lock();
    lease = leases_.emplace_back(std::move(made)).get();
  }
  lease->thread = &thread;
  lease->tag = tag;
  lease->open_buffers.fetch_add(1);
  return Use{lease};
}

Result<VkCommandBuffer> CommandPools::State::record(MemoryTag tag, const VkCommandBufferBeginInfo& begin,
                                                    FunctionRef<void(VkCommandBuffer)> commands) {
  const RecordingScope recording;
  const Result<Use> use = use_pool(recording, tag);
  if (!use) {
    return use.error();
  }
  Result<VkCommandBuffer> buffer =
      (*use)->pool.next_buffer(begin.pInheritanceInfo != nullptr ? VK_COMMAND_BUFFER_LEVEL_SECONDARY
                                                                 : VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  if (!buffer) {
    return buffer;
  }
  if (const VkResult code = device_->begin_command_buffer(*buffer, &begin); code != VK_SUCCESS) {
    return to_result(code, "vkBeginCommandBuffer").error();
  }
  commands(*buffer);  // if it throws, the buffer stays open until its pool is reset
  if (const VkResult code = device_->end_command_buffer(*buffer); code != VK_SUCCESS) {
    return to_result(code, "vkEndCommandBuffer").error();
  }
  return buffer;
}

void CommandPools::State::release(MemoryTag tag) noexcept {
  const std::scoped_lock lock{mutex_};
  for (const std::unique_ptr<Lease>& lease : leases_) {
    if (lease->thread != nullptr && lease->tag == tag) {
      detail::check(lease->open_buffers.load() == 0,
                    "a tag may not be released while commands are recorded under it");
      lease->pool.recycle();
      lease->thread = nullptr;
    }
  }
}

CommandPools::CommandPools(const Device& device, std::uint32_t queue_family)
    : state_{std::make_unique<State>(detail::VulkanDevice::of(device), queue_family)} {}

CommandPools::~CommandPools() = default;

Result<VkCommandBuffer> CommandPools::record(MemoryTag tag, FunctionRef<void(VkCommandBuffer)> commands) {
  return state_->record(tag,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT},
                        commands);
}

Result<VkCommandBuffer> CommandPools::record_secondary(MemoryTag tag,
                                                       const VkCommandBufferInheritanceInfo& inheritance,
                                                       FunctionRef<void(VkCommandBuffer)> commands) {
  VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                 .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
                                 .pInheritanceInfo = &inheritance};
  if (continues_rendering(inheritance)) {
    begin.flags |= VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
  }
  return state_->record(tag, begin, commands);
}

void CommandPools::release(MemoryTag tag) noexcept { state_->release(tag); }

}  // namespace weft::vulkan
