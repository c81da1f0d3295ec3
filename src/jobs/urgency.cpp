#include "jobs/urgency.hpp"

#include "jobs/runtime.hpp"
#include "jobs/scheduler_state.hpp"

namespace weft::detail {

void hurry(JobRef target, Job::State reason) noexcept {
  Job& job = *target.job;
  if (!job.is_background()) {
    return;
  }
  Job::State state = job.queue.load();
  do {
    if (target.ended_in(state) || (state & reason) != 0) {
      return;
    }
  } while (!job.queue.try_replace(state, state | reason));

  // The job may end at any moment, and its scheduler with it. The runtime's list holds only living ones.
  JobRuntime::instance().for_each_scheduler([&](SchedulerState& scheduler) {
    if (&scheduler == job.scheduler.load(relaxed)) {
      scheduler.background.promote(job);
    }
  });
  if (job.waiter.claim_to_hurry()) {
    job.waiter.wake();
  }
}

void hurry(const Counter& counter) noexcept {
  JobRuntime::instance().for_each_scheduler(
      [&](SchedulerState& scheduler) { scheduler.background.promote(counter); });
}

void repay(Job& fiber) noexcept {
  Job::State state = fiber.queue.load();
  while ((state & Job::lent) != 0 && !fiber.queue.try_replace(state, state & ~Job::lent)) {
  }
}

}  // namespace weft::detail
