// Boost.Fiber on several threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include <boost/fiber/all.hpp>

namespace bench {

class BoostEvent {
 public:
  void set() {
    {
      const std::scoped_lock lock{mutex_};
      is_set_ = true;
    }
    changed_.notify_all();
  }

  void wait() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return is_set_; });
  }

  /// Waits and resets under one hold of the mutex.
  void take() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return is_set_; });
    is_set_ = false;
  }

 private:
  boost::fibers::mutex mutex_;
  boost::fibers::condition_variable changed_;
  bool is_set_ = false;
};

enum class BoostSharing : std::uint8_t { work_stealing, shared_work };

/// Calls `work` on this thread's main fiber, with a second thread to share its fibers.
inline double on_boost(BoostSharing sharing, const std::function<double()>& work) {
  static std::atomic<int> joined{0};
  const auto join_pool = [sharing] {
    if (sharing == BoostSharing::work_stealing) {
      boost::fibers::use_scheduling_algorithm<boost::fibers::algo::work_stealing>(2U);
    } else {
      boost::fibers::use_scheduling_algorithm<boost::fibers::algo::shared_work>();
    }
    for (++joined; joined != 2;) {
      std::this_thread::yield();
    }
  };
  // A thread that leaves a work-stealing pool may still be stolen from, so this one stays until the process
  // ends.
  std::thread{[join_pool] {
    join_pool();
    BoostEvent{}.wait();
  }}.detach();
  join_pool();
  return work();
}

}  // namespace bench
