#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "snapshot/layouts.hpp"
#include "snapshot/memory_budget.hpp"

namespace weft::detail {

/// Reads values that were saved in one layout into values of a shape, matching fields by name. Like an
/// Encoder it works out its steps once. It trusts neither the layouts nor the bytes.
class Decoder {
 public:
  /// Fails, naming the field, where one kind cannot become the other. `layouts` outlive it.
  static Result<Decoder> make(const SavedLayouts& layouts, std::uint32_t layout, const TypeShape& shape,
                              std::string type);

  /// The saved fields that have no place in the shape, as paths.
  const std::vector<std::string>& dropped_fields() const noexcept { return dropped_; }

  /// About how many bytes it takes, with a copy of the dropped fields. Many types may share one large layout.
  std::size_t footprint() const noexcept;

  /// Whether read() writes every byte of a value, and reads none.
  bool fills_raw_memory() const noexcept { return is_one_copy(routines_.front()); }

  /// What was not saved keeps its value. After a failure the values are valid, and partly read.
  Result<void> read(ByteReader& in, std::byte* values, std::size_t count, MemoryBudget& budget) const {
    return run(0, {in, budget, 0}, values, count);
  }

 private:
  enum class Action : std::uint8_t { copy, skip, number, string, array, list, converted };

  struct Step {
    Action action;
    std::size_t offset = 0;
    std::uint64_t count = 0;  ///< Of the bytes to copy, the values to skip, or an array's elements.
    std::uint32_t layout = 0;
    const TypeShape* shape = nullptr;
    std::size_t element = 0;  ///< A routine.
    std::string path{};       // NOLINT(readability-redundant-member-init): g++ warns without it
  };

  /// Where a copy may have put bytes that are no value of their type.
  struct Suspect {
    TypeKind kind;
    std::size_t offset;
    std::string path;
  };

  struct Routine {
    std::uint32_t layout;
    const TypeShape* shape;
    std::string path;
    std::vector<Step> steps;
    std::vector<Suspect> suspects;
  };

  struct Source {
    ByteReader& in;
    MemoryBudget& budget;
    unsigned depth;
  };

  class Planner;

  Decoder(const SavedLayouts& layouts, std::string type) noexcept
      : layouts_{&layouts}, type_{std::move(type)} {}

  static bool is_one_copy(const Routine& routine) noexcept;
  Error fault(const std::string& path, const std::string& what) const;
  Result<void> run(std::size_t routine, Source source, std::byte* values, std::size_t count) const;
  Result<void> run_steps(const Routine& routine, Source source, std::byte* value) const;
  Result<void> run_step(const Step& step, Source source, std::byte* value) const;
  Result<void> read_list(const Step& step, Source source, std::byte* list) const;
  Result<void> clear_suspects(const Routine& routine, std::byte* values, std::size_t count) const;

  const SavedLayouts* layouts_;
  std::string type_;
  std::vector<Routine> routines_;
  std::vector<std::string> dropped_;
};

}  // namespace weft::detail
