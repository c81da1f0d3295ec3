#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <weft/base/check.hpp>

namespace weft {

/// The stack that a fiber or a job gets unless it asks for another size. Only touched pages take memory.
inline constexpr std::size_t default_stack_size = std::size_t{2} << 20U;

/// The largest stack that can be asked for.
inline constexpr std::size_t max_stack_size = std::size_t{1} << 30U;

struct FiberOptions {
  /// Rounded up to a power of two, and to at least 16 KiB.
  std::size_t stack_size = default_stack_size;
};

class Fiber;

namespace detail {

struct FiberEntry;

/// The part of a Context that the assembly, and inline code here, can see.
struct ContextHead {
  void* stack_pointer = nullptr;  ///< Where the registers were saved; null once the context has ended.
};

/// Continues `target`, and returns the context that suspended or ended to continue the caller.
extern "C" ContextHead* weft_resume_fiber(ContextHead* target) noexcept;

/// A fiber's callable, which lives at the top of its stack.
struct FiberBody {
  void* callable;
  Fiber (*invoke)(void* callable, Fiber caller);
  void (*destroy)(void* callable) noexcept;
};

}  // namespace detail

/// A suspended flow of control with a stack of its own. A handle exists only while its fiber is suspended,
/// so a running fiber cannot be resumed. Any thread may resume it.
///
/// Each fiber keeps its own registers, floating-point mode and exceptions in flight. An exception that
/// leaves its callable ends the program, and so does overflowing its stack, with a message.
class Fiber {
 public:
  Fiber() noexcept = default;

  /// Makes a fiber that has not started. The first resume() calls `body` with the fiber that suspended
  /// for it. `body` returns the fiber to continue when this one ends.
  template <class F>
    requires(!std::same_as<std::decay_t<F>, Fiber> && std::is_invocable_r_v<Fiber, std::decay_t<F>&, Fiber>)
  explicit Fiber(F&& body) : Fiber{FiberOptions{}, std::forward<F>(body)} {}

  template <class F>
    requires std::is_invocable_r_v<Fiber, std::decay_t<F>&, Fiber>
  Fiber(FiberOptions options, F&& body) : Fiber{} {  // delegates, so that a throwing copy frees the stack
    using Callable = std::decay_t<F>;
    detail::FiberBody& slot = reserve(options, sizeof(Callable), alignof(Callable));
    std::construct_at(static_cast<Callable*>(slot.callable), std::forward<F>(body));
    slot.invoke = [](void* callable, Fiber caller) -> Fiber {
      return (*static_cast<Callable*>(callable))(std::move(caller));
    };
    slot.destroy = [](void* callable) noexcept { std::destroy_at(static_cast<Callable*>(callable)); };
  }

  Fiber(Fiber&& other) noexcept : context_{std::exchange(other.context_, nullptr)} {}

  Fiber& operator=(Fiber&& other) noexcept {
    const Fiber replaced{std::exchange(context_, std::exchange(other.context_, nullptr))};
    return *this;
  }

  /// Destroys the callable of a fiber that never started. Dropping one that is halfway is a broken contract.
  ~Fiber() {
    if (context_ != nullptr) {
      drop(*context_);
    }
  }

  /// Suspends the caller and continues this fiber, which empties the handle. When something continues the
  /// caller in turn, returns the fiber that did: empty if that one ended. No SpinLock may be held.
  [[nodiscard]] Fiber resume() && noexcept {
    detail::check(context_ != nullptr, "an empty Fiber cannot be resumed");
    return adopt(*detail::weft_resume_fiber(std::exchange(context_, nullptr)));
  }

  explicit operator bool() const noexcept { return context_ != nullptr; }

 private:
  friend struct detail::FiberEntry;

  explicit Fiber(detail::ContextHead* context) noexcept : context_{context} {}

  static Fiber adopt(detail::ContextHead& suspended) noexcept {
    if (suspended.stack_pointer == nullptr) [[unlikely]] {
      reclaim(suspended);
      return {};
    }
    return Fiber{&suspended};
  }

  detail::FiberBody& reserve(FiberOptions options, std::size_t size, std::size_t alignment) noexcept;
  static void reclaim(detail::ContextHead& ended) noexcept;
  static void drop(detail::ContextHead& suspended) noexcept;

  detail::ContextHead* context_ = nullptr;
};

}  // namespace weft
