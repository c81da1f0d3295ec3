// Settling has three steps. Every node that changes row leaves a hole, and is counted at its new depth.
// Then they are placed, parents first, in holes while there are any. Last, each row's remaining holes are
// filled from its end. So a row is resized once, a node changes row once, and a row that was filled in one
// go lists siblings together and in their parents' order, which makes the reads of parents sequential.
#include "scene/rows.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace weft::detail {
namespace {

constexpr std::uint32_t nursery_depth = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t nursery_row_size = 256;
constexpr std::size_t nursery_rows_kept = 16;

// Keeps an eighth spare, where std::vector would keep up to as much again: rows are most of a graph's memory.
template <class T>
void resize_tightly(std::vector<T>& array, std::size_t size) {
  if (size > array.capacity()) {
    array.reserve(std::max(size, array.capacity() + array.capacity() / 8));
  }
  array.resize(size);
  if (size + flag_group < array.capacity() / 4) {
    array.shrink_to_fit();
  }
}

void resize(Row& row, std::size_t size) {
  resize_tightly(row.poses, size);
  resize_tightly(row.dirty, (size + flag_group - 1) / flag_group * flag_group);
  resize_tightly(row.worlds, size);
  resize_tightly(row.parents, size);
  resize_tightly(row.nodes, size);
}

// Adds holes at the end of `row` until there are `count`. They are taken from the back, lowest slot first.
void ensure_holes(Row& row, std::vector<std::uint32_t>& holes, std::size_t count) {
  if (count <= holes.size()) {
    return;
  }
  auto slot = static_cast<std::uint32_t>(row.nodes.size() + count - holes.size());
  resize(row, slot);
  while (holes.size() < count) {
    holes.push_back(--slot);
  }
}

void change_slot(Row& row, std::uint32_t from, std::uint32_t to, const Hierarchy& hierarchy) {
  row.poses[to] = row.poses[from];
  row.dirty[to] = std::exchange(row.dirty[from], 0);
  row.worlds[to] = row.worlds[from];
  row.parents[to] = row.parents[from];
  row.nodes[to] = row.nodes[from];

  Node& node = hierarchy[row.nodes[to]];
  node.slot = to;
  hierarchy.for_each_child(node, [&](const Node& child) { child.row->parents[child.slot] = to; });
}

void close_holes(Row& row, std::vector<std::uint32_t>& holes, const Hierarchy& hierarchy) {
  const std::size_t size = row.nodes.size() - holes.size();
  auto last = static_cast<std::uint32_t>(row.nodes.size());
  for (const std::uint32_t hole : holes) {
    if (hole < size) {
      do {
        --last;
      } while (row.nodes[last] == no_node);
      change_slot(row, last, hole, hierarchy);
    }
  }
  resize(row, size);
  clear_scratch(holes);
}

}  // namespace

void Rows::admit(Node& node) {
  if (nursery_size_ == nursery_.size() * nursery_row_size) {
    std::unique_ptr<Row> row = make_row(nursery_depth);
    resize(*row, nursery_row_size);
    nursery_.push_back(std::move(row));
  }
  node.row = nursery_[nursery_size_ / nursery_row_size].get();
  node.slot = static_cast<std::uint32_t>(nursery_size_ % nursery_row_size);
  node.row->poses[node.slot] = Pose{};  // its world matrix is identity: nothing ever writes the nursery's
  ++nursery_size_;
}

void Rows::settle(Hierarchy& hierarchy) {
  plan_moves(hierarchy);
  for (const std::uint32_t depth : touched_depths_) {
    Level& level = levels_[depth];
    ensure_holes(*level.row, level.holes, std::exchange(level.arrivals, 0));
  }
  for (const Move& move : moves_) {
    place(move, hierarchy);
  }
  for (const std::uint32_t depth : touched_depths_) {
    close_holes(*levels_[depth].row, levels_[depth].holes, hierarchy);
  }
  hierarchy.mark_settled();

  while (!levels_.empty() && levels_.back().row->nodes.empty()) {
    levels_.pop_back();
  }
  nursery_.resize(std::min(nursery_.size(), nursery_rows_kept));
  nursery_size_ = 0;
  clear_scratch(moves_);
  clear_scratch(touched_depths_);
}

void Rows::plan_moves(Hierarchy& hierarchy) {
  const std::span<const NodeId> unsettled = hierarchy.gather_unsettled();
  moves_.reserve(unsettled.size());
  // Start from the nodes whose depth is known: roots, and children of nodes that stay where they are.
  for (const NodeId id : unsettled) {
    Node& node = hierarchy[id];
    if (node.dropped != 0) {
      vacate(node);
    } else if (node.parent == no_node) {
      plan_move(node, 0);
    } else if (const Node& parent = hierarchy[node.parent]; parent.unsettled == 0) {
      plan_move(node, parent.row->depth + 1);
    }
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    const std::uint32_t depth = moves_[i].depth + 1;
    hierarchy.for_each_child(*moves_[i].node, [&](Node& child) { plan_move(child, depth); });
  }
}

void Rows::plan_move(Node& node, std::uint32_t depth) {
  if (node.row->depth == depth) {
    moves_.push_back({&node, depth, Pose{}});  // it keeps its slot, so its pose need not be fetched
    return;
  }
  moves_.push_back({&node, depth, node.row->poses[node.slot]});
  vacate(node);
  ++touch(depth).arrivals;
}

void Rows::vacate(const Node& node) {
  Row& row = *node.row;
  if (row.depth != nursery_depth) {
    row.nodes[node.slot] = no_node;
    row.dirty[node.slot] = 0;
    touch(row.depth).holes.push_back(node.slot);
  }
}

void Rows::place(const Move& move, const Hierarchy& hierarchy) {
  Node& node = *move.node;
  Level& level = levels_[move.depth];
  Row& row = *level.row;
  if (node.row != &row) {
    node.row = &row;
    node.slot = level.holes.back();
    level.holes.pop_back();
    row.poses[node.slot] = move.pose;
    row.nodes[node.slot] = node.id;
  }
  row.parents[node.slot] = node.parent == no_node ? 0 : hierarchy[node.parent].slot;
  row.mark_dirty(node.slot);
}

Rows::Level& Rows::touch(std::uint32_t depth) {
  if (depth == levels_.size()) {
    levels_.emplace_back().row = make_row(depth);
  }
  Level& level = levels_[depth];
  if (level.holes.empty() && level.arrivals == 0) {
    touched_depths_.push_back(depth);
  }
  return level;
}

std::unique_ptr<Row> Rows::make_row(std::uint32_t depth) const {
  auto row = std::make_unique<Row>();
  row->graph = &graph_;
  row->depth = depth;
  return row;
}

}  // namespace weft::detail
