#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <weft/ecs/detail/memory_block.hpp>
#include <weft/ecs/entity.hpp>

namespace weft::detail {

/// A chunk and a row in it, as one word.
class Location {
 public:
  static constexpr unsigned row_bits = 11;
  static constexpr std::uint32_t max_rows = 1U << row_bits;
  static constexpr std::uint32_t max_chunks = (1U << (32 - row_bits)) - 1;

  Location(std::uint32_t chunk, std::uint32_t row) noexcept : bits_{chunk << row_bits | row} {}

  std::uint32_t chunk() const noexcept { return bits_ >> row_bits; }
  std::uint32_t row() const noexcept { return bits_ % max_rows; }

 private:
  friend class EntityTable;

  explicit Location(std::uint32_t bits) noexcept : bits_{bits} {}

  std::uint32_t bits_;
};

/// Hands out entities and knows where each one is. The index freed last is reused first.
class EntityTable {
 public:
  std::size_t size() const noexcept { return alive_; }

  bool alive(Entity entity) const noexcept {
    return entity.index_ < used_ && records()[entity.index_].generation == entity.generation_;
  }

  // These take the index of a living entity.
  Entity at(std::uint32_t index) const noexcept { return {index, records()[index].generation}; }
  Location location(std::uint32_t index) const noexcept { return Location{records()[index].link}; }
  void set_location(std::uint32_t index, Location location) noexcept {
    records()[index].link = location.bits_;
  }

  /// Makes sure that so many more entities can be added.
  void reserve(std::size_t more) {
    if (more > capacity_ - alive_ - retired_) [[unlikely]] {
      grow(more);
    }
  }

  Entity add(Location location) noexcept {
    ++alive_;
    if (first_free_ == none) {
      records()[used_] = {1, location.bits_};
      return {static_cast<std::uint32_t>(used_++), 1};
    }
    const std::uint32_t index = first_free_;
    Record& record = records()[index];
    first_free_ = record.link;
    record = {record.generation + 1, location.bits_};
    return {index, record.generation};
  }

  /// As add() for each of `made`, in the rows from `first` on.
  void add(Location first, std::span<Entity> made) noexcept;

  void remove(std::uint32_t index) noexcept {
    --alive_;
    Record& record = records()[index];
    if (record.generation == last_generation) [[unlikely]] {
      record.generation = last_generation - 1;  // retired, since its next entity would equal an earlier one
      ++retired_;
      return;
    }
    record = {record.generation + 1, first_free_};
    first_free_ = index;
  }

  /// How many indices have ever been used. Each is living, free or retired.
  std::size_t extent() const noexcept { return used_; }

  bool is_living(std::uint32_t index) const noexcept {
    return index < used_ && records()[index].generation % 2 == 1;
  }

  /// An index that no entity has, and one more than the generation of the last that had it.
  struct Vacancy {
    std::uint32_t index;
    std::uint32_t generation;
  };

  /// In the order in which they will be reused.
  std::vector<Vacancy> free_indices() const;
  /// Those that will never be reused, in rising order.
  std::vector<std::uint32_t> retired_indices() const;

  /// Reuses its own memory.
  void copy_from(const EntityTable& other);

  // Filling an empty table from a file: begin_claims(), and then one claim for each index. A claim returns
  // false, and does nothing, if its index is out of range or taken, or its generation impossible.
  void begin_claims(std::uint32_t extent);
  bool claim_retired(std::uint32_t index) noexcept;
  /// The index that is claimed last is reused first.
  bool claim_free(Vacancy vacancy) noexcept;
  /// In the rows from `first` on. Returns how many it claimed before one failed.
  std::size_t claim(std::span<const Entity> entities, Location first) noexcept;

 private:
  friend struct EntityTableTest;

  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t last_generation = std::numeric_limits<std::uint32_t>::max();

  bool is_unclaimed(std::uint32_t index) const noexcept {
    return index < used_ && records()[index].generation == 0;
  }

  struct Record {
    std::uint32_t generation;  ///< Odd while in use, and never 0: no handle matches a free record.
    std::uint32_t link;        ///< A Location while in use, and then the next free index.
  };

  Record* records() const noexcept { return reinterpret_cast<Record*>(memory_.get()); }
  void grow(std::size_t more);

  MemoryBlock memory_{nullptr, {0}};
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
  std::size_t alive_ = 0;
  std::size_t retired_ = 0;
  std::uint32_t first_free_ = none;
};

}  // namespace weft::detail
