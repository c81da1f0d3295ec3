#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <weft/snapshot/type_shape.hpp>

#include "snapshot/bytes.hpp"
#include "snapshot/memory_budget.hpp"

namespace weft::detail {

/// How a value was saved: a TypeShape with neither code nor offsets.
struct SavedLayout {
  struct Field {
    std::string name;
    std::uint32_t layout;
  };

  TypeKind kind = TypeKind::structure;
  std::uint32_t length = 0;
  std::uint32_t element = 0;
  std::vector<Field> fields;

  /// The fewest bytes that a value takes, which is never 0. So no count can be larger than its input.
  std::uint64_t least_size = 1;
  bool has_one_size = true;

  /// The layout that is left without the wrappers that take no bytes: structures of one field, and arrays of
  /// one element. Walking a chain of those for each value would take far longer than reading its bytes.
  std::uint32_t unwrapped = 0;
};

/// The number of the elements of a list or an optional, which follow.
inline std::uint32_t get_length(ByteReader& in, TypeKind kind) noexcept {
  return kind == TypeKind::optional ? in.get<std::uint8_t>() : in.get<std::uint32_t>();
}

/// The layouts of a save, which name each other by index. Only a list or an optional names an earlier one, so
/// no value contains itself.
class SavedLayouts {
 public:
  /// For a tag, which has no values.
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  static constexpr std::uint32_t max_count = 1U << 20U;

  /// Adds a tree of layouts, and returns its root. Nothing is shared, so the result depends on no address.
  std::uint32_t add(const TypeShape& shape);

  void write(ByteWriter& out) const;
  static Result<SavedLayouts> read(ByteReader& in, MemoryBudget& budget);

  std::size_t size() const noexcept { return layouts_.size(); }
  const SavedLayout& operator[](std::uint32_t index) const noexcept { return layouts_[index]; }

  /// Reads past `count` values.
  Result<void> skip(ByteReader& in, std::uint32_t index, std::uint64_t count, unsigned depth = 0) const;

 private:
  /// The layouts that the one being described lies in.
  using Enclosing = std::vector<std::pair<const TypeShape*, std::uint32_t>>;

  std::uint32_t describe(const TypeShape& shape, Enclosing& enclosing);
  void measure_from(std::size_t first) noexcept;

  std::vector<SavedLayout> layouts_;
};

}  // namespace weft::detail
