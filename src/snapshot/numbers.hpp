// Numbers whose kind is known only at run time. They may lie at any alignment.
#pragma once

#include <cstddef>
#include <string>

#include <weft/snapshot/type_shape.hpp>

namespace weft::detail {

/// Booleans included.
inline bool is_number(TypeKind kind) noexcept { return kind <= TypeKind::float64; }

inline bool is_float(TypeKind kind) noexcept {
  return kind == TypeKind::float32 || kind == TypeKind::float64;
}

/// The bytes of a number or an entity.
std::size_t scalar_size(TypeKind kind) noexcept;

/// Writes the number at `from` to `to`, or returns false if that kind cannot hold its exact value.
bool convert_number(TypeKind from_kind, const std::byte* from, TypeKind to_kind, std::byte* to) noexcept;

/// The same, except that a float takes the nearest value, unless the number is beyond its range.
bool round_number(TypeKind from_kind, const std::byte* from, TypeKind to_kind, std::byte* to) noexcept;

/// The shortest that reads back the same.
std::string number_text(TypeKind kind, const std::byte* number);

}  // namespace weft::detail
