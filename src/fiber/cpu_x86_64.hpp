// The C++ side of switch_x86_64_sysv.S.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <weft/base/process.hpp>

#include "fiber/context.hpp"

namespace weft::detail {

/// A context, and the thread that the switch to or from it happens on.
struct Transfer {
  Context* context;
  ThreadState* thread;
};

/// The outermost function of a context. It returns the context to continue when this one has ended.
using ContextMain = Transfer (*)(Context* self, Context* from, ThreadState* thread) noexcept;

extern "C" {
Transfer weft_switch_context(Context* to, ThreadState* thread) noexcept;
void weft_context_start() noexcept;
void weft_call_on_stack(void* argument, void (*function)(void*) noexcept, std::byte* top) noexcept;
void weft_call_as_if_from(void* argument, void (*function)(void*) noexcept, void* stack_pointer) noexcept;
}

/// The two outermost functions of a context. They stay on its stack for as long as it runs.
struct ContextEntry {
  ContextMain main;
  void (*start)() noexcept = weft_context_start;
};

/// Rounding, flushing of denormals and masked exceptions, for SSE and for x87.
struct FloatMode {
  std::uint32_t sse;
  std::uint16_t x87;

  void capture() noexcept { __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87)); }

  static FloatMode current() noexcept {
    FloatMode mode;
    mode.capture();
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
  ExceptionState exceptions;
  FloatMode float_mode;
  std::uint64_t r15, r14, r13, r12;
  ContextMain rbx;
  std::uint64_t rbp;
  void (*continue_at)() noexcept;
};
static_assert(offsetof(SwitchFrame, float_mode) == 16 && offsetof(SwitchFrame, r15) == 24 &&
              sizeof(SwitchFrame) == 80);
static_assert(offsetof(ThreadState, spin_locks_held) == 0 && offsetof(ThreadState, context) == 8 &&
              offsetof(ThreadState, exceptions) == 16);

/// Writes below `top`, a multiple of 16, the frame that makes a switch go to `entry`. Returns the stack
/// pointer.
inline void* write_first_frame(std::byte* top, ContextEntry entry, FloatMode mode) noexcept {
  return std::construct_at(reinterpret_cast<SwitchFrame*>(top) - 1,
                           SwitchFrame{{}, mode, 0, 0, 0, 0, entry.main, 0, entry.start});
}

}  // namespace weft::detail
