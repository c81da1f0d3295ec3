#pragma once

#include <cstdint>
#include <vector>

#include <weft/ecs/detail/entity_table.hpp>

#include "snapshot/json_document.hpp"

namespace weft::detail {

/// What becomes of each entity index in a world's JSON, with what it leaves unsaid filled in.
struct JsonIds {
  /// The three are arrays, and those of `entities` objects.
  static Result<JsonIds> read(const JsonDocument& document, const JsonNode& entities, const JsonNode& free,
                              const JsonNode& retired, MemoryBudget& budget);

  std::vector<Entity> in_order;  ///< One for each of `entities`.
  std::vector<Entity> by_index;  ///< Null where none lives.
  std::vector<EntityTable::Vacancy> free;
  std::vector<std::uint32_t> retired;
};

}  // namespace weft::detail
