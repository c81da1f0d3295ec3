#include "fiber/sanitizers.hpp"

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#define WEFT_VALGRIND 1
#else
#define WEFT_VALGRIND 0
#endif

namespace weft::detail::sanitizers {

void on_stack_mapped([[maybe_unused]] Context& stack) noexcept {
#if WEFT_VALGRIND
  stack.valgrind_id = VALGRIND_STACK_REGISTER(stack.low, stack.top);
#endif
}

void on_stack_unmapping([[maybe_unused]] Context& stack) noexcept {
#if WEFT_VALGRIND
  VALGRIND_STACK_DEREGISTER(stack.valgrind_id);
#endif
#if WEFT_TSAN
  if (stack.tsan_fiber != nullptr) {
    __tsan_destroy_fiber(stack.tsan_fiber);
    stack.tsan_fiber = nullptr;
  }
#endif
#if WEFT_ASAN
  // A fake stack is freed only by leaving it for good, so pretend to visit it.
  void* own_fake_stack = nullptr;
  const void* own_low = nullptr;
  std::size_t own_size = 0;
  __sanitizer_start_switch_fiber(&own_fake_stack, stack.low, static_cast<std::size_t>(stack.top - stack.low));
  __sanitizer_finish_switch_fiber(stack.asan_fake_stack, &own_low, &own_size);
  __sanitizer_start_switch_fiber(nullptr, own_low, own_size);
  __sanitizer_finish_switch_fiber(own_fake_stack, nullptr, nullptr);
  stack.asan_fake_stack = nullptr;
#endif
}

bool under_valgrind() noexcept {
#if WEFT_VALGRIND
  return RUNNING_ON_VALGRIND != 0;
#else
  return false;
#endif
}

}  // namespace weft::detail::sanitizers
