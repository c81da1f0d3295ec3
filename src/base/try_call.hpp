#pragma once

#include <weft/base/platform.hpp>

namespace weft::detail {

/// Calls `function`, and `on_exception` from the handler if it throws. Returns whether it returned.
template <class F, class OnException>
WEFT_ALWAYS_INLINE bool try_call(F function, [[maybe_unused]] OnException on_exception) noexcept {
#if WEFT_EXCEPTIONS
  try {
    function();
  } catch (...) {
    on_exception();
    return false;
  }
#else
  function();
#endif
  return true;
}

}  // namespace weft::detail
