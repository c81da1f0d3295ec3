#pragma once

#include <weft/base/platform.hpp>
#include <weft/base/process.hpp>

namespace weft::detail {

extern thread_local constinit ThreadState own_thread_state;
extern constinit Process* host_process;  ///< Null unless this copy of Weft has joined another's table.

/// this_thread() without the call, for the few paths where that shows. The compiler may reuse the answer, so
/// this is only for a WEFT_NOINLINE function, once, before anything in it can suspend.
WEFT_ALWAYS_INLINE ThreadState& this_thread_on_entry() noexcept {
  if (host_process != nullptr) [[unlikely]] {
    return host_process->thread_state();
  }
  return own_thread_state;
}

}  // namespace weft::detail
