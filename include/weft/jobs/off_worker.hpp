// Calls that a job has another thread make for it. The job is parked meanwhile, so the callable may borrow
// from its frame. It runs in the job's floating-point mode. The result comes back by value, and an exception
// is rethrown. The callable is no job: it cannot use the free start() or job-local values, and its waits
// block.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <weft/base/function_ref.hpp>

namespace weft {

namespace detail {

void call_blocking(FunctionRef<void()> call);
void call_on_main(FunctionRef<void()> call);

/// Room for a result that is made in place. (With std::optional, g++ 12 warns wrongly about some types.)
template <class T>
struct Slot {
  Slot() noexcept {}  // NOLINT(modernize-use-equals-default): the union would make that deleted
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;

  ~Slot() {
    if (filled) {
      std::destroy_at(std::addressof(value));
    }
  }

  template <class F>
  void fill(F&& function) {
    ::new (static_cast<void*>(std::addressof(value))) T(std::invoke(std::forward<F>(function)));
    filled = true;
  }

  union {
    T value;
  };
  bool filled = false;
};

template <class F>
auto call_through(void (*carrier)(FunctionRef<void()>), F&& function) {
  using T = std::remove_cvref_t<std::invoke_result_t<F>>;
  if constexpr (std::is_void_v<T>) {
    carrier([&] { std::invoke(std::forward<F>(function)); });
  } else {
    Slot<T> result;
    carrier([&] { result.fill(std::forward<F>(function)); });
    return T(std::move(result.value));
  }
}

}  // namespace detail

/// Calls `function`, which may block in the operating system, on a helper thread. Helpers start on demand, up
/// to SchedulerOptions::blocking_threads; further calls wait their turn. Outside a job it is a plain call.
template <std::invocable F>
auto run_blocking(F&& function) {
  return detail::call_through(detail::call_blocking, std::forward<F>(function));
}

/// Calls `function` on the main thread, when that next calls Scheduler::run_main_calls().
/// Only a job may call it.
template <std::invocable F>
auto run_on_main(F&& function) {
  return detail::call_through(detail::call_on_main, std::forward<F>(function));
}

}  // namespace weft
