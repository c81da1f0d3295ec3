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

/// Whether any job on `fiber` is wanted. The fiber is the caller's own, or is in a queue whose lock the
/// caller has.
inline bool is_wanted(const Job& fiber) noexcept {
  for (const Job* job = &fiber; job != nullptr; job = job->guest) {
    const Counter* counter = job->counter.load(relaxed);
    if ((job->queue.peek() & (Job::awaited | Job::lent)) != 0 ||
        (counter != nullptr && CounterState::is_wanted(*counter))) {
      return true;
    }
  }
  return false;
}

/// Whether a contested wait must hurry what it waits for. Plain threads must. If a job need not yet, the wait
/// ends with Outcome::hurried when it must.
inline bool must_hurry(Waiter& waiter) noexcept {
  const Job* fiber = waiter.fiber();
  if (fiber == nullptr || !fiber->is_background()) {
    return true;
  }
  // This allows the claim and then reads the marks, while hurry() marks and then claims. So one sees the
  // other.
  waiter.allow_hurrying();
  for (const Job* job = fiber; job != nullptr; job = job->guest) {
    if (Counter* counter = job->counter.load(relaxed)) {
      CounterState::note_waiting_job(*counter);
    }
  }
  return is_wanted(*fiber);
}

/// Marks a job, unless it has ended or is no background job. `reason` is Job::awaited or Job::lent.
void hurry(JobRef target, Job::State reason) noexcept;

/// For the jobs of a counter that has just been marked.
void hurry(Counter& counter) noexcept;

/// Takes back Job::lent from the calling fiber.
void repay(Job& fiber) noexcept;

}  // namespace weft::detail
