// How numbers, strings and entities are spelt in JSON, in both directions. An error continues the place of
// the node: "must be a string, not 12".
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <weft/ecs/entity.hpp>
#include <weft/snapshot/type_shape.hpp>

#include "snapshot/json_document.hpp"

namespace weft::detail {

Error must_be(std::string_view expected, const JsonNode& node);

/// Booleans included.
std::string number_json(TypeKind kind, const std::byte* number);
Result<void> read_json_number(const JsonNode& node, TypeKind kind, std::byte* number);

/// A string that is not UTF-8 is written as `{"hex": ...}`.
std::string hex_of(std::string_view bytes);
Result<void> read_json_text(const JsonNode& node, std::string& text);

/// Stands for a null Entity where null would mean an empty optional.
inline constexpr std::string_view no_entity = "none";

/// `"5v2"` is the second entity to have index 5.
std::string handle_json(Entity entity);

/// A bare index stands for the first entity to have it.
Result<Entity> read_json_handle(const JsonNode& node);

inline Entity first_entity_at(std::uint32_t index) noexcept {
  return Entity::from_bits(std::uint64_t{1} << 32U | index);
}

}  // namespace weft::detail
