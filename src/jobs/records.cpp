#include "jobs/records.hpp"

#include <array>
#include <memory>

#include "jobs/runtime.hpp"

namespace weft::detail {
namespace {

/// Returns the scope that the record was holding.
Job* recycle(ThreadState& thread, Job& job) noexcept {
  if (const std::unique_ptr<StopNode> node{job.stop.exchange(nullptr)}) {
    JobRuntime::instance().stops.remove(*node);
  }
  Job* scope = job.take_scope();
  job.holds.store(Job::unsettled, relaxed);  // nobody else has it
  begin_next_generation(job, job.queue.peek());
  if (thread.worker != nullptr) {
    thread.worker->jobs.give(job);
  } else {
    JobRuntime::instance().jobs.give(std::array{&job});
  }
  return scope;
}

}  // namespace

void drop_shared_hold(ThreadState& thread, Job& scope) noexcept {
  // The decrement orders every use of a record before its recycling.
  for (Job* held = &scope; held != nullptr && held->holds.fetch_sub(1, acq_rel) == 1;) {
    held = recycle(thread, *held);
  }
}

void release_record_in_general(ThreadState& thread, Job& job) noexcept {
  if (const Job::State state = job.queue.peek(); (state & Job::outlived) != 0) {
    job.queue.overwrite(state | Job::released);
    drop_shared_hold(thread, job);
  } else if (Job* scope = recycle(thread, job)) {
    drop_shared_hold(thread, *scope);
  }
}

Job::State hand_over_holds(Job& job, std::int64_t own_holds) noexcept {
  // From here on the count is the true one, with one hold for the Async. Ordered as in drop_shared_hold().
  const std::int64_t change = own_holds + 1 - Job::unsettled;
  if (job.holds.fetch_add(change, acq_rel) + change == 1) {
    job.holds.store(Job::unsettled, relaxed);  // nobody else has it
    return 0;
  }
  while (Job* bypassed = JobRuntime::instance().stops.bypass_released_scope(job)) {
    drop_shared_hold(this_thread(), *bypassed);
  }
  return Job::outlived;
}

}  // namespace weft::detail
