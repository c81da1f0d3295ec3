// Priority inheritance. A background job that a more urgent one waits for becomes *wanted*: BackgroundQueue
// then serves it first, and it passes the same on to the work that it waits for in turn. Its priority does
// not change. A wait with a deadline makes nothing wanted, since it cannot starve, and is often just a poll.
#pragma once

#include "jobs/counter_state.hpp"
#include "jobs/job.hpp"

namespace weft::detail {

inline bool can_starve(const WaitLimit* limit) noexcept {
  return limit == nullptr || limit->deadline() == never;
}

/// `job` must not have ended.
inline bool is_wanted(const Job& job) noexcept {
  const Counter* counter = job.counter.load(relaxed);
  return (job.queue.peek() & (Job::awaited | Job::lent)) != 0 ||
         (counter != nullptr && CounterState::is_wanted(*counter));
}

/// Plain threads are urgent too.
inline bool is_urgent(const Waiter& waiter) noexcept {
  const Job* fiber = waiter.fiber();
  return fiber == nullptr || !fiber->is_background() || is_wanted(*fiber);
}

/// Whether a contested wait for work must hurry that work. If not yet, the wait ends with Outcome::hurried
/// when it must. This allows that and then reads the marks, while hurry() marks and then claims, so one sees
/// the other.
inline bool must_hurry(Waiter& waiter) noexcept {
  if (const Job* fiber = waiter.fiber(); fiber != nullptr && fiber->is_background()) {
    waiter.allow_hurrying();
  }
  return is_urgent(waiter);
}

/// Marks a job, unless it has ended or is no background job. `reason` is Job::awaited or Job::lent.
void hurry(JobRef target, Job::State reason) noexcept;

/// Moves forward the queued jobs of a counter that has just been marked.
void hurry(const Counter& counter) noexcept;

/// Takes back Job::lent from the calling fiber.
void repay(Job& fiber) noexcept;

}  // namespace weft::detail
