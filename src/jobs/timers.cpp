#include "jobs/timers.hpp"

namespace weft::detail {

void Timers::add(Timer& timer) noexcept {
  const std::scoped_lock lock{mutex_};
  heap_.emplace_back();
  settle(heap_.size() - 1, {timer.deadline, &timer});
  publish_next();
}

void Timers::cancel(Timer& timer) noexcept {
  const std::scoped_lock lock{mutex_};
  if (timer.position != Timer::not_queued) {
    remove(timer.position);
  }
}

void Timers::fire(TimePoint now) noexcept {
  while (next() <= now) {
    if (Waiter* waiter = claim_due(now)) {
      waiter->wake();
    }
  }
}

Waiter* Timers::claim_due(TimePoint now) noexcept {
  const std::scoped_lock lock{mutex_};
  if (heap_.empty() || heap_.front().deadline > now) {
    return nullptr;
  }
  Waiter* waiter = heap_.front().timer->waiter;
  remove(0);
  return waiter->claim(Outcome::timed_out) ? waiter : nullptr;
}

void Timers::remove(std::size_t position) noexcept {
  heap_[position].timer->position = Timer::not_queued;
  const Entry last = heap_.back();
  heap_.pop_back();
  if (position < heap_.size()) {
    settle(position, last);
  }
  publish_next();
}

/// Moves `hole` up or down to where `entry` belongs, and puts it there.
void Timers::settle(std::size_t hole, Entry entry) noexcept {
  const auto fill_from = [&](std::size_t other) {
    heap_[hole] = heap_[other];
    heap_[hole].timer->position = hole;
    hole = other;
  };
  while (hole != 0 && entry.deadline < heap_[(hole - 1) / 2].deadline) {
    fill_from((hole - 1) / 2);
  }
  for (std::size_t child = 2 * hole + 1; child < heap_.size(); child = 2 * hole + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].deadline < heap_[child].deadline) {
      ++child;
    }
    if (entry.deadline <= heap_[child].deadline) {
      break;
    }
    fill_from(child);
  }
  heap_[hole] = entry;
  entry.timer->position = hole;
}

void Timers::publish_next() noexcept {
  if (const TimePoint earliest = heap_.empty() ? never : heap_.front().deadline; earliest != next()) {
    next_.store(earliest, seq_cst);
  }
}

}  // namespace weft::detail
