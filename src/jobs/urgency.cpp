#include "jobs/urgency.hpp"

#include "jobs/runtime.hpp"
#include "jobs/scheduler_state.hpp"

namespace weft::detail {
namespace {

/// Visits the records that may stand for the job's fiber. Visiting a wrong one does no harm.
template <class Visit>
void for_each_fiber_of(Job& job, Visit visit) noexcept {
  visit(job);
  if (Job* host = job.host.load(seq_cst)) {
    visit(*host);
  }
}

/// Has a fiber that waits for work look again at whether it must hurry that work.
void interrupt(Job& fiber) noexcept {
  if (fiber.waiter.claim_to_hurry()) {
    fiber.waiter.wake();
  }
}

}  // namespace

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

  for_each_fiber_of(job, [](Job& fiber) {
    // The job may end at any moment, and its scheduler with it. The runtime's list holds only living ones.
    JobRuntime::instance().for_each_scheduler([&](SchedulerState& scheduler) {
      if (&scheduler == fiber.scheduler.load(relaxed)) {
        scheduler.background.promote(fiber);
      }
    });
    interrupt(fiber);
  });
}

void hurry(Counter& counter) noexcept {
  JobRuntime& runtime = JobRuntime::instance();
  runtime.for_each_scheduler([](SchedulerState& scheduler) { scheduler.background.promote_all(); });
  if (CounterState::had_waiting_job(counter)) {
    // A counter has no list of its jobs, which every spawn would pay for. This is rare enough to search.
    runtime.jobs.for_each([&](Job& job) {
      if (job.counter.load(relaxed) == &counter) {
        for_each_fiber_of(job, interrupt);
      }
    });
  }
}

void repay(Job& fiber) noexcept {
  Job::State state = fiber.queue.load();
  while ((state & Job::lent) != 0 && !fiber.queue.try_replace(state, state & ~Job::lent)) {
  }
}

}  // namespace weft::detail
