#pragma once

#include <weft/base/atomic.hpp>
#include <weft/base/check.hpp>
#include <weft/base/process.hpp>

#include "base/polite_lock.hpp"

namespace weft::detail {

/// The one lock of a graph. Whoever waits for it holds no other, and its holder cannot suspend: a single edit
/// runs no code of the user's, and an EditScope counts as a spin lock. That also keeps a scope on one thread,
/// so the thread can stand for the holder.
class StructureLock {
 public:
  /// Takes the lock and returns true, or returns false inside the caller's own EditScope.
  [[nodiscard]] bool enter() noexcept {
    if (const ThreadState& thread = this_thread(); thread.spin_locks_held != 0) {
      // Pairs with nothing: only this thread's own store can make them equal.
      check(scope_.load(relaxed) == &thread,
            "a scene graph's structure may not be used under a SpinLock or in another graph's EditScope");
      return false;
    }
    lock_.lock();
    return true;
  }

  void leave() noexcept { lock_.unlock(); }

  // Called with the lock held.
  void begin_scope() noexcept {
    ThreadState& thread = this_thread();
    ++thread.spin_locks_held;
    scope_.store(&thread, relaxed);  // see enter()
  }
  void end_scope() noexcept { --scope_.exchange(nullptr, relaxed)->spin_locks_held; }  // see enter()

 private:
  PoliteLock lock_;
  Atomic<ThreadState*> scope_{nullptr};
};

}  // namespace weft::detail
