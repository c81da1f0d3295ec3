// The end of a job's record: the holds that keep it, which stop_tree.hpp explains, and its return to the
// pool.
#pragma once

#include "jobs/job_context.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {

/// Drops a hold that the scope's own job does not count.
void drop_shared_hold(ThreadState& thread, Job& scope) noexcept;

void release_record_in_general(ThreadState& thread, Job& job) noexcept;
Job::State hand_over_holds(Job& job, std::int64_t own_holds) noexcept;

/// Makes the record's WorkIds name work that has ended, for good.
inline void begin_next_generation(Job& job, Job::State state) noexcept {
  job.queue.overwrite(Job::generation_of(state) + Job::one_generation);
}

/// Gives up the claim of the Async, or of the scheduler, on a record with nothing in its storage.
WEFT_ALWAYS_INLINE void release_record(ThreadState& thread, Job& job) noexcept {
  const Job::State state = job.queue.peek();
  if ((state & Job::outlived) != 0 || job.stop.load(relaxed) != nullptr ||  // ordered by the holds
      thread.worker == nullptr) [[unlikely]] {
    release_record_in_general(thread, job);
    return;
  }
  Job* scope = job.take_scope();
  begin_next_generation(job, state);
  thread.worker->jobs.give(job);
  if (JobContext* running = job_on(thread); running != nullptr && running->is_scope(scope)) [[likely]] {
    --running->own_holds;
  } else if (scope != nullptr) {
    drop_shared_hold(thread, *scope);
  }
}

/// Adds up the holds on a job that has run and is a scope. Returns Job::outlived if any are left.
WEFT_ALWAYS_INLINE Job::State settle_holds(JobContext& context, Job& job) noexcept {
  context.scope = nullptr;
  // The acquire pairs with drop_shared_hold().
  if (context.own_holds == 0 && job.holds.load(acquire) == Job::unsettled) [[likely]] {
    return 0;
  }
  return hand_over_holds(job, context.own_holds);
}

}  // namespace weft::detail
