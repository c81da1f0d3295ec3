#include <weft/jobs/semaphore.hpp>

#include "jobs/wait.hpp"

namespace weft {

using detail::WaitQueue;

namespace {

// Permits go straight to waiters, so there are never both waiters and permits.
constexpr WaitQueue::State one_permit = WaitQueue::first_free_bit;

bool take_permit(WaitQueue& queue, WaitQueue::State& state) noexcept {
  while (state >= one_permit) {
    if (queue.try_replace(state, state - one_permit)) {
      return true;
    }
  }
  return false;
}

WaitStatus wait_for_permit(WaitQueue& queue, const WaitLimit* limit) noexcept {
  return pass_or_wait(queue, "a Semaphore", limit,
                      [&](WaitQueue::State& state) { return take_permit(queue, state); });
}

}  // namespace

Semaphore::Semaphore(std::uint32_t permits) noexcept : queue_{permits * one_permit} {}

Semaphore::~Semaphore() {
  detail::check((queue_.load() & WaitQueue::has_waiters) == 0,
                "a Semaphore may not be destroyed while it has waiters");
}

void Semaphore::acquire() noexcept { wait_for_permit(queue_, nullptr); }

WaitStatus Semaphore::acquire(const WaitLimit& limit) noexcept { return wait_for_permit(queue_, &limit); }

bool Semaphore::try_acquire() noexcept {
  WaitQueue::State state = queue_.load();
  return take_permit(queue_, state);
}

void Semaphore::release(std::uint32_t permits) noexcept {
  const WaitQueue::State state = queue_.lock();
  detail::Claimed waiters;
  while (permits != 0 && queue_.claim_one(waiters) != nullptr) {
    --permits;
  }
  queue_.unlock(state + permits * one_permit);
  wake(std::move(waiters));
}

}  // namespace weft
