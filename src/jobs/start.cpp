// The untyped halves of start(), spawn() and Async.
#include <array>

#include <weft/jobs/async.hpp>

#include "jobs/counter_state.hpp"
#include "jobs/dependencies.hpp"
#include "jobs/execute.hpp"
#include "jobs/failure.hpp"
#include "jobs/inline_run.hpp"
#include "jobs/runtime.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {
namespace {

WEFT_NOINLINE Job& allocate_outside_workers() noexcept {
  std::array<Job*, 1> one{};
  JobRuntime::instance().jobs.take(one);
  return *one.front();
}

/// Returns whether the job can start at once. If not, it is no longer the caller's.
WEFT_NOINLINE bool defer(Job& job, std::span<const WorkId> after) noexcept {
  if (job.after == nullptr) {
    job.after = std::make_unique<std::vector<WorkId>>();
  }
  job.after->assign(after.begin(), after.end());
  job.deferred = true;
  return dependencies_have_ended(job);
}

WEFT_NOINLINE void submit_from_outside(SchedulerState& scheduler, Job& job,
                                       std::span<const WorkId> after) noexcept {
  const SchedulerState::Visit visit{scheduler};
  scheduler.note_submitted_from_outside();
  if (after.empty() || defer(job, after)) {
    scheduler.push_fresh(job);
  }
}

/// Returns the state in which it ended.
WEFT_ALWAYS_INLINE Job::State wait_for_own(Job& job) noexcept {
  might_suspend();
  const JobRef target{job};
  if (!target.has_ended() && !run_job_inline(target)) {
    wait_for_job(target, nullptr);
  }
  return job.queue.peek();
}

[[noreturn]] WEFT_COLD void rethrow_and_release(Job& job) {
  const std::unique_ptr<Failure> failure = Stored<std::unique_ptr<Failure>>{job}.take();
  release_job(job);
  failure->rethrow();
}

void discard_and_release(Job& job, Job::State state) noexcept {
  discard_outcome(job, (state & Job::failed) != 0);
  release_job(job);
}

}  // namespace

JobStorage& allocate_job() noexcept {
  Worker* worker = this_thread().worker;
  return worker != nullptr ? worker->jobs.take() : allocate_outside_workers();
}

void release_job(JobStorage& storage) noexcept { release_record(this_thread(), static_cast<Job&>(storage)); }

void submit(SchedulerState* scheduler, JobStorage& storage, const JobType& type, const JobOptions& options,
            Counter* counter) noexcept {
  const ThreadState& thread = this_thread();
  JobContext* parent = job_on(thread);
  if (scheduler == nullptr) [[likely]] {
    check(parent != nullptr, "only a job may call weft::start() or weft::spawn(); use the Scheduler's own");
    scheduler = &thread.worker->scheduler();
  }
  const Priority priority =
      options.priority.value_or(parent != nullptr ? parent->priority : Priority::normal);

  Job& job = static_cast<Job&>(storage);
  job.type = &type;
  job.scheduler.store(scheduler, relaxed);
  job.name.store(options.name != nullptr ? options.name : "unnamed", relaxed);
  job.counter.store(counter, relaxed);
  job.stack_size = static_cast<std::uint32_t>(
      options.stack_size == 0 ? scheduler->stack_size : StackPool::round_up(options.stack_size));
  job.priority.store(priority, relaxed);
  job.started = false;
  job.rescued = false;
  if (counter != nullptr) {
    CounterState::add_job(*counter, priority);
  }

  Worker* worker = scheduler->own_worker(thread);
  if (worker == nullptr || parent == nullptr) [[unlikely]] {
    submit_from_outside(*scheduler, job, options.after);
    return;
  }
  job.scope = parent->scope;
  if (parent->own_scope != nullptr) {
    ++parent->own_holds;
  } else if (job.scope != nullptr) {
    job.scope->holds.fetch_add(1, relaxed);  // the parent has a hold on it already
  }
  worker->jobs_submitted.raise();
  if (!options.after.empty() && !defer(job, options.after)) [[unlikely]] {
    return;
  }
  if (priority == Priority::normal) [[likely]] {
    worker->deque.push(&job);
    scheduler->sleep.notify();
  } else {
    scheduler->push_fresh(job);
  }
}

WorkId id_of(JobStorage& storage) noexcept { return JobRef{static_cast<Job&>(storage)}.id(); }

void request_stop(JobStorage& storage) noexcept {
  JobRuntime::instance().stops.request_stop(static_cast<Job&>(storage));
}

void join_job(JobStorage& storage) {
  Job& job = static_cast<Job&>(storage);
  if ((wait_for_own(job) & Job::failed) != 0) [[unlikely]] {
    rethrow_and_release(job);
  }
}

void drop_job(JobStorage& storage) noexcept {
  Job& job = static_cast<Job&>(storage);
  discard_and_release(job, wait_for_own(job));
}

void forget_job(JobStorage& storage) noexcept {
  Job& job = static_cast<Job&>(storage);
  Job::State state = job.queue.load();
  while ((state & Job::ended) == 0) {
    if (job.queue.try_replace(state, state | Job::released)) {
      return;
    }
  }
  discard_and_release(job, state);
}

}  // namespace weft::detail
