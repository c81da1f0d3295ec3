#include "scene/hierarchy.hpp"

#include <weft/base/check.hpp>

namespace weft::detail {

Node& Hierarchy::create() {
  const NodeId id = allocate();
  Node& node = (*this)[id];
  node = Node{};
  node.id = id & no_node;
  unsettle(node);
  ++size_;
  return node;
}

void Hierarchy::drop(Node& node) {
  for_each_child(node, [&](Node& child) { set_parent(child, nullptr); });
  unsettle(node);
  unlink(node);
  node.dropped = 1;
  --size_;
}

void Hierarchy::set_parent(Node& node, Node* parent) {
  if (node.parent == (parent ? parent->id : no_node)) {
    return;
  }
  unsettle(node);
  unlink(node);
  if (parent) {
    node.parent = parent->id;
    node.next_sibling = parent->first_child;
    if (parent->first_child != no_node) {
      (*this)[parent->first_child].previous_sibling = node.id;
    }
    parent->first_child = node.id;
  }
}

bool Hierarchy::subtree_contains(const Node& root, const Node& node) const noexcept {
  // A descendant is fewer steps below `root` than the subtree has nodes. So the climb counts off one node
  // of the subtree for each step, and may stop when they run out.
  NodeId climber = node.id;
  for (NodeId counted = root.id; counted != no_node; counted = next_in_subtree(root, counted)) {
    if (climber == root.id || climber == no_node) {
      return climber == root.id;
    }
    climber = (*this)[climber].parent;
  }
  return false;
}

std::span<const NodeId> Hierarchy::gather_unsettled() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read
  for (std::size_t i = 0; i < unsettled_.size(); ++i) {
    for_each_child((*this)[unsettled_[i]], [&](Node& child) { unsettle(child); });
  }
  return unsettled_;
}

void Hierarchy::mark_settled() {
  for (const NodeId id : unsettled_) {
    Node& node = (*this)[id];
    node.unsettled = 0;
    if (node.dropped != 0) {
      node.next_sibling = first_free_;
      first_free_ = id;
    }
  }
  clear_scratch(unsettled_);
}

NodeId Hierarchy::allocate() {
  if (const NodeId id = first_free_; id != no_node) {
    first_free_ = (*this)[id].next_sibling;
    return id;
  }
  check(first_unused_ != no_node, "a scene graph holds fewer than 2^30 nodes");
  if (first_unused_ == pages_.size() * page_size) {
    pages_.push_back(std::make_unique<Page>());
  }
  return first_unused_++;
}

void Hierarchy::unlink(Node& node) const noexcept {
  if (node.previous_sibling != no_node) {
    (*this)[node.previous_sibling].next_sibling = node.next_sibling;
  } else if (node.parent != no_node) {
    (*this)[node.parent].first_child = node.next_sibling;
  }
  if (node.next_sibling != no_node) {
    (*this)[node.next_sibling].previous_sibling = node.previous_sibling;
  }
  node.parent = node.next_sibling = node.previous_sibling = no_node;
}

void Hierarchy::unsettle(Node& node) {
  if (node.unsettled == 0) {
    unsettled_.push_back(node.id);
    node.unsettled = 1;
  }
}

NodeId Hierarchy::next_in_subtree(const Node& root, NodeId id) const noexcept {
  const Node* node = &(*this)[id];
  if (node->first_child != no_node) {
    return node->first_child;
  }
  for (; node != &root; node = &(*this)[node->parent]) {
    if (node->next_sibling != no_node) {
      return node->next_sibling;
    }
  }
  return no_node;
}

}  // namespace weft::detail
