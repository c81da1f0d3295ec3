#pragma once

#include <utility>

#include <glm/mat4x4.hpp>

#include <weft/base/check.hpp>
#include <weft/base/result.hpp>
#include <weft/scene/node_storage.hpp>
#include <weft/scene/pose.hpp>

namespace weft {

/// Owns one node of a SceneGraph. Dropping it removes the node, whose children become roots.
///
/// Nothing leads from a handle to another node's values, so local reads and writes take no lock. One job
/// at a time may write through a handle, and meanwhile any other may name it as a parent or read its world
/// matrix. Reparenting and dropping take the graph's structure lock, and so may suspend the calling job.
///
/// Using an empty handle, or any handle during its graph's update(), is a broken contract.
class Transform {
 public:
  /// An empty handle, like one that was moved from.
  Transform() noexcept = default;
  Transform(Transform&& other) noexcept : node_{std::exchange(other.node_, nullptr)} {}
  Transform& operator=(Transform&& other) noexcept {
    Transform replaced{std::move(other)};
    std::swap(node_, replaced.node_);
    return *this;
  }
  ~Transform() {
    if (node_ != nullptr) {
      drop();
    }
  }

  explicit operator bool() const noexcept { return node_ != nullptr; }

  /// The local values, relative to the parent, as last set.
  Pose pose() const noexcept { return local(); }
  glm::vec3 position() const noexcept { return local().position; }
  glm::quat rotation() const noexcept { return local().rotation; }
  glm::vec3 scale() const noexcept { return local().scale; }

  void set_pose(const Pose& pose) noexcept { edit() = pose; }
  void set_position(glm::vec3 position) noexcept { edit().position = position; }
  /// `rotation` must have unit length.
  void set_rotation(glm::quat rotation) noexcept { edit().rotation = rotation; }
  void set_scale(glm::vec3 scale) noexcept { edit().scale = scale; }

  /// Moves the node and its descendants under `parent`, a node of the same graph, and keeps the local
  /// values. Fails, changing nothing, when `parent` is this node or one of its descendants.
  Result<void> set_parent(const Transform& parent);
  /// Makes the node a root, and keeps the local values.
  void clear_parent();

  /// From the node's space to the world's, as of the last update(); identity before the node's first.
  glm::mat4 world_matrix() const noexcept {
    const detail::Node& owned = node();
    return owned.row->worlds[owned.slot].value;
  }

 private:
  friend class CompiledClip;
  friend class SceneGraph;

  explicit Transform(detail::Node& node) noexcept : node_{&node} {}

  detail::Node& node() const noexcept {
    detail::check(node_ != nullptr, "an empty Transform has no node to use");
    node_->row->graph->check_between_updates();
    return *node_;
  }

  const Pose& local() const noexcept {
    const detail::Node& owned = node();
    return owned.row->poses[owned.slot];
  }

  Pose& edit() noexcept {
    const detail::Node& owned = node();
    Pose& pose = owned.row->poses[owned.slot];
    owned.row->mark_dirty(owned.slot);
    return pose;
  }

  void drop() noexcept;

  detail::Node* node_ = nullptr;
};

}  // namespace weft
