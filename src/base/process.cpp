#include <weft/base/process.hpp>

#include <weft/base/platform.hpp>

#include "base/backoff.hpp"

namespace weft::detail {
namespace {

ThreadState& own_thread_state() noexcept {
  static thread_local constinit ThreadState state;
  return state;
}

constinit Process own_process{.thread_state = own_thread_state};
constinit Process* current_process = &own_process;

/// Spares this copy a call through the table on every look-up.
thread_local constinit ThreadState* cached_thread_state = nullptr;

WEFT_COLD ThreadState& cache_thread_state() noexcept {
  cached_thread_state = &current_process->thread_state();
  return *cached_thread_state;
}

}  // namespace

Process& process() noexcept { return *current_process; }

void join_process(Process& host) noexcept {
  current_process = &host;
  cached_thread_state = nullptr;
}

WEFT_NOINLINE ThreadState& this_thread() noexcept {
  opaque_side_effect();
  ThreadState* state = cached_thread_state;
  return state != nullptr ? *state : cache_thread_state();
}

void wait_politely(unsigned attempt) noexcept {
  if (attempt >= spins_before_yielding) {
    if (const RunningJob* job = this_thread().job; job != nullptr && job->try_yield()) {
      // With no other job to run that returns at once, while the holder may be a thread that needs the core.
      if (attempt % 16 != 0) {
        return;
      }
    }
  }
  back_off(attempt);
}

}  // namespace weft::detail
