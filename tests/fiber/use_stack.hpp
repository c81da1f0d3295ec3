#pragma once

#include <cstddef>

#include <weft/base/function_ref.hpp>
#include <weft/base/platform.hpp>

namespace weft::test {

WEFT_NOINLINE inline void descend_to(const std::byte* floor, FunctionRef<void()> then) {
  auto* block =
      static_cast<volatile char*>(__builtin_alloca(1024));  // on the real stack under sanitizers too
  block[0] = 1;
  __asm__ volatile("" : : "r"(block) : "memory");  // or the compiler keeps only the bytes that are used
  if (detail::stack_position() > floor) {
    descend_to(floor, then);
  } else {
    then();
  }
  block[1] = 1;
}

/// Calls `then` with `bytes` more of the stack in use, every page of it touched.
inline void use_stack(std::size_t bytes, FunctionRef<void()> then = [] {}) {
  descend_to(detail::stack_position() - bytes, then);
}

}  // namespace weft::test
