#pragma once

#include <exception>
#include <string>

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

/// For people to read.
inline std::string message_of([[maybe_unused]] const std::exception_ptr& exception) {
#if WEFT_EXCEPTIONS
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& standard) {
    return standard.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): it has no message to give
  }
#endif
  return "(no std::exception)";
}

}  // namespace weft::detail
