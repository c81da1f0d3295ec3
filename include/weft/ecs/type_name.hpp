#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include <weft/base/platform.hpp>

/// Fixes the name by which a type is known, so that it can be renamed or moved. It goes beside the type, in
/// its namespace, before the type is used: `WEFT_PIN_NAME(Health, "game.Health");`
#define WEFT_PIN_NAME(Type, name)                                                                   \
  [[maybe_unused]] constexpr std::string_view weft_pinned_name(std::type_identity<Type>) noexcept { \
    return name;                                                                                    \
  }                                                                                                 \
  static_assert(!std::string_view{name}.empty(), "a pinned name may not be empty")

namespace weft {

/// The pinned name of `T`, or else its qualified name, spelt the same way under g++ and clang.
template <class T>
std::string type_name();

namespace detail {

inline constexpr std::string_view anonymous_namespace = "{anonymous}";

/// Takes the type out of a signature_of(), and removes what compilers disagree on.
std::string normalised_name(std::string_view signature);

/// Replaces the last template arguments of `name`.
std::string with_arguments(std::string name, std::initializer_list<std::string> arguments);

template <class T>
const char* signature_of() noexcept {
  return WEFT_FUNCTION_SIGNATURE;
}

template <class T>
struct Spelling {
  static std::string name() { return normalised_name(signature_of<T>()); }
};

/// Compilers differ in which default arguments they print, so all of them are spelt out here.
template <template <class...> class Template, class... Arguments>
struct Spelling<Template<Arguments...>> {
  static std::string name() {
    return with_arguments(normalised_name(signature_of<Template<Arguments...>>()),
                          {type_name<Arguments>()...});
  }
};

template <class T>
struct Spelling<const T> {
  static std::string name() {
    return std::is_pointer_v<T> ? type_name<T>() + "const" : "const " + type_name<T>();
  }
};

template <class T>
  requires(std::is_class_v<T>)
struct Spelling<T*> {
  static std::string name() { return type_name<T>() + "*"; }
};

template <class T>
concept HasPinnedName = requires { weft_pinned_name(std::type_identity<T>{}); };

}  // namespace detail

template <class T>
std::string type_name() {
  if constexpr (detail::HasPinnedName<T>) {
    return std::string{weft_pinned_name(std::type_identity<T>{})};
  } else {
    return detail::Spelling<T>::name();
  }
}

}  // namespace weft
