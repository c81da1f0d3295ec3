#include "snapshot/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <variant>

#include "snapshot/bytes.hpp"

namespace weft::detail {
namespace {

/// Holds any number exactly.
using AnyNumber = std::variant<std::int64_t, std::uint64_t, double>;

/// Calls `visit` with a zero of that kind. A boolean is a byte here.
template <class Visit>
auto with_type_of(TypeKind kind, Visit visit) {
  switch (kind) {  // NOLINTBEGIN(bugprone-branch-clone): the types differ
    case TypeKind::int8:
      return visit(std::int8_t{});
    case TypeKind::int16:
      return visit(std::int16_t{});
    case TypeKind::int32:
      return visit(std::int32_t{});
    case TypeKind::int64:
      return visit(std::int64_t{});
    case TypeKind::boolean:
    case TypeKind::uint8:
      return visit(std::uint8_t{});
    case TypeKind::uint16:
      return visit(std::uint16_t{});
    case TypeKind::uint32:
      return visit(std::uint32_t{});
    case TypeKind::float32:
      return visit(float{});
    case TypeKind::float64:
      return visit(double{});
    default:
      return visit(std::uint64_t{});
  }  // NOLINTEND(bugprone-branch-clone)
}

AnyNumber widened(TypeKind kind, const std::byte* number) noexcept {
  return with_type_of(kind, [number]<class T>(T /*zero*/) -> AnyNumber {
    using Integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return std::conditional_t<std::is_floating_point_v<T>, double, Integer>{read_unaligned<T>(number)};
  });
}

template <class To, class From>
std::optional<To> exactly(From value) noexcept {
  using Limits = std::numeric_limits<To>;
  bool fits = false;
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    fits = std::in_range<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    fits = value >= static_cast<From>(Limits::min()) && value < std::ldexp(1.0, Limits::digits) &&
           std::trunc(value) == value;
  } else if constexpr (std::is_integral_v<From>) {
    fits = exactly<From>(double{static_cast<To>(value)}) == value;
  } else {
    fits = !std::isfinite(value) || (std::abs(value) <= Limits::max() && static_cast<To>(value) == value);
  }
  return fits ? std::optional{static_cast<To>(value)} : std::nullopt;
}

}  // namespace

std::size_t scalar_size(TypeKind kind) noexcept {
  return with_type_of(kind, [](auto zero) { return sizeof(zero); });
}

bool convert_number(TypeKind from_kind, const std::byte* from, TypeKind to_kind, std::byte* to) noexcept {
  const AnyNumber number = widened(from_kind, from);
  return with_type_of(to_kind, [&]<class To>(To /*zero*/) {
    const std::optional<To> value = std::visit([](auto wide) { return exactly<To>(wide); }, number);
    if (!value || (to_kind == TypeKind::boolean && *value > 1)) {
      return false;
    }
    std::memcpy(to, &*value, sizeof(To));
    return true;
  });
}

bool round_number(TypeKind from_kind, const std::byte* from, TypeKind to_kind, std::byte* to) noexcept {
  if (convert_number(from_kind, from, to_kind, to)) {
    return true;
  }
  const AnyNumber number = widened(from_kind, from);
  const auto store = [&]<class To>(To /*zero*/) {
    const To value = std::visit([](auto wide) { return static_cast<To>(wide); }, number);
    std::memcpy(to, &value, sizeof(To));
  };
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  const double* wide = std::get_if<double>(&number);
  if (!is_float(to_kind) || (wide != nullptr && std::abs(*wide) >= rounds_to_infinity)) {
    return false;
  }
  to_kind == TypeKind::float32 ? store(float{}) : store(double{});
  return true;
}

std::string number_text(TypeKind kind, const std::byte* number) {
  return with_type_of(kind, [number]<class T>(T /*zero*/) {
    std::array<char, 32> text{};
    return std::string{text.data(),
                       std::to_chars(text.data(), text.data() + text.size(), read_unaligned<T>(number)).ptr};
  });
}

}  // namespace weft::detail
