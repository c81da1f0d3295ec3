// Waiting for a job to end, by a fiber, a thread, or a job that has no stack yet.
#pragma once

#include <weft/jobs/wait_limit.hpp>

#include "jobs/job.hpp"

namespace weft::detail {

/// Puts `node`, whose wait is contested, in the job's queue, and hurries the job if the waiter is urgent and
/// has no deadline. Returns false, with nothing done, if the job has ended.
bool enlist(JobRef target, WaitNode& node, const WaitLimit* limit) noexcept;

WaitStatus wait_for_job(JobRef target, const WaitLimit* limit) noexcept;

/// For a job with Job::deferred, which the caller owns. If this returns false, the job now waits for one of
/// its dependencies, is no longer the caller's, and comes back through a run queue to be asked again.
bool dependencies_have_ended(Job& job) noexcept;

}  // namespace weft::detail
