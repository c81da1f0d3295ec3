#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>
#include <thread>

#include <weft/jobs/detail/list.hpp>

#include "jobs/foreign_call.hpp"

namespace weft::detail {

/// The threads behind run_blocking(). They start on demand and retire when idle.
class BlockingPool {
 public:
  BlockingPool(unsigned max_threads, std::chrono::milliseconds idle_time) noexcept;

  void submit(ForeignCall& call) noexcept;

  /// Ends every thread. No call may be left.
  void shut_down() noexcept;

 private:
  struct Helper {
    std::thread thread;
    std::condition_variable wake;
    bool idle = false;
    Helper* prev = nullptr;
    Helper* next = nullptr;
  };
  using Helpers = std::list<Helper>;

  void start_helper() noexcept;
  void serve(Helpers::iterator self) noexcept;
  bool wait_for_call(Helper& self, std::unique_lock<std::mutex>& lock) noexcept;
  void rouse(Helper& helper) noexcept;

  // A module's job may be what needs a new thread. Through this, the thread runs the code of whoever made the
  // scheduler, and can outlive the module.
  void (BlockingPool::*start_helper_)() noexcept = &BlockingPool::start_helper;
  std::size_t max_threads_;
  std::chrono::milliseconds idle_time_;

  std::mutex mutex_;
  List<ForeignCall> calls_;
  Helpers helpers_;
  List<Helper> idle_;    // the newest is used first, so that a trickle of calls lets the others retire
  std::thread retired_;  // the last to retire, for the next one or shut_down() to join
  bool closing_ = false;
};

}  // namespace weft::detail
