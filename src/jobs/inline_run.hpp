// A waiter runs the work that it waits for, and only that, on its own fiber. Unrelated work is never run
// there: if it waited for something that the waiter does next, neither could go on.
#pragma once

#include <weft/jobs/counter.hpp>

#include "jobs/job.hpp"

namespace weft::detail {

/// How many jobs may lie on top of their waiters on one stack. The next is called on a new stack.
inline constexpr unsigned max_inline_depth = 4;

/// Runs the job if the caller is a job that may, and the job has not started and is within reach.
bool run_job_inline(JobRef target) noexcept;

/// Runs jobs of the counter for as long as that holds. Returns whether it ran any.
bool run_jobs_inline(Counter& counter) noexcept;

}  // namespace weft::detail
