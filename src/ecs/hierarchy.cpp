#include "ecs/hierarchy.hpp"

#include <algorithm>

namespace weft::detail {

std::uint32_t EntityHierarchy::next_below(std::uint32_t root, std::uint32_t node) const noexcept {
  if (const std::uint32_t child = first_child(node); child != no_node) {
    return child;
  }
  for (; node != root; node = parent(node)) {
    if (next_sibling(node) != no_node) {
      return next_sibling(node);
    }
  }
  return no_node;
}

bool EntityHierarchy::is_within(std::uint32_t root, std::uint32_t node) const noexcept {
  if (first_child(root) != no_node) {
    while (node != root && node != no_node) {
      node = parent(node);
    }
  }
  return node == root;
}

std::vector<IndexPair> EntityHierarchy::pairs() const {
  std::vector<IndexPair> found;
  for (std::uint32_t node = 0; node < extent(); ++node) {
    for (std::uint32_t child = first_child(node); child != no_node; child = next_sibling(child)) {
      found.push_back({child, node});
    }
  }
  return found;
}

void EntityHierarchy::attach(std::uint32_t child, std::uint32_t parent) {
  nodes_.resize(std::max(nodes_.size(), std::size_t{std::max(child, parent)} + 1));
  detach(child);
  nodes_[child].parent = parent;
  nodes_[parent].children.push_back(child, siblings());
  ++version_;
}

void EntityHierarchy::detach(std::uint32_t child) noexcept {
  if (parent(child) != no_node) {
    nodes_[parent(child)].children.erase(child, siblings());
    nodes_[child].parent = no_node;
    ++version_;
  }
}

}  // namespace weft::detail
