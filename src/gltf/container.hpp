#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <weft/base/result.hpp>

namespace weft::gltf::detail {

using Bytes = std::span<const std::byte>;

inline std::string_view as_text(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The parts of a file. They point into it.
struct Container {
  std::string_view json;
  std::optional<Bytes> binary_chunk;
};

/// Splits a .glb into its chunks. Any other file is all JSON.
Result<Container> open_container(Bytes file);

}  // namespace weft::gltf::detail
