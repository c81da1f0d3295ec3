#pragma once

#include <cstdint>

#include <weft/jobs/wait_limit.hpp>

namespace weft {

namespace detail {
struct JobStorage;
struct JobRef;
}  // namespace detail

/// Names a job that was made by start(). It is a plain value that any number of jobs and threads may copy and
/// wait for, and it stays valid when the job is long gone. The default names work that has ended.
class WorkId {
 public:
  constexpr WorkId() noexcept = default;

  /// Whether the job has ended. If so, all that it wrote is visible.
  bool ready() const noexcept;

  friend bool operator==(WorkId, WorkId) noexcept = default;

 private:
  friend struct detail::JobRef;

  detail::JobStorage* job_ = nullptr;
  std::uint64_t generation_ = 0;
};

/// Returns when the job has ended. Its result and its exception stay with its Async.
/// Like every wait, this parks the fiber when called in a job, and blocks the thread when not.
void wait(WorkId id) noexcept;
[[nodiscard]] WaitStatus wait(WorkId id, const WaitLimit& limit) noexcept;

}  // namespace weft
