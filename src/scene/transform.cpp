#include <weft/scene/transform.hpp>

#include "scene/graph_core.hpp"

namespace weft {

Result<void> Transform::set_parent(const Transform& parent) {
  detail::Node& child = node();
  detail::Node& new_parent = parent.node();
  detail::GraphCore& core = detail::GraphCore::of(child);
  core.check_owns(new_parent);

  const auto lock = core.lock_structure();
  if (core.hierarchy.subtree_contains(child, new_parent)) {
    return Error{"a node cannot become the child of itself or of one of its descendants: that is a cycle"};
  }
  core.hierarchy.set_parent(child, &new_parent);
  return {};
}

void Transform::clear_parent() {
  detail::GraphCore& core = detail::GraphCore::of(node());
  const auto lock = core.lock_structure();
  core.hierarchy.set_parent(*node_, nullptr);
}

void Transform::drop() noexcept {
  detail::GraphCore& core = detail::GraphCore::of(node());
  const auto lock = core.lock_structure();
  core.hierarchy.drop(*node_);
}

}  // namespace weft
