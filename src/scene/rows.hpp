#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <weft/scene/node_storage.hpp>

#include "scene/hierarchy.hpp"

namespace weft::detail {

/// Dirty flags are read this many at a time. A row's flags are padded with zeros to a multiple of it.
inline constexpr std::size_t flag_group = 64;

/// The values of a graph's nodes: a packed row for each depth, and a nursery for nodes that have none yet.
class Rows {
 public:
  explicit Rows(GraphPhase& graph) noexcept : graph_{graph} {}

  /// Gives a new node a slot in the nursery, and moves no other's values. Needs the structure lock.
  void admit(Node& node);

  /// Moves each unsettled node to the row of its depth, once, and marks it dirty. Part of update().
  void settle(Hierarchy& hierarchy);

  std::size_t size() const noexcept { return levels_.size(); }
  Row& operator[](std::size_t depth) const noexcept { return *levels_[depth].row; }

 private:
  struct Level {
    std::unique_ptr<Row> row;
    // Both are in use only inside settle().
    std::vector<std::uint32_t> holes;
    std::size_t arrivals = 0;
  };

  struct Move {
    Node* node;
    std::uint32_t depth;
    Pose pose;  // carried here, because another node may take the old slot first
  };

  void plan_moves(Hierarchy& hierarchy);
  void plan_move(Node& node, std::uint32_t depth);
  void vacate(const Node& node);
  void place(const Move& move, const Hierarchy& hierarchy);
  Level& touch(std::uint32_t depth);
  std::unique_ptr<Row> make_row(std::uint32_t depth) const;

  GraphPhase& graph_;
  std::vector<Level> levels_;
  std::vector<std::unique_ptr<Row>> nursery_;  // rows of a fixed size, filled in order
  std::size_t nursery_size_ = 0;
  std::vector<Move> moves_;
  std::vector<std::uint32_t> touched_depths_;
};

}  // namespace weft::detail
