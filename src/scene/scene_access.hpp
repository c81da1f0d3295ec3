#pragma once

#include <cstddef>
#include <span>
#include <tuple>

#include <weft/scene/animator.hpp>
#include <weft/scene/scene_graph.hpp>

#include "scene/graph_core.hpp"
#include "scene/prefab_data.hpp"
#include "scene/timeline.hpp"

namespace weft::detail {

/// How the level layer gets inside the scene's types, to take them apart and put them together again.
struct SceneAccess {
  static GraphCore& core(const SceneGraph& graph) noexcept { return *graph.core_; }

  /// Null for an empty handle.
  static Node* node(const Transform& handle) noexcept { return handle.node_; }
  /// The handle of a node that has none, or an empty one for null.
  static Transform handle(Node* node) noexcept { return node ? Transform{*node} : Transform{}; }

  static const PrefabData& data(const Prefab& prefab) noexcept { return *prefab.data_; }
  static std::span<const Target> targets(const CompiledClip& clip) noexcept { return clip.targets_; }

  /// An instance that can only be destroyed or given to refill().
  static PrefabInstance hollow_instance() { return {Prefab{nullptr}, 0}; }

  /// Makes `instance` one of `prefab` with `count` handles, and returns those.
  static std::span<Transform> refill(PrefabInstance& instance, const Prefab& prefab, std::size_t count) {
    instance.prefab_ = prefab;
    instance.nodes_.resize(count);
    return instance.nodes_;
  }

  /// All of an Animator but its key cursors, which change no result.
  static auto state(auto& animator) noexcept {
    return std::tie(animator.current_.playback, animator.previous_.playback, animator.weight_,
                    animator.fade_seconds_, animator.leftovers_);
  }
};

}  // namespace weft::detail
