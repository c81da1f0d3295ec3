// From untrusted text to JSON of a known shape.
#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

#include <weft/gltf/load.hpp>

#include "gltf/schema.hpp"

namespace weft::gltf::detail {

using Json = nlohmann::json;

/// Parses `text`, once a pass that builds nothing has found it well formed and within the limits.
Result<Json> parse_json(std::string_view text, const Limits& limits);

/// Makes `root` an object of `shape`: members that the shape does not name are dropped, and integers written
/// like 2.0 or 1e2 become integers. Fails at the first value that does not fit, and says where it is.
Result<void> conform(Json& root, const Shape& shape);

}  // namespace weft::gltf::detail
