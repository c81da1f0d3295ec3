// The state that every copy of Weft in a process must agree on.
#pragma once

namespace weft::detail {

/// What Weft knows about one thread.
struct ThreadState {
  /// A job may not suspend while this is above zero.
  unsigned spin_locks_held = 0;
};

/// The calling thread's state. A job may wake on another thread, so ask again after every wait:
/// the compiler cannot reuse an earlier answer, even with link-time optimisation.
ThreadState& this_thread() noexcept;

/// Lets others run for a moment: other jobs when called in a job, other threads when not.
/// It is how layers that cannot see the job system wait for a lock that may be held for long.
/// `attempt` counts from 0 within one wait; the first few attempts only spin.
void wait_politely(unsigned attempt) noexcept;

}  // namespace weft::detail
