#pragma once

#include <cstdint>
#include <optional>

namespace weft {

enum class PopStatus : std::uint8_t {
  popped,
  empty,
  lost_race,  ///< Another thread was changing the container. Nothing was removed.
};

/// What try_pop() of an AtomicArray or a StableVector returns.
template <class T>
struct PopResult {
  PopStatus status;
  std::optional<T> value;  ///< There if `status` is `popped`.
};

}  // namespace weft
