#include <weft/ecs/detail/archetype.hpp>

#include <algorithm>
#include <cstring>

#include <weft/ecs/detail/entity_table.hpp>

namespace weft::detail {
namespace {

/// Sets the columns' offsets for chunks of that many rows, and returns the bytes that a chunk then takes.
std::size_t lay_out(std::vector<Column>& columns, std::size_t rows) noexcept {
  std::size_t end = rows * sizeof(Entity);
  for (Column& column : columns) {
    if (column.size != 0) {
      const std::size_t alignment = std::max(column.type->alignment, cache_line);
      column.offset = (end + alignment - 1) / alignment * alignment;
      end = column.offset + rows * column.size;
    }
  }
  return end;
}

}  // namespace

void relocate_values(const TypeInfo& type, std::byte* to, std::byte* from, std::size_t count) noexcept {
  if (type.operations.relocate == nullptr) {
    std::memcpy(to, from, count * type.size);
    return;
  }
  for (std::size_t offset = 0; offset != count * type.size; offset += type.size) {
    type.operations.relocate(to + offset, from + offset);
  }
}

Archetype::Archetype(std::span<const TypeInfo* const> types) {
  std::size_t row_bytes = sizeof(Entity);
  for (const TypeInfo* type : types) {
    columns.push_back({0, type->size, type->id, type, nullptr});
    places.count = std::max(places.count, static_cast<std::size_t>(type->id) + 1);
    row_bytes += type->size;
    chunk_alignment = std::max(chunk_alignment, type->alignment);
    plain = plain && type->operations.relocate == nullptr && type->operations.destroy == nullptr;
  }

  std::size_t rows = std::clamp<std::size_t>(chunk_size / row_bytes, 1, Location::max_rows);
  while (lay_out(columns, rows) > chunk_size && rows > 1) {
    --rows;
  }
  if (rows >= 128) {
    rows -= rows % 8;  // whole vectors
  }
  rows_per_chunk = static_cast<std::uint32_t>(rows);
  chunk_bytes = lay_out(columns, rows);

  place_storage.resize(places.count);
  places.first = place_storage.data();
  for (std::uint16_t number = 0; const Column& column : columns) {
    const bool is_quick = std::in_range<std::uint16_t>(column.offset);
    place_storage[static_cast<std::size_t>(column.id)] = {
        ++number, static_cast<std::uint16_t>(is_quick ? column.offset : 0)};
    plain = plain && is_quick;
  }
}

bool Archetype::comes_before(const Archetype& other) const noexcept {
  const auto hash = [](const Column& column) { return column.type->hash; };
  return std::ranges::lexicographical_compare(columns, other.columns, {}, hash, hash);
}

}  // namespace weft::detail
