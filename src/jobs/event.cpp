#include <weft/jobs/event.hpp>

#include "jobs/wait.hpp"

namespace weft {

using detail::WaitQueue;

namespace {

constexpr WaitQueue::State event_set = WaitQueue::first_free_bit;

WEFT_ALWAYS_INLINE WaitStatus wait_until_set(WaitQueue& queue, const WaitLimit* limit) noexcept {
  return pass_or_wait(queue, "an Event", limit,
                      [](WaitQueue::State state) { return (state & event_set) != 0; });
}

}  // namespace

Event::~Event() {
  detail::check((queue_.load() & WaitQueue::has_waiters) == 0,
                "an Event may not be destroyed while it has waiters");
}

void Event::set() noexcept {
  // Also when it is set already: the exchange is what shows the caller's writes to later waiters.
  for (WaitQueue::State state = queue_.load();;) {
    if ((state & WaitQueue::has_waiters) == 0) {
      if (queue_.try_replace(state, event_set)) {
        return;
      }
    } else if (queue_.try_lock(state)) {
      detail::Claimed waiters = queue_.claim_all();
      queue_.unlock(event_set);
      wake(std::move(waiters));
      return;
    }
  }
}

void Event::reset() noexcept {
  WaitQueue::State state = queue_.load();
  while (state == event_set && !queue_.try_replace(state, 0)) {
  }
}

bool Event::is_set() const noexcept { return (queue_.peek() & event_set) != 0; }

void Event::wait() const noexcept { wait_until_set(queue_, nullptr); }

WaitStatus Event::wait(const WaitLimit& limit) const noexcept { return wait_until_set(queue_, &limit); }

}  // namespace weft
