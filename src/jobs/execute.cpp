#include "jobs/execute.hpp"

#include <array>

#include <weft/jobs/this_job.hpp>

#include "fiber/switch.hpp"
#include "jobs/counter_state.hpp"
#include "jobs/failure.hpp"
#include "jobs/runtime.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {
namespace {

bool try_yield() noexcept {
  const ThreadState& thread = this_thread();
  if (!may_suspend(thread, *job_on(thread))) {
    return false;
  }
  yield();
  return true;
}

/// Whether that was the last hold. See stop_tree.hpp.
bool drop_hold(const ThreadState& thread, Job& scope) noexcept {
  if (JobContext* running = job_on(thread); running != nullptr && running->own_scope == &scope) [[likely]] {
    --running->own_holds;
    return false;
  }
  return scope.holds.fetch_sub(1, acq_rel) == 1;  // orders every use of the record before its recycling
}

WEFT_COLD void delete_stop_node(Job& job) noexcept {
  const std::unique_ptr<StopNode> node{job.stop.exchange(nullptr)};
  JobRuntime::instance().stops.remove(*node);
}

/// Returns a record to the pool, and each scope above that only it was holding.
WEFT_ALWAYS_INLINE void recycle(ThreadState& thread, Job& first) noexcept {
  for (Job* job = &first;;) {
    Job* scope = std::exchange(job->scope, nullptr);
    if (job->stop.load(relaxed) != nullptr) [[unlikely]] {  // ordered by the holds
      delete_stop_node(*job);
    }
    job->queue.overwrite(Job::generation_of(job->queue.peek()) + Job::one_generation);
    if (thread.worker != nullptr) [[likely]] {
      thread.worker->jobs.give(*job);
    } else {
      JobRuntime::instance().jobs.give(std::array{job});
    }
    if (scope == nullptr || !drop_hold(thread, *scope)) [[likely]] {
      return;
    }
    job = scope;
    job->holds.store(Job::unsettled, relaxed);  // nobody else has it
  }
}

WEFT_NOINLINE void release_hold(ThreadState& thread, Job& scope) noexcept {
  if (drop_hold(thread, scope)) {
    scope.holds.store(Job::unsettled, relaxed);  // nobody else has it
    recycle(thread, scope);
  }
}

/// Adds up the holds on a job that has run. Returns Job::outlived if any are left.
Job::State settle_holds(JobContext& context, Job& job) noexcept {
  context.scope = context.own_scope = nullptr;
  if (context.own_holds + job.holds.load(acquire) == Job::unsettled) [[likely]] {  // pairs with drop_hold()
    if (context.own_holds != 0) {
      job.holds.store(Job::unsettled, relaxed);  // nobody else has it
    }
    return 0;
  }
  job.holds.fetch_add(context.own_holds + 1 - Job::unsettled,
                      acq_rel);  // one is the Async's; as in drop_hold()
  while (Job* bypassed = JobRuntime::instance().stops.bypass_released_scope(job)) {
    release_hold(this_thread(), *bypassed);
  }
  return Job::outlived;
}

/// Lets everyone see that the job has ended. From then on the record is its Async's, unless it was
/// `forgotten`.
WEFT_ALWAYS_INLINE Claimed publish_end(Job& job, Job::State flags, bool& forgotten) noexcept {
  WaitQueue& queue = job.queue;
  Job::State state = queue.load();
  while ((state & Job::released) == 0) [[likely]] {
    if ((state & WaitQueue::has_waiters) == 0) [[likely]] {
      if (queue.try_replace(state, state | flags)) {
        return {};
      }
    } else if (queue.try_lock(state)) {
      Claimed waiters = queue.claim_all();
      queue.unlock(state | flags);
      return waiters;
    }
  }
  // The result's destructor runs as part of the job, and may even wait.
  forgotten = true;
  discard_outcome(job, (flags & Job::failed) != 0);
  state = queue.lock();
  Claimed waiters = queue.claim_all();
  queue.unlock(state | flags);
  return waiters;
}

void destroy_locals(JobContext& context) noexcept {
  // A destructor may use other job-local values, and even make new ones.
  while (context.locals != nullptr) {
    const std::unique_ptr<LocalValue> newest = std::move(context.locals);
    context.locals = std::move(newest->older);
  }
}

}  // namespace

Claimed execute(ThreadState& thread, Job& job, Job& fiber, unsigned inline_depth) noexcept {
  Counter* counter = job.counter.load(relaxed);
  StackMeter* meter = thread.worker->scheduler().stack_meter.get();
  JobContext context;
  context.name = job.name.load(relaxed);
  context.try_yield = try_yield;
  context.record = &job;
  context.fiber = &fiber;
  context.own_scope = counter == nullptr ? &job : nullptr;
  context.scope = counter == nullptr ? &job : job.scope;
  context.inline_depth = inline_depth;
  context.priority = job.priority.load(relaxed);
  RunningJob* outer = std::exchange(thread.job, &context);

  Job::State flags = Job::ended;
  try_call([&] { job.type->run(job); },
           [&] {
             if (counter != nullptr) {
               CounterState::record(*counter, Failure::capture());
             } else {
               Stored<std::unique_ptr<Failure>>::put(job, Failure::capture());
               flags |= Job::failed;
             }
           });
  destroy_locals(context);
  if (meter != nullptr) [[unlikely]] {
    meter->record(context.name, StackPool::high_water(*this_thread().context));
  }

  bool is_ours = counter != nullptr;
  Claimed waiters = is_ours ? Claimed{} : publish_end(job, flags | settle_holds(context, job), is_ours);
  destroy_locals(context);

  ThreadState& ended_on = this_thread();
  check((ended_on.spin_locks_held | context.pin_scopes) == 0,
        "a job may not end while it holds a SpinLock or has a PinScope");
  ended_on.job = outer;
  if (is_ours) {
    release_record(ended_on, job);
  }
  ended_on.worker->jobs_ended.raise();
  return waiters;
}

Claimed execute_on_new_stack(ThreadState& thread, Job& job, Job& fiber) noexcept {
  Context& stack = thread.worker->stacks.take(job.stack_size);
  if (thread.worker->scheduler().stack_meter != nullptr) [[unlikely]] {
    StackPool::scrub(stack, 0);
  }
  Claimed waiters;
  call_on_stack(thread, stack, [&] {
    Claimed claimed = execute(thread, job, fiber, 0);
    waiters.append(claimed);
  });
  this_thread().worker->stacks.give(stack);
  return waiters;
}

void discard_outcome(Job& job, bool failed) noexcept {
  if (failed) {
    Stored<std::unique_ptr<Failure>>{job}.take()->report_uncollected();
  } else {
    job.type->discard_result(job);
  }
}

void release_record(ThreadState& thread, Job& job) noexcept {
  if (const Job::State state = job.queue.peek(); (state & Job::outlived) != 0) [[unlikely]] {
    job.queue.overwrite(state | Job::released);
    release_hold(thread, job);
  } else {
    recycle(thread, job);
  }
}

}  // namespace weft::detail
