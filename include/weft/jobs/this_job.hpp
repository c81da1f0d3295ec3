// What the running job can ask about itself, and ways for it to step aside.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <stop_token>
#include <string_view>

#include <weft/jobs/options.hpp>
#include <weft/jobs/wait_limit.hpp>

namespace weft {

/// Puts the job behind the other runnable work; background work goes first only if the job is background too.
/// Outside a job it yields the thread.
void yield() noexcept;

/// Parks the job, or blocks the thread, until the limit: the result is `timed_out` or `stopped`.
/// A limit that has passed already makes it a yield().
WaitStatus sleep_until(const WaitLimit& limit) noexcept;

template <class Rep, class Period>
void sleep_for(std::chrono::duration<Rep, Period> time) noexcept {
  sleep_until(time);
}

namespace this_job {

/// The worker that runs the job right now, below Scheduler::worker_count(); nothing outside a job.
/// It may differ after any wait, except in a PinScope.
std::optional<std::size_t> worker_index() noexcept;

// Calling these outside a job is a broken contract.

std::string_view name() noexcept;
Priority priority() noexcept;

/// Stops when Async::request_stop() is called for this job or for any of its scheduler that it descends from,
/// or when the scheduler is being destroyed. The first call in a job may allocate.
std::stop_token stop_token() noexcept;
bool stop_requested() noexcept;

}  // namespace this_job
}  // namespace weft
