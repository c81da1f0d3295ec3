#include "scene/hierarchy.hpp"

#include <utility>

namespace weft::detail {

Node& Hierarchy::create(Node* parent) {
  edits_.make_room(2);
  Node& node = nodes_.allocate();
  move(node, parent ? parent->index : null_node);
  ++size_;
  return node;
}

void Hierarchy::drop(Node& node) {
  edits_.make_room(1);
  move(node, dropped);
  --size_;
}

void Hierarchy::set_parent(Node& node, Node* parent) {
  if (parent_of(node) != parent) {
    edits_.make_room(2);
    move(node, parent ? parent->index : null_node);
  }
}

Hierarchy::EditIndex Hierarchy::edit_of(Node& node) noexcept {
  if (node.has_edit == 0) {
    edits_.push_back({.node = node.index, .back = node.back, .moved = 0});
    node.back = (edits_.size() - 1) & null_node;
    node.has_edit = 1;
  }
  return node.back;
}

void Hierarchy::move(Node& node, NodeIndex parent) noexcept {
  const EditIndex index = edit_of(node);
  Edit& edit = edits_[index];  // there is room for the parent's too, so this stays valid
  if (const Node* adopter = edit.moved != 0 ? parent_of(node) : nullptr) {
    const EditIndex previous = std::exchange(edit.previous_adopted, no_edit);
    (previous != no_edit ? edits_[previous].next_adopted : edits_[adopter->back].first_adopted) =
        edit.next_adopted;
    if (edit.next_adopted != no_edit) {
      edits_[edit.next_adopted].previous_adopted = previous;
    }
  }
  if (parent < null_node) {
    edit.next_adopted = std::exchange(edits_[edit_of(nodes_[parent])].first_adopted, index);
    if (edit.next_adopted != no_edit) {
      edits_[edit.next_adopted].previous_adopted = index;
    }
  }
  edit.moved = 1;
  node.parent.store(parent, relaxed);  // see decided_parent()
}

bool Hierarchy::subtree_contains(const Node& root, const Node& node) {
  // A descendant is fewer steps below `root` than the subtree has nodes. So the climb counts off one node
  // of the subtree for each step, and may stop when they run out: at once, if `root` is childless.
  start_counting(root);
  const Node* climber = &node;
  while (climber != &root && climber != nullptr && !uncounted_.empty()) {
    climber = parent_of(*climber);
    count_one();
  }
  uncounted_.clear();
  return climber == &root;
}

void Hierarchy::start_counting(const Node& parent) {
  const Cursor first{parent.first_child, parent.has_edit != 0 ? edits_[parent.back].first_adopted : no_edit};
  if (first.child != null_node || first.adopted != no_edit) {
    uncounted_.push_back(first);
  }
}

void Hierarchy::count_one() {
  Cursor& cursor = uncounted_.back();
  const Node* child = nullptr;
  if (cursor.adopted != no_edit) {
    child = &nodes_[edits_[cursor.adopted].node];
    cursor.adopted = edits_[cursor.adopted].next_adopted;
  } else {
    // One that has left still counts, which can only lengthen the climb, but what is below it does not.
    const Node& listed = nodes_[cursor.child];
    child = listed.has_edit != 0 && edits_[listed.back].moved != 0 ? nullptr : &listed;
    cursor.child = listed.next_sibling;
  }
  if (cursor.child == null_node && cursor.adopted == no_edit) {
    uncounted_.pop_back();
  }
  if (child) {
    start_counting(*child);
  }
}

std::span<Node* const> Hierarchy::relink() {
  for_each_fetched(
      edits_, [&](const Edit& edit) { nodes_.prefetch(edit.node); },
      [&](const Edit& edit) {
        Node& node = nodes_[edit.node];
        node.back = edit.back;
        node.has_edit = 0;
        if (edit.moved != 0) {
          unsettle(node);
        }
      });

  for_each_fetched(
      unsettled_, [&](const Node* node) { prefetch(node); },
      [&](const Node* node) {
        nodes_.prefetch(node->back);
        nodes_.prefetch(node->next_sibling);
      },
      [&](Node* node) { unlink(*node); });

  for_each_fetched(
      unsettled_, [&](const Node* node) { nodes_.prefetch(decided_parent(*node)); },
      [&](const Node* node) {
        if (const Node* parent = parent_of(*node)) {
          nodes_.prefetch(parent->first_child);
        }
      },
      [&](Node* node) {
        if (Node* parent = parent_of(*node)) {
          link(*node, *parent);
        }
      });

  for_each_fetched(
      unsettled_, [&](const Node* node) { prefetch(node); },
      [&](const Node* node) { nodes_.prefetch(node->first_child); },
      [&](Node* node) {
        const bool orphans = is_dropped(*node);
        if (orphans) {
          dropped_.push_back(node);
        }
        for_each_child(*node, [&](Node& child) {
          if (orphans) {
            unlink(child);
            child.parent.store(null_node, relaxed);  // update() is ordered against every reader by the caller
          }
          unsettle(child);
        });
      });
  return unsettled_;
}

void Hierarchy::finish_update() noexcept {
  for (Node* node : dropped_) {
    nodes_.free(*node);
  }
  edits_.reset();
  uncounted_.reset();
  unsettled_.reset();
  dropped_.reset();
}

void Hierarchy::unsettle(Node& node) {
  if (node.unsettled == 0) {
    unsettled_.push_back(&node);
    node.unsettled = 1;
  }
}

void Hierarchy::unlink(Node& node) const noexcept {
  if (node.back == null_node) {
    return;
  }
  Node& back = nodes_[node.back];
  (back.first_child == node.index ? back.first_child : back.next_sibling) = node.next_sibling;
  if (node.next_sibling != null_node) {
    nodes_[node.next_sibling].back = node.back;
  }
  node.back = null_node;
  node.next_sibling = null_node;
}

void Hierarchy::link(Node& node, Node& parent) const noexcept {
  node.back = parent.index & null_node;
  node.next_sibling = std::exchange(parent.first_child, node.index);
  if (node.next_sibling != null_node) {
    nodes_[node.next_sibling].back = node.index & null_node;
  }
}

}  // namespace weft::detail
