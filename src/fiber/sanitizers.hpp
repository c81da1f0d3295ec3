// Tells AddressSanitizer, ThreadSanitizer and Valgrind about stacks. Without them all of it is empty.
#pragma once

#include <weft/base/platform.hpp>

#include "fiber/context.hpp"

#if WEFT_ASAN
#include <sanitizer/common_interface_defs.h>
#endif
#if WEFT_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace weft::detail::sanitizers {

inline constexpr bool enabled = WEFT_ASAN + WEFT_TSAN != 0;

void on_stack_mapped(Context& stack) noexcept;
void on_stack_unmapping(Context& stack) noexcept;
bool under_valgrind() noexcept;

/// The last thing before the stack pointer leaves `from`.
WEFT_ALWAYS_INLINE void leave_stack([[maybe_unused]] Context& from, [[maybe_unused]] Context& to) noexcept {
#if WEFT_ASAN
  __sanitizer_start_switch_fiber(&from.asan_fake_stack, to.low, static_cast<std::size_t>(to.top - to.low));
#endif
}

/// The first thing after it has reached `to`.
WEFT_ALWAYS_INLINE void enter_stack([[maybe_unused]] Context& from, [[maybe_unused]] Context& to) noexcept {
#if WEFT_ASAN
  const void* low = nullptr;
  std::size_t size = 0;
  __sanitizer_finish_switch_fiber(to.asan_fake_stack, &low, &size);
  if (from.low == nullptr) {
    from.low = static_cast<std::byte*>(const_cast<void*>(low));
    from.top = from.low + size;
  }
#endif
}

/// ThreadSanitizer follows calls, not stacks: it must see each function return in the flow that called it.
/// So the side that is switched to announces itself, and these must be inlined into the switching function.
WEFT_ALWAYS_INLINE void* current_flow() noexcept {
#if WEFT_TSAN
  return __tsan_get_current_fiber();
#else
  return nullptr;
#endif
}

WEFT_ALWAYS_INLINE void continue_flow([[maybe_unused]] void* flow) noexcept {
#if WEFT_TSAN
  __tsan_switch_to_fiber(flow, 0);
#endif
}

/// The flow of code that starts at the top of `stack`. Making one is slow, so the stack keeps it.
WEFT_ALWAYS_INLINE void* own_flow([[maybe_unused]] Context& stack) noexcept {
#if WEFT_TSAN
  if (stack.tsan_fiber == nullptr) {
    stack.tsan_fiber = __tsan_create_fiber(0);
  }
#endif
  return stack.tsan_fiber;
}

}  // namespace weft::detail::sanitizers
