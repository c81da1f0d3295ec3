// Settling first works out each unsettled node's final depth, so that it changes row once however many edits
// it went through. Those that must move are lifted out and leave holes. Then the rows are finished one at a
// time, deepest first: arrivals take holes while there are any, and the holes that remain are closed by
// swap-remove. A node that is swapped tells its children its new slot, and by then they are all in place.
//
// Nodes arrive in the order of their parents, so a row that was filled in one go lists siblings together, and
// update() reads the row above it in sequence.
#include "scene/rows.hpp"

#include <algorithm>
#include <functional>

#include "scene/nursery.hpp"

namespace weft::detail {

void Rows::settle(Hierarchy& hierarchy, Observer observer) {
  plan_depths(hierarchy);
  lift_movers(hierarchy.nodes());
  std::ranges::sort(touched_depths_, std::greater{});
  for (const std::uint32_t depth : touched_depths_) {
    Level& level = *levels_[depth];
    fill(level, observer);
    close_holes(level, hierarchy);
    level.arrivals.reset();
    level.holes.reset();
  }
  link_to_parents();
  drop_empty_rows();

  hierarchy.finish_update();
  plans_.reset();
  touched_depths_.reset();
}

void Rows::plan_depths(Hierarchy& hierarchy) {
  const std::span<Node* const> unsettled = hierarchy.relink();
  plans_.make_room(unsettled.size());
  // Start from the nodes whose depth is known: roots, and children of nodes that stay where they are.
  for_each_fetched(
      unsettled, [&](const Node* node) { prefetch(node); },
      [&](const Node* node) { prefetch(hierarchy.parent_of(*node)); },
      [&](Node* node) {
        const Node* parent = hierarchy.parent_of(*node);
        if (Hierarchy::is_dropped(*node)) {
          vacate(*node);
        } else if (!parent || parent->unsettled == 0) {
          plans_.push_back({node, parent, parent ? parent->row->depth + 1 : 0});
        }
      });
  for_each_fetched(
      plans_, [&](const Plan& plan) { prefetch(plan.node); },
      [&](const Plan& plan) { hierarchy.nodes().prefetch(plan.node->first_child); },
      [&](const Plan plan) {
        hierarchy.for_each_child(*plan.node,
                                 [&](Node& child) { plans_.push_back({&child, plan.node, plan.depth + 1}); });
      });
}

void Rows::lift_movers(NodeTable& nodes) {
  for_each_fetched(
      plans_, [&](const Plan& plan) { prefetch(plan.node); },
      [&](const Plan& plan) {
        if (const Node& node = *plan.node; node.row->depth != plan.depth) {
          prefetch(&node.row->poses[node.slot].position);
          prefetch(&node.row->poses[node.slot].scale.z);
          if (!Nursery::holds(node)) {
            prefetch(&(*this)[node.row->depth].ids[node.slot]);
            prefetch(&node.row->dirty[node.slot]);
          }
        }
      },
      [&](const Plan& plan) {
        Node& node = *plan.node;
        if (node.row->depth != plan.depth) {
          const NodeId id =
              Nursery::holds(node) ? nodes.publish(node) : (*this)[node.row->depth].ids[node.slot];
          touch(plan.depth).arrivals.push_back({&node, id, node.row->poses[node.slot]});
          vacate(node);
        }
      });
}

void Rows::vacate(const Node& node) {
  if (!Nursery::holds(node)) {
    Level& level = touch(node.row->depth);
    level.holes.push_back(node.slot);
    level.row.ids[node.slot] = {};
    level.row.dirty[node.slot] = 0;
  }
}

void Rows::add_level() {
  PackedRow& row = levels_.emplace_back(std::make_unique<Level>())->row;
  row.graph = &graph_;
  row.depth = static_cast<std::uint32_t>(levels_.size() - 1);
}

Rows::Level& Rows::touch(std::uint32_t depth) {
  if (depth == levels_.size()) {
    add_level();
  }
  Level& level = *levels_[depth];
  if (level.holes.empty() && level.arrivals.empty()) {
    touched_depths_.push_back(depth);
    size_ = std::max<std::size_t>(size_, depth + 1);
  }
  return level;
}

void Rows::fill(Level& level, Observer observer) {
  PackedRow& row = level.row;
  const std::size_t holes = level.holes.size();
  std::uint32_t end = row.size;
  if (level.arrivals.size() > holes) {
    row.resize(static_cast<std::uint32_t>(end + level.arrivals.size() - holes));
  }
  for (std::size_t i = 0; i < level.arrivals.size(); ++i) {
    const auto& [node, id, pose] = level.arrivals[i];
    const std::uint32_t slot = i < holes ? level.holes[i] : end++;
    row.poses[slot] = pose;
    row.ids[slot] = id;
    node->row = &row;
    node->slot = slot;
    if (observer) {
      observer(*node);
    }
  }
}

void Rows::close_holes(Level& level, const Hierarchy& hierarchy) {
  if (level.holes.size() <= level.arrivals.size()) {
    return;
  }
  PackedRow& row = level.row;
  const std::span holes = std::span{level.holes}.subspan(level.arrivals.size());
  const auto size = static_cast<std::uint32_t>(row.size - holes.size());
  std::uint32_t last = row.size;
  for (const std::uint32_t hole : holes) {
    if (hole < size) {
      do {
        --last;
      } while (!row.ids[last]);
      row.move_slot(last, hole);
      Node& node = hierarchy.nodes()[row.ids[hole].index];
      node.slot = hole;
      hierarchy.for_each_child(
          node, [&](const Node& child) { static_cast<PackedRow*>(child.row)->parents[child.slot] = hole; });
    }
  }
  row.resize(size);
}

void Rows::link_to_parents() {
  for_each_fetched(
      plans_,
      [&](const Plan& plan) {
        prefetch(plan.node);
        prefetch(plan.parent);
      },
      [&](const Plan& plan) {
        const PackedRow& row = (*this)[plan.depth];
        prefetch(&row.parents[plan.node->slot]);
        prefetch(&row.dirty[plan.node->slot]);
      },
      [&](const Plan& plan) {
        PackedRow& row = (*this)[plan.depth];
        row.parents[plan.node->slot] = plan.parent ? plan.parent->slot : 0;
        row.mark_dirty(plan.node->slot);
        plan.node->unsettled = 0;
      });
}

void Rows::drop_empty_rows() {
  while (size_ != 0 && (*this)[size_ - 1].size == 0) {
    --size_;
  }
  // Some are kept, so that a deepest subtree can come and go with no allocation.
  constexpr std::size_t spare = 64;
  levels_.resize(std::min(levels_.size(), size_ + spare));
}

}  // namespace weft::detail
