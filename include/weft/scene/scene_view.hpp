#pragma once

#include <cstdint>
#include <span>

#include <glm/mat4x4.hpp>

#include <weft/base/function_ref.hpp>
#include <weft/scene/node_id.hpp>

namespace weft {

namespace detail {
struct GraphCore;
}  // namespace detail

/// When one reader last looked at the changes of one graph. A new cursor has seen nothing.
class ChangeCursor {
 private:
  friend class SceneView;

  const detail::GraphCore* graph_ = nullptr;
  std::uint64_t updates_ = 0;
};

/// A graph as of its last update(), for a renderer or an editor: the whole tree and every world matrix, and
/// no way to change either. Nothing that jobs do between updates shows here, so any number may read it while
/// others edit, with no lock. Using it during update() is a broken contract, and its spans last until then.
class SceneView {
 public:
  /// False for null, for a node that is newer than the last update, and for one that was dropped before it.
  /// Passing any of those to the calls below is a broken contract.
  bool contains(NodeId node) const noexcept;

  /// Null for a root.
  NodeId parent(NodeId node) const noexcept;
  glm::mat4 world_matrix(NodeId node) const noexcept;

  /// Roots and children come in no particular order.
  std::span<const NodeId> roots() const noexcept;
  void for_each_child(NodeId node, FunctionRef<void(NodeId child)> visit) const;

  /// Visits each node that is new, or whose world matrix was recomputed, since `cursor` was last passed here.
  /// Nodes that lie side by side come as one pair of spans, which point into the graph.
  /// Once in 65,536 updates a node may come again though it has not changed.
  void for_each_change(
      ChangeCursor& cursor,
      FunctionRef<void(std::span<const NodeId> nodes, std::span<const glm::mat4> worlds)> visit) const;

 private:
  friend class SceneGraph;

  explicit SceneView(const detail::GraphCore& core) noexcept : core_{&core} {}

  const detail::GraphCore* core_;
};

}  // namespace weft
