#include <weft/scene/transform.hpp>

#include "scene/graph_core.hpp"

namespace weft {

NodeId Transform::id() const noexcept {
  return detail::GraphCore::of(node()).hierarchy.nodes().id_of(*node_);
}

void Transform::rotate(glm::quat turn) noexcept {
  glm::quat& rotation = edit().rotation;
  rotation = glm::normalize(rotation * turn);
}

Result<void> Transform::set_parent(const Transform& parent) {
  detail::Node& child = node();
  detail::Node& new_parent = parent.node();
  detail::GraphCore& core = detail::GraphCore::of(child);
  core.check_owns(new_parent);

  const detail::GraphCore::Guard guard{core};
  if (core.hierarchy.subtree_contains(child, new_parent)) {
    return Error{"a node cannot become the child of itself or of one of its descendants: that is a cycle"};
  }
  core.hierarchy.set_parent(child, &new_parent);
  return {};
}

void Transform::clear_parent() {
  detail::GraphCore& core = detail::GraphCore::of(node());
  const detail::GraphCore::Guard guard{core};
  core.hierarchy.set_parent(*node_, nullptr);
}

void Transform::drop() noexcept {
  detail::GraphCore& core = detail::GraphCore::of(node());
  const detail::GraphCore::Guard guard{core};
  core.hierarchy.drop(*node_);
}

}  // namespace weft
