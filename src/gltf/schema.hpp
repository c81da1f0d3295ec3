// The part of glTF's JSON schema that Weft reads.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft::gltf::detail {

/// What one JSON value must be.
struct Shape {
  enum class Kind : std::uint8_t {
    boolean,
    text,
    number,   ///< it fits a float
    numbers,  ///< `length` of those
    integer,  ///< from 0 to the largest int
    size,     ///< from 0 to 2^53
    index,    ///< of an entry of the top-level list named `target`
    list,     ///< any number of `parts[0]`
    map,      ///< an object whose members, of any name, are `parts[0]`
    object,   ///< `parts` are its members
  };

  std::string_view name;
  Kind kind = Kind::object;
  bool required = false;
  std::uint8_t length = 0;
  std::string_view target;
  const Shape* first_part = nullptr;
  std::size_t part_count = 0;

  std::span<const Shape> parts() const noexcept { return {first_part, part_count}; }
};

/// What says whether Weft can read the rest: the version and the required extensions.
const Shape& preamble_shape() noexcept;

/// All the rest.
const Shape& content_shape() noexcept;

}  // namespace weft::gltf::detail
