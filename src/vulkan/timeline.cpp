#include <weft/vulkan/timeline.hpp>

#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

#include <weft/jobs/scopes.hpp>
#include <weft/jobs/this_job.hpp>

#include "jobs/job_context.hpp"
#include "vulkan/vulkan_device.hpp"

namespace weft::vulkan {

struct Timeline::State {
  /// VkSubmitInfo wants each field in an array of its own. They are kept, so that a submit allocates nothing.
  struct Semaphores {
    void clear() noexcept {
      handles.clear();
      values.clear();
      stages.clear();
    }

    void add(VkSemaphore handle, std::uint64_t value, VkPipelineStageFlags at = 0) {
      handles.push_back(handle);
      values.push_back(value);
      stages.push_back(at);
    }

    std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(handles.size()); }

    std::vector<VkSemaphore> handles;
    std::vector<std::uint64_t> values;
    std::vector<VkPipelineStageFlags> stages;
  };

  std::unique_lock<std::mutex> take_turn() noexcept;
  VkResult submit(const Submission& submission, std::uint64_t value);

  std::shared_ptr<detail::VulkanDevice> device;
  VkQueue queue = VK_NULL_HANDLE;
  VkSemaphore semaphore = VK_NULL_HANDLE;
  detail::Atomic<std::uint64_t> submitted{0};

  std::mutex turn;
  Semaphores waits;
  Semaphores signals;
};

/// A present may hold the queue for a whole refresh, so a job may not block for it. Nor can this be a
/// weft::Mutex: that may be kept for a parked job, and the main thread would wait for a worker to come free.
std::unique_lock<std::mutex> Timeline::State::take_turn() noexcept {
  detail::might_suspend();
  if (!this_job::worker_index()) {
    return std::unique_lock{turn};
  }
  while (!turn.try_lock()) {
    sleep_for(std::chrono::microseconds{50});
  }
  return std::unique_lock{turn, std::adopt_lock};
}

VkResult Timeline::State::submit(const Submission& submission, std::uint64_t value) {
  waits.clear();
  for (const SemaphoreWait& wait : submission.waits) {
    waits.add(wait.semaphore, wait.value, wait.stages);
  }
  signals.clear();
  for (const SemaphoreSignal& signal : submission.signals) {
    signals.add(signal.semaphore, signal.value);
  }
  signals.add(semaphore, value);

  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = waits.size(),
                                             .pWaitSemaphoreValues = waits.values.data(),
                                             .signalSemaphoreValueCount = signals.size(),
                                             .pSignalSemaphoreValues = signals.values.data()};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = waits.size(),
                          .pWaitSemaphores = waits.handles.data(),
                          .pWaitDstStageMask = waits.stages.data(),
                          .commandBufferCount = static_cast<std::uint32_t>(submission.commands.size()),
                          .pCommandBuffers = submission.commands.data(),
                          .signalSemaphoreCount = signals.size(),
                          .pSignalSemaphores = signals.handles.data()};
  return device->queue_submit(queue, 1, &info, VK_NULL_HANDLE);
}

Result<std::unique_ptr<Timeline>> Timeline::create(const Device& device, VkQueue queue) {
  if (queue == VK_NULL_HANDLE) {
    return Error{"a Timeline needs a queue"};
  }
  auto state = std::make_unique<State>();
  state->device = detail::VulkanDevice::of(device);
  state->queue = queue;
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  const VkResult code =
      state->device->create_semaphore(state->device->handle, &info, nullptr, &state->semaphore);
  if (code != VK_SUCCESS) {
    return to_result(code, "vkCreateSemaphore").error();
  }
  return std::unique_ptr<Timeline>{new Timeline{std::move(state)}};
}

Timeline::Timeline(std::unique_ptr<State> state) noexcept : state_{std::move(state)} {}

Timeline::~Timeline() {
  static_cast<void>(wait(submitted()));  // a lost device has finished too
  state_->device->destroy_semaphore(state_->device->handle, state_->semaphore, nullptr);
}

Result<std::uint64_t> Timeline::submit(const Submission& submission) {
  if (Result<std::uint64_t> reached = completed(); !reached) {
    return reached;
  }
  const auto turn = state_->take_turn();
  const std::uint64_t value = submitted() + 1;
  const VkResult code = state_->submit(submission, value);
  if (code != VK_SUCCESS) {
    const Error error = to_result(code, "vkQueueSubmit").error();
    if (code == VK_ERROR_DEVICE_LOST) {
      mark_lost(error);
    }
    return error;
  }
  state_->submitted.store(value);
  return value;
}

VkResult Timeline::with_queue(FunctionRef<VkResult(VkQueue)> use) {
  const auto turn = state_->take_turn();
  const RecordingScope stays_on_its_thread;
  const VkResult code = use(state_->queue);
  if (code == VK_ERROR_DEVICE_LOST) {
    mark_lost(to_result(code, "a call on the queue").error());
  }
  return code;
}

std::uint64_t Timeline::submitted() const noexcept { return state_->submitted.load(); }
VkSemaphore Timeline::semaphore() const noexcept { return state_->semaphore; }

Result<std::uint64_t> Timeline::read_completed() noexcept {
  std::uint64_t value = 0;
  VkResult code =
      state_->device->get_semaphore_counter_value(state_->device->handle, state_->semaphore, &value);
  if (code == VK_SUCCESS && value == UINT64_MAX) {
    code = VK_ERROR_DEVICE_LOST;  // no submission signals this: the system has, to release the waiters
  }
  if (code != VK_SUCCESS) {
    return to_result(code, "vkGetSemaphoreCounterValue").error();
  }
  return value;
}

}  // namespace weft::vulkan
