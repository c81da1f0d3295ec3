#include "jobs/pollers.hpp"

#include <algorithm>
#include <chrono>

#include <weft/base/process.hpp>

#include "fiber/context.hpp"

namespace weft::detail {
namespace {

/// A round runs on whatever stack the worker is on, and nobody knows how much of it a driver needs.
bool has_stack_for_a_driver() noexcept {
  constexpr std::ptrdiff_t enough = 128 << 10;
  const Context& stack = *this_thread().context;
  return stack.size == 0 || stack_position() - stack.low >= enough;  // a thread's own has no size
}

}  // namespace

TimePoint next_poll(TimePoint waiting_since, TimePoint now) noexcept {
  using namespace std::chrono_literals;
  return now + std::clamp<Clock::duration>((now - waiting_since) / 8, 200us, 1ms);
}

void Pollers::add(Poll& poll) noexcept {
  const TimePoint now = Clock::now();
  const std::scoped_lock lock{mutex_};
  // Next to a poll of the same gauge, so that a round asks it once for both.
  const Poll* front = polls_.front();
  if (front != nullptr && front->gauge == poll.gauge) {
    polls_.push_front(poll);
  } else {
    polls_.push_back(poll);
  }
  poll.queued = true;
  last_added_ = now;
  next_.store(std::min(next(), next_poll(now, now)), seq_cst);
}

void Pollers::cancel(Poll& poll) noexcept {
  const std::scoped_lock lock{mutex_};
  if (poll.queued) {
    remove(poll);
  }
}

void Pollers::poll(TimePoint now) noexcept {
  std::unique_lock lock{mutex_, std::defer_lock};
  if (now < next() || !lock.try_lock() || now < next()) {
    return;
  }
  next_.store(next_poll(last_added_, now), seq_cst);  // first, so that idle workers can sleep meanwhile

  // Short of stack, it wakes them all. Each looks at its gauge again in any case.
  const bool can_ask = has_stack_for_a_driver();
  const Gauge* asked = nullptr;
  std::uint64_t level = ~std::uint64_t{0};
  List<Poll> reached;
  for (Poll* later = polls_.front(); later != nullptr;) {
    Poll& poll = *std::exchange(later, later->next);
    if (can_ask && poll.gauge != asked) {
      asked = poll.gauge;
      level = poll.gauge->level();
    }
    if (level >= poll.level) {
      remove(poll);
      if (poll.waiter->claim(Outcome::ready)) {
        reached.push_back(poll);
      }
    }
  }
  lock.unlock();
  while (const Poll* poll = reached.pop_front()) {
    poll->waiter->wake();
  }
}

void Pollers::remove(Poll& poll) noexcept {
  polls_.remove(poll);
  poll.queued = false;
  if (polls_.empty()) {
    next_.store(never, seq_cst);
  }
}

}  // namespace weft::detail
