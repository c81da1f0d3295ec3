#pragma once

#include <memory>

#include <weft/base/atomic.hpp>

namespace weft::detail {

/// The object in a slot of the Process table, made on first use. It is never destroyed, because handles
/// with static storage may still need it at exit. Racing threads may each make one; only one is kept.
template <class T>
T& process_singleton(Atomic<T*>& slot) {
  T* existing = slot.load(acquire);  // pairs with the exchange below
  if (existing != nullptr) [[likely]] {
    return *existing;
  }
  auto made = std::make_unique<T>();
  return slot.compare_exchange_strong(existing, made.get()) ? *made.release() : *existing;
}

}  // namespace weft::detail
