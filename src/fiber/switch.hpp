// Moving a thread from one stack to another. Fiber and the job system both stand on this.
#pragma once

#include <weft/base/platform.hpp>
#include <weft/base/process.hpp>

#include "fiber/context.hpp"
#include "fiber/cpu_x86_64.hpp"
#include "fiber/sanitizers.hpp"

namespace weft::detail {

/// What runs on a context, given the one that started it. It returns the context to continue.
using ContextBody = Context& (*)(Context& from, Context& self) noexcept;

/// Makes `to` the thread's context in the books, and returns the one that was.
WEFT_ALWAYS_INLINE Context& move_thread_to(ThreadState& thread, Context& to) noexcept {
  Context& from = *thread.context;
  thread.last_stack_end = from.low;
  thread.context = &to;
  sanitizers::leave_stack(from, to);
  return from;
}

/// Suspends the running context and continues `to`. Returns, perhaps on another thread, the context that
/// suspended or ended to continue this one.
WEFT_ALWAYS_INLINE Context& switch_context(ThreadState& thread, Context& to) noexcept {
  thread.context->exceptions = *thread.exceptions;
  *thread.exceptions = to.exceptions;
  void* flow = sanitizers::current_flow();
  Context& self = move_thread_to(thread, to);
  Context& from = *weft_switch_context(&self, &to);
  sanitizers::continue_flow(flow);
  sanitizers::enter_stack(from, self);
  return from;
}

/// Hidden from ThreadSanitizer, which would see it begin in the starter's flow and end in its own.
template <ContextBody Body>
WEFT_NO_TSAN Context* context_main(Context* from, Context* self) noexcept {
  sanitizers::continue_flow(sanitizers::own_flow(*self));
  sanitizers::enter_stack(*from, *self);
  Context& next = Body(*from, *self);
  ThreadState& thread = this_thread();
  *thread.exceptions = next.exceptions;
  move_thread_to(thread, next);
  return &next;
}

/// Readies an unused stack, so that the next switch to it runs `Body` with its frames below `top`.
template <ContextBody Body>
void prepare_context(Context& context, std::byte* top, FloatMode mode) noexcept {
  context.exceptions = {};
  context.stack_pointer = write_first_frame(top, context_main<Body>, mode);
}

/// Calls `function` on an unused stack. It may suspend there, and return on another thread.
template <class F>
void call_on_stack(ThreadState& thread, Context& stack, F function) noexcept {
  struct Call {
    F& function;
    Context& outer;
    Context& inner;
  } call{function, *thread.context, stack};

  move_thread_to(thread, stack);
  weft_call_on_stack(
      &call,
      [](void* argument) noexcept {
        const Call& self = *static_cast<Call*>(argument);
        sanitizers::enter_stack(self.outer, self.inner);
        self.function();
        move_thread_to(this_thread(), self.outer);
      },
      stack.top);
  sanitizers::enter_stack(stack, call.outer);
}

}  // namespace weft::detail
