// The entities that have one set of components, and how their chunks are laid out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <weft/containers/flat_map.hpp>
#include <weft/ecs/detail/change_log.hpp>
#include <weft/ecs/entity.hpp>
#include <weft/ecs/type_context.hpp>

namespace weft::detail {

inline constexpr std::size_t chunk_size = std::size_t{16} << 10U;

struct Column {
  std::size_t offset;  ///< In a chunk. A tag's is 0.
  std::size_t size;
  TypeId id;
  const TypeInfo* type;
  std::unique_ptr<ChangeLog> changes;  ///< Null until someone looks for changes of this type.
};

/// A chunk holds a column of entities and then one for each component. Rows are packed: every chunk but the
/// last is full, so an entity's position is its row counted through all of them.
struct Archetype {
  /// `types` are sorted by hash.
  explicit Archetype(std::span<const TypeInfo* const> types);

  const Column* find(TypeId type) const noexcept {
    const auto id = static_cast<std::size_t>(type);
    const std::size_t number = id < column_numbers.size() ? column_numbers[id] : 0;
    return number != 0 ? &columns[number - 1] : nullptr;
  }

  bool is_full() const noexcept { return size == chunks.size() * rows_per_chunk; }

  /// The order in which queries visit archetypes. It depends on the names of their types and on nothing else.
  bool comes_before(const Archetype& other) const noexcept;

  std::vector<std::uint16_t> column_numbers;  ///< By type id: one more than the index in `columns`, or 0.
  std::vector<Column> columns;                ///< By hash.
  std::vector<std::uint32_t> chunks;
  std::uint32_t size = 0;

  std::uint32_t rows_per_chunk = 0;
  std::size_t chunk_bytes = 0;
  std::size_t chunk_alignment = cache_line;

  /// No column has a move constructor, a destructor or a change log to see to.
  bool plain = true;

  /// The archetype that differs from this one in just that type.
  FlatMap<TypeId, Archetype*> edges;
};

struct Chunk {
  std::byte* data;
  Archetype* archetype;
  std::uint32_t size;
  std::uint32_t first;  ///< The position of row 0.

  Entity* entities() const noexcept { return reinterpret_cast<Entity*>(data); }
};

/// One row. It lasts until the next structural change.
struct Row {
  const Chunk* chunk;
  std::uint32_t index;

  const Archetype& archetype() const noexcept { return *chunk->archetype; }
  std::uint32_t position() const noexcept { return chunk->first + index; }
  std::byte* cell(const Column& column) const noexcept {
    return chunk->data + column.offset + index * column.size;
  }

  /// Leaves the cell raw memory.
  void destroy(const Column& column) const noexcept {
    if (column.type->operations.destroy != nullptr) {
      column.type->operations.destroy(cell(column));
    }
  }

  template <class T>
  T* cell_of(const Column& column) const noexcept {
    return reinterpret_cast<T*>(chunk->data + column.offset) + (Tag<T> ? 0 : index);
  }
};

}  // namespace weft::detail
