#include "jobs/inline_run.hpp"

#include <array>

#include "jobs/counter_state.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {
namespace {

/// How far down its own deque a waiter looks, so that awaiting a few jobs in the order of their starts is
/// quick.
constexpr std::size_t reach = 8;

bool matches(const Job& job, JobRef target) noexcept { return &job == target.job && !target.has_ended(); }
bool matches(const Job& job, const Counter& counter) noexcept {
  return job.counter.load(relaxed) == &counter;
}

/// Takes the job under the newest `depth`, and puts those back.
WEFT_NOINLINE Job* dig_out(Worker& worker, std::size_t depth) noexcept {
  std::array<Job*, reach> above{};
  for (std::size_t i = 0; i < depth; ++i) {
    above[i] = worker.deque.pop();
  }
  Job* job = worker.deque.pop();
  for (std::size_t i = depth; i-- > 0;) {
    if (above[i] != nullptr) {
      worker.deque.push(above[i]);
    }
  }
  worker.scheduler().sleep.notify(depth);
  return job;
}

/// Thieves take from the other end, so if the pop gets anything it is the job that was peeked at.
template <class Target>
Job* take_from_deque(Worker& worker, const Target& target) noexcept {
  for (std::size_t depth = 0; depth < reach; ++depth) {
    const Job* job = worker.deque.peek(depth);
    if (job == nullptr) {
      break;
    }
    if (matches(*job, target)) [[likely]] {
      return depth == 0 ? worker.deque.pop() : dig_out(worker, depth);
    }
  }
  return nullptr;
}

/// A fiber has one priority in the queues, so it runs no job more urgent than itself; another worker, or this
/// one once the waiter has parked, takes that first anyway. Background jobs need a seat, which only such a
/// fiber has.
template <class Target>
WEFT_NOINLINE Job* take_for_inline(const ThreadState& thread, const Target& target) noexcept {
  const JobContext* waiter = job_on(thread);
  if (!may_host_jobs(thread, waiter)) {
    return nullptr;
  }
  Worker& worker = *thread.worker;
  const Job& fiber = *waiter->fiber;
  if (!worker.may_run_inline(fiber)) {
    return nullptr;
  }
  SchedulerState& scheduler = worker.scheduler();
  if (fiber.is_background()) {
    Job* job = scheduler.background.take(target);
    if (job != nullptr) {
      waiter->record->guest = job;              // until forget_guest()
      job->host.store(waiter->fiber, seq_cst);  // hurry() sees this, or the fiber sees what hurry() marked
    }
    return job;
  }
  Job* job = fiber.priority.load(relaxed) == Priority::high ? scheduler.high_fresh.take(target) : nullptr;
  job = job != nullptr ? job : take_from_deque(worker, target);
  return job != nullptr ? job : scheduler.outside.take(target);
}

void forget_guest(const ThreadState& thread) noexcept {
  if (const JobContext& waiter = *job_on(thread); waiter.priority == Priority::background) {
    waiter.record->guest = nullptr;
  }
}

}  // namespace

bool run_job_inline(JobRef target) noexcept {
  ThreadState& thread = this_thread();
  Job* job = take_for_inline(thread, target);
  if (job != nullptr) {
    forget_guest(run_here<Runner::anyone>(thread, *job, FloatMode::current()));
  }
  return job != nullptr;
}

bool run_jobs_inline(Counter& counter) noexcept {
  // The count cannot reach zero while we run one of its jobs, so it is lowered once, for all of them.
  std::size_t ran = 0;
  const FloatMode float_mode = FloatMode::current();
  for (ThreadState* thread = &this_thread();; ++ran) {
    const Job* newest =
        may_pop_at_once(*thread, Worker::Charge::job) ? thread->worker->deque.peek(0) : nullptr;
    Job* job = newest != nullptr && matches(*newest, counter) ? thread->worker->deque.pop()
                                                              : take_for_inline(*thread, counter);
    if (job == nullptr) {
      break;
    }
    thread = &run_here<Runner::its_counter>(*thread, *job, float_mode);
    forget_guest(*thread);
  }
  if (ran != 0) {
    wake(CounterState::end_jobs(counter, ran));
  }
  return ran != 0;
}

}  // namespace weft::detail
