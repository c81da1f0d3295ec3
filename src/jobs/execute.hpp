// A job's run, from its first instruction to the release of its record.
#pragma once

#include "jobs/job_context.hpp"

namespace weft::detail {

/// Runs `job` on the current stack as part of `fiber`, and returns those who waited for it. It may return on
/// another thread. If the job has a counter, counting it down is left to the caller.
[[nodiscard]] Claimed execute(ThreadState& thread, Job& job, Job& fiber, unsigned inline_depth) noexcept;

/// The same, by a plain call on a stack of the job's own.
[[nodiscard]] Claimed execute_on_new_stack(ThreadState& thread, Job& job, Job& fiber) noexcept;

/// Destroys the result of a job that has run, or reports its exception.
void discard_outcome(Job& job, bool failed) noexcept;

/// Gives up the claim of the Async, or of the scheduler, on a record with nothing in its storage.
void release_record(ThreadState& thread, Job& job) noexcept;

}  // namespace weft::detail
