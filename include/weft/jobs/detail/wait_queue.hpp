#pragma once

#include <cstdint>

#include <weft/base/atomic.hpp>
#include <weft/jobs/detail/list.hpp>

namespace weft::detail {

class Waiter;

/// A waiter's place in one queue.
struct WaitNode {
  WaitNode* prev = nullptr;
  WaitNode* next = nullptr;
  Waiter* waiter = nullptr;
  Atomic<bool> linked{false};
};

/// Waiters that have been taken from a queue and must now be passed to wake().
using Claimed = List<WaitNode>;

/// What every waiting primitive is made of: a word of state, and those who wait for it to change.
///
/// One bit of the word is the lock of the list, and while it is set the whole word is frozen. So there are
/// two ways to change the state: one compare-and-swap, or plain sequential code between lock() and unlock().
/// Either way the change is the last access to the queue, and whoever sees it may destroy the primitive.
class WaitQueue {
 public:
  using State = std::uint64_t;
  static constexpr State locked = 1U << 0U;
  static constexpr State has_waiters = 1U << 1U;
  static constexpr State first_free_bit = 1U << 2U;

  constexpr explicit WaitQueue(State state = 0) noexcept : word_{state} {}

  /// The last state that was published. It may have `locked` set.
  State peek() const noexcept { return word_.load(seq_cst); }

  /// The state, once the lock is free.
  State load() const noexcept {
    const State state = peek();
    return (state & locked) == 0 ? state : load_contended();
  }

  /// Replaces a state that load() returned. If it has changed, loads it again and returns false.
  bool try_replace(State& expected, State desired) noexcept {
    if (word_.compare_exchange_strong(expected, desired)) {
      return true;
    }
    expected = load();
    return false;
  }

  /// Only for a state that nobody else may lock or needs to change.
  void overwrite(State state) noexcept { word_.store(state, release); }  // pairs with peek()

  bool try_lock(State& expected) noexcept { return try_replace(expected, expected | locked); }

  State lock() noexcept {
    State state = load();
    while (!try_lock(state)) {
    }
    return state;
  }

  /// Publishes `state`, with `has_waiters` set to what is true.
  void unlock(State state) noexcept {
    overwrite((state & ~has_waiters) | (waiters_.empty() ? 0 : has_waiters));
  }

  // These four need the lock, which orders the relaxed stores.
  void push_back(WaitNode& node) noexcept {
    node.linked.store(true, relaxed);
    waiters_.push_back(node);
  }

  void push_front(WaitNode& node) noexcept {
    node.linked.store(true, relaxed);
    waiters_.push_front(node);
  }

  /// Moves to `claimed` the oldest waiter that no time-out or stop has taken, and returns it, or null.
  Waiter* claim_one(Claimed& claimed) noexcept;
  Claimed claim_all() noexcept;

  /// Takes `node` out if it is still in. If it is not, the queue is not touched and may be gone.
  static void cancel(WaitQueue* queue, WaitNode& node) noexcept;

 private:
  State load_contended() const noexcept;

  Atomic<State> word_;
  List<WaitNode> waiters_;
};

}  // namespace weft::detail
