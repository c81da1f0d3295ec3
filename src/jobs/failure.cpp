#include "jobs/failure.hpp"

#include <string>

#include "jobs/runtime.hpp"
#include "jobs/scheduler_state.hpp"
#include "jobs/worker.hpp"

namespace weft::detail {

std::unique_ptr<Failure> Failure::capture() noexcept {
  const ThreadState& thread = this_thread();
  return std::make_unique<Failure>(Failure{JobRuntime::instance().images.pin_all(), std::current_exception(),
                                           thread.job->name, thread.worker->scheduler().exception_hook});
}

void Failure::report_uncollected() const noexcept {
  if (*hook) {
    (*hook)(exception, job_name);
    return;
  }
  fail((std::string{
            "a job's exception must be collected by await() or wait(), and nobody collected that of \""} +
        job_name + "\": " + message_of(exception))
           .c_str());
}

}  // namespace weft::detail
