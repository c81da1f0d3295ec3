#include <weft/base/process.hpp>

#include <weft/base/platform.hpp>

#include "base/backoff.hpp"
#include "base/thread_slot.hpp"

namespace weft::detail {

thread_local constinit ThreadState own_thread_state;
constinit Process* host_process = nullptr;

namespace {

constinit Process own_process{.thread_state = this_thread};

}  // namespace

Process& process() noexcept { return host_process != nullptr ? *host_process : own_process; }

void join_process(Process& host) noexcept { host_process = &host != &own_process ? &host : nullptr; }

WEFT_NOINLINE ThreadState& this_thread() noexcept {
  opaque_side_effect();
  return this_thread_on_entry();
}

void wait_politely(unsigned attempt) noexcept {
  const auto try_yield = attempt >= spins_before_yielding ? this_thread().try_yield : nullptr;
  // With no other job to run a yield returns at once, while the holder may be a thread that needs the core.
  if (try_yield != nullptr && try_yield() && attempt % 16 != 0) {
    return;
  }
  back_off(attempt);
}

}  // namespace weft::detail
