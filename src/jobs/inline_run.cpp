#include "jobs/inline_run.hpp"

#include <array>

#include "fiber/context.hpp"
#include "jobs/counter_state.hpp"
#include "jobs/execute.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {
namespace {

/// How far down its own deque a waiter looks, so that awaiting a few jobs in the order of their starts is
/// quick.
constexpr std::size_t reach = 8;

/// Room for Weft's own frames above and below a job.
constexpr std::size_t frame_allowance = std::size_t{16} << 10U;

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
WEFT_ALWAYS_INLINE Job* take_from_deque(Worker& worker, const Target& target) noexcept {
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
WEFT_ALWAYS_INLINE Job* take_for_inline(const ThreadState& thread, const Target& target) noexcept {
  const JobContext* waiter = job_on(thread);
  if (waiter == nullptr || !may_suspend(thread, *waiter) || waiter->pin_scopes != 0) {
    return nullptr;  // the job could suspend, and take the waiter to another thread
  }
  Worker& worker = *thread.worker;
  const Job& fiber = *waiter->fiber;
  if (!worker.may_run_inline(fiber)) {
    return nullptr;
  }
  SchedulerState& scheduler = worker.scheduler();
  if (fiber.is_background()) {
    return scheduler.background.take(target);
  }
  Job* job = fiber.priority.load(relaxed) == Priority::high ? scheduler.high_fresh.take(target) : nullptr;
  job = job != nullptr ? job : take_from_deque(worker, target);
  return job != nullptr ? job : scheduler.outside.take(target);
}

/// The job must not be able to tell: it gets all of its stack, the usual floating-point mode and no
/// exceptions in flight, and the waiter gets its own back.
WEFT_ALWAYS_INLINE void run_here(ThreadState& thread, Job& job) noexcept {
  const JobContext& waiter = *job_on(thread);
  const SchedulerState& scheduler = thread.worker->scheduler();
  const FloatMode float_mode = FloatMode::current();
  if (float_mode != scheduler.float_mode) [[unlikely]] {
    scheduler.float_mode.apply();
  }
  const ExceptionState exceptions = std::exchange(*thread.exceptions, {});

  const auto stack_left = static_cast<std::size_t>(stack_position() - thread.context->low);
  const bool fits = waiter.inline_depth < max_inline_depth &&
                    stack_left >= job.stack_size + frame_allowance && scheduler.stack_meter == nullptr;
  wake(fits ? execute(thread, job, *waiter.fiber, waiter.inline_depth + 1)
            : execute_on_new_stack(thread, job, *waiter.fiber));

  if (exceptions.caught != nullptr || exceptions.uncaught != 0) [[unlikely]] {
    *this_thread().exceptions = exceptions;
  }
  float_mode.apply();
}

}  // namespace

bool run_job_inline(JobRef target) noexcept {
  ThreadState& thread = this_thread();
  Job* job = take_for_inline(thread, target);
  if (job != nullptr) {
    run_here(thread, *job);
  }
  return job != nullptr;
}

bool run_jobs_inline(Counter& counter) noexcept {
  // The count cannot reach zero while we run one of its jobs, so it is lowered once, for all of them.
  std::size_t ran = 0;
  for (;; ++ran) {
    ThreadState& thread = this_thread();
    Job* job = take_for_inline(thread, counter);
    if (job == nullptr) {
      break;
    }
    run_here(thread, *job);
  }
  if (ran != 0) {
    wake(CounterState::end_jobs(counter, ran));
  }
  return ran != 0;
}

}  // namespace weft::detail
