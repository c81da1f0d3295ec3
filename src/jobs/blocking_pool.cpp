#include "jobs/blocking_pool.hpp"

#include <weft/base/check.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft::detail {

BlockingPool::BlockingPool(unsigned max_threads, std::chrono::milliseconds idle_time) noexcept
    : max_threads_{max_threads}, idle_time_{idle_time} {
  check(max_threads != 0, "a Scheduler needs blocking_threads of at least 1");
}

void BlockingPool::submit(ForeignCall& call) noexcept {
  const std::scoped_lock lock{mutex_};
  calls_.push_back(call);
  if (Helper* helper = idle_.back()) {
    rouse(*helper);
  } else if (helpers_.size() < max_threads_) {
    (this->*start_helper_)();
  }
}

void BlockingPool::rouse(Helper& helper) noexcept {
  idle_.remove(helper);
  helper.idle = false;
  helper.wake.notify_one();
}

void BlockingPool::start_helper() noexcept {
  const auto helper = helpers_.emplace(helpers_.end());
  try_call(
      [&] { helper->thread = std::thread{[this, helper] { serve(helper); }}; },
      [] {
        fail("the system refused a thread for run_blocking(): lower blocking_threads, or raise `ulimit -u`");
      });
}

void BlockingPool::serve(Helpers::iterator self) noexcept {
  os::name_this_thread("weft-blocking");
  std::unique_lock lock{mutex_};
  while (wait_for_call(*self, lock)) {
    ForeignCall& call = *calls_.pop_front();
    lock.unlock();
    call.run();
    // Resuming under the lock lets the job's next call find this thread idle, and not start another.
    lock.lock();
    call.resume_caller();
  }
  if (closing_) {
    return;
  }
  std::thread earlier = std::exchange(retired_, std::move(self->thread));
  helpers_.erase(self);
  lock.unlock();
  if (earlier.joinable()) {
    earlier.join();
  }
}

/// False if the helper is to end.
bool BlockingPool::wait_for_call(Helper& self, std::unique_lock<std::mutex>& lock) noexcept {
  const TimePoint retire_at = WaitLimit{idle_time_}.deadline();
  while (calls_.empty() && !closing_) {
    self.idle = true;
    idle_.push_back(self);
    if (!self.wake.wait_until(lock, retire_at, [&] { return !self.idle; })) {
      idle_.remove(self);
      break;
    }
  }
  return !calls_.empty();
}

void BlockingPool::shut_down() noexcept {
  {
    const std::scoped_lock lock{mutex_};
    closing_ = true;  // from here on no helper changes `helpers_` or `retired_`
    while (Helper* helper = idle_.back()) {
      rouse(*helper);
    }
  }
  for (Helper& helper : helpers_) {
    helper.thread.join();
  }
  if (retired_.joinable()) {
    retired_.join();
  }
}

}  // namespace weft::detail
