// The C++ side of switch_x86_64_sysv.S.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weft::detail {

struct Context;

/// The outermost function of a context. It returns the context to continue when this one has ended.
using ContextMain = Context* (*)(Context* from, Context* self) noexcept;

extern "C" {
Context* weft_switch_context(Context* from, Context* to) noexcept;
void weft_context_start() noexcept;
void weft_call_on_stack(void* argument, void (*function)(void*) noexcept, std::byte* top) noexcept;
}

/// Rounding, flushing of denormals and masked exceptions, for SSE and for x87.
struct FloatMode {
  std::uint32_t sse;
  std::uint16_t x87;

  static FloatMode current() noexcept {
    FloatMode mode;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(mode.sse), "=m"(mode.x87));
    return mode;
  }

  void apply() const noexcept {
    __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
  }

  bool operator==(const FloatMode& other) const noexcept {
    constexpr std::uint32_t status_flags = 0x3f;
    return ((sse ^ other.sse) & ~status_flags) == 0 && x87 == other.x87;
  }
};

struct SwitchFrame {
  FloatMode float_mode;
  std::uint64_t r15, r14, r13, r12;
  ContextMain rbx;
  std::uint64_t rbp;
  void (*continue_at)() noexcept;
};
static_assert(sizeof(SwitchFrame) == 64);

/// Writes below `top`, a multiple of 16, the frame that makes a switch call `main`. Returns the stack
/// pointer.
inline void* write_first_frame(std::byte* top, ContextMain main, FloatMode mode) noexcept {
  return std::construct_at(reinterpret_cast<SwitchFrame*>(top) - 1,
                           SwitchFrame{mode, 0, 0, 0, 0, main, 0, weft_context_start});
}

}  // namespace weft::detail
