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

Result<void> detail::GraphCore::reparent(Node& child, Node* parent) {
  const Guard guard{*this};
  check_not_stray(child);
  if (placer && placer->places(child)) [[unlikely]] {
    return Error{
        "the node of an entity is moved through the entity: use World::set_parent, World::clear_parent or "
        "Level::attach"};
  }
  if (parent && hierarchy.subtree_contains(child, *parent)) {
    return Error{"a node cannot become the child of itself or of one of its descendants: that is a cycle"};
  }
  hierarchy.set_parent(child, parent);
  return {};
}

Result<void> Transform::set_parent(const Transform& parent) {
  detail::GraphCore& core = detail::GraphCore::of(node());
  core.check_owns(parent.node());
  return core.reparent(*node_, parent.node_);
}

void Transform::clear_parent() {
  if (const Result<void> moved = detail::GraphCore::of(node()).reparent(*node_, nullptr); !moved) {
    detail::fail(moved.error().message.c_str());
  }
}

void Transform::drop() noexcept {
  detail::GraphCore& core = detail::GraphCore::of(node());
  const detail::GraphCore::Guard guard{core};
  core.release(*node_);
}

}  // namespace weft
