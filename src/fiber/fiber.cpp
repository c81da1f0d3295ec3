#include <weft/fiber/fiber.hpp>

#include <algorithm>
#include <cstdint>

#include "fiber/stack_pool.hpp"
#include "fiber/switch.hpp"

namespace weft {

using detail::Context;
using detail::ContextHead;
using detail::FiberBody;
using detail::StackPool;

struct detail::FiberEntry {
  static Context& run(Context& from, Context& self) noexcept {
    const FiberBody& body = *std::exchange(self.unstarted_body, nullptr);
    Fiber next = body.invoke(body.callable, Fiber::adopt(from));
    body.destroy(body.callable);
    check(static_cast<bool>(next), "a fiber's callable must return the fiber to continue, not an empty one");
    return static_cast<Context&>(*std::exchange(next.context_, nullptr));
  }
};

namespace {

/// Moves `top` down to make room for an object.
std::byte* carve(std::byte*& top, std::size_t size, std::size_t alignment) noexcept {
  top -= size;
  top -= reinterpret_cast<std::uintptr_t>(top) % std::max(alignment, alignof(std::max_align_t));
  return top;
}

WEFT_COLD ContextHead& adopt_thread_and_switch(detail::ThreadState& thread, Context& target) noexcept {
  StackPool::instance().adopt_thread(thread);
  return detail::switch_context(thread, target);
}

}  // namespace

FiberBody& Fiber::reserve(FiberOptions options, std::size_t size, std::size_t alignment) noexcept {
  const std::size_t stack_size = StackPool::round_up(options.stack_size);
  detail::check(size + alignment <= stack_size / 2, "a fiber's callable may fill at most half of its stack");
  Context& context = StackPool::instance().take(stack_size);

  std::byte* top = context.top;
  std::byte* callable = carve(top, size, alignment);
  auto* body = reinterpret_cast<FiberBody*>(carve(top, sizeof(FiberBody), alignof(FiberBody)));
  context.unstarted_body = std::construct_at(body, FiberBody{callable, nullptr, nullptr});
  detail::prepare_context<detail::FiberEntry::run>(context, top, detail::FloatMode::current());
  context_ = &context;
  return *body;
}

// The switch is a tail call here, so it continues straight in the other fiber's inlined resume().
ContextHead& Fiber::switch_to(ContextHead& target) noexcept {
  detail::ThreadState& thread = detail::this_thread();
  detail::check(thread.spin_locks_held == 0, "a fiber may not suspend while it holds a SpinLock");
  if (thread.context == nullptr) [[unlikely]] {
    return adopt_thread_and_switch(thread, static_cast<Context&>(target));
  }
  return detail::switch_context(thread, static_cast<Context&>(target));
}

void Fiber::reclaim(ContextHead& ended) noexcept {
  StackPool& pool = StackPool::instance();
  pool.give(static_cast<Context&>(ended));
  pool.trim_if_due(detail::os::coarse_now(), 16);  // a program with no scheduler has nobody else to do it
}

void Fiber::drop(ContextHead& suspended) noexcept {
  const FiberBody* body = std::exchange(static_cast<Context&>(suspended).unstarted_body, nullptr);
  detail::check(body != nullptr, "a Fiber that has started must be run to its end, not dropped");
  if (body->destroy != nullptr) {
    body->destroy(body->callable);
  }
  reclaim(suspended);
}

}  // namespace weft
