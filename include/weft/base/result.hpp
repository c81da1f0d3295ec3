#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include <weft/base/check.hpp>

namespace weft {

/// Why an operation failed.
struct Error {
  /// A sentence for a person, which names the cause.
  std::string message;
};

/// A value, or the Error that kept it from being made. It tests as true when it holds the value.
/// Taking the value of a failure, or the error of a success, is a broken contract.
template <class T>
class [[nodiscard]] Result {
 public:
  template <std::convertible_to<T> U = T>
    requires(!std::same_as<std::remove_cvref_t<U>, Result> && !std::same_as<std::remove_cvref_t<U>, Error>)
  Result(U&& value) : state_{std::in_place_index<0>, std::forward<U>(value)} {}
  Result(Error error) noexcept : state_{std::in_place_index<1>, std::move(error)} {}

  explicit operator bool() const noexcept { return state_.index() == 0; }

  T& operator*() & noexcept { return *value_of(*this); }
  const T& operator*() const& noexcept { return *value_of(*this); }
  T&& operator*() && noexcept { return std::move(*value_of(*this)); }
  T* operator->() noexcept { return value_of(*this); }
  const T* operator->() const noexcept { return value_of(*this); }

  const Error& error() const noexcept {
    detail::check(!*this, "a Result that succeeded has no error");
    return *std::get_if<1>(&state_);
  }

 private:
  static auto* value_of(auto& self) noexcept {
    if (!self) [[unlikely]] {
      detail::fail(("a Result that failed has no value: " + self.error().message).c_str());
    }
    return std::get_if<0>(&self.state_);
  }

  std::variant<T, Error> state_;
};

/// Success (the default), or an Error.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() noexcept = default;
  Result(Error error) noexcept : error_{std::move(error)} {}

  explicit operator bool() const noexcept { return !error_.has_value(); }

  const Error& error() const noexcept {
    if (!error_.has_value()) [[unlikely]] {
      detail::fail("a Result that succeeded has no error");
    }
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace weft
