// Which systems wait for which, and why.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/containers/bitmap.hpp>
#include <weft/ecs/schedule.hpp>

namespace weft::detail {

struct SystemDeclaration {
  Access access;
  SystemOrder order;
  bool is_sync_point = false;
};

/// Systems are known by their places in the list that it was built from, which outlives it.
class SystemGraph {
 public:
  static Result<SystemGraph> build(std::vector<const SystemDeclaration*> systems);

  /// Each comes after all that it waits for, and otherwise as early as it was added.
  std::span<const std::size_t> order() const noexcept { return order_; }

  /// Those that it waits for directly, which leaves out most of what follows from other arrows.
  std::span<const std::size_t> awaited_by(std::size_t system) const noexcept {
    return nodes_[system].awaited;
  }

  const std::string& name_of(std::size_t system) const noexcept { return systems_[system]->access.system; }

  Result<std::string> why(std::string_view system, std::string_view other) const;
  std::string to_dot() const;

 private:
  struct Node {
    std::vector<std::size_t> awaited;
    Bitmap<Schedule::max_systems> all_awaited;
  };

  explicit SystemGraph(std::vector<const SystemDeclaration*> systems);

  Result<std::size_t> find(std::string_view name) const;
  Result<void> add_explicit_order(std::size_t system);
  Result<void> add_explicit_arrow(std::size_t waiter, std::size_t awaited);
  void add_conflicts();
  void add_arrow(std::size_t waiter, std::size_t awaited);
  void sort();

  /// Whether `a` waits for `b`, directly or not.
  bool waits(std::size_t a, std::size_t b) const noexcept { return nodes_[a].all_awaited[b]; }

  /// Each waits for the next. Both ends are included.
  std::vector<std::size_t> chain(std::size_t from, std::size_t to) const;

  /// Empty if nothing but other systems is between them.
  std::string reason(std::size_t waiter, std::size_t awaited) const;

  std::vector<const SystemDeclaration*> systems_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> order_;
};

}  // namespace weft::detail
