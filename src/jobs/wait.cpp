#include "jobs/wait.hpp"

#include <stop_token>

#include "jobs/scheduler_state.hpp"
#include "jobs/timers.hpp"

namespace weft::detail {

void Wait::park_with_limit() noexcept {
  // Its destructor waits for a callback that is running, so a late stop cannot reach a later wait.
  const std::stop_callback on_stop{limit_->stop_token(), [waiter = waiter_]() noexcept {
                                     if (waiter->claim(Outcome::stopped)) {
                                       waiter->wake();
                                     }
                                   }};
  const TimePoint deadline = limit_->deadline();
  if (waiter_->fiber() == nullptr || deadline == never) {
    suspend(deadline);
    return;
  }
  Timers& timers = thread_.worker->scheduler().timers;
  Timer timer{.deadline = deadline, .waiter = waiter_};
  timers.add(timer);
  suspend(never);
  if (waiter_->outcome() != Outcome::timed_out) {
    timers.cancel(timer);
  }
}

}  // namespace weft::detail
