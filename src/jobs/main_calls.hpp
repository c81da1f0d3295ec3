#pragma once

#include <cstddef>

#include <weft/jobs/detail/wait_queue.hpp>
#include <weft/jobs/work_id.hpp>

#include "jobs/foreign_call.hpp"

namespace weft::detail {

/// The calls that jobs have left for the main thread.
class MainCalls {
 public:
  void submit(ForeignCall& call) noexcept;
  std::size_t run_queued() noexcept;
  WaitStatus run_until(WorkId id, const WaitLimit* limit) noexcept;

 private:
  static constexpr WaitQueue::State has_calls = WaitQueue::first_free_bit;

  ForeignCall* pop() noexcept;

  WaitQueue queue_;  // its lock guards the calls too
  List<ForeignCall> calls_;
  std::size_t size_ = 0;
};

}  // namespace weft::detail
