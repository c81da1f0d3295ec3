// Calling a user's function with the parameters that it asks for.
#pragma once

#include <type_traits>
#include <utility>

#include <weft/base/platform.hpp>

namespace weft {
class Commands;
}

namespace weft::detail {

/// `Id` is an Entity, or a span of them. A disjunction stops at the first form that fits, so a generic lambda
/// is never tried with arguments that were not meant for it.
template <class F, class Id, class... Values>
concept BodyFor =
    std::is_invocable_v<F&, Values...> || std::is_invocable_v<F&, Id, Values...> ||
    std::is_invocable_v<F&, Commands&, Values...> || std::is_invocable_v<F&, Commands&, Id, Values...>;

template <class F, class Id, class... Values>
WEFT_ALWAYS_INLINE void call_body(F& body, Commands& commands, Id id, Values&&... values) {
  if constexpr (std::is_invocable_v<F&, Values...>) {
    body(std::forward<Values>(values)...);
  } else if constexpr (std::is_invocable_v<F&, Id, Values...>) {
    body(id, std::forward<Values>(values)...);
  } else if constexpr (std::is_invocable_v<F&, Commands&, Values...>) {
    body(commands, std::forward<Values>(values)...);
  } else {
    body(commands, id, std::forward<Values>(values)...);
  }
}

}  // namespace weft::detail
