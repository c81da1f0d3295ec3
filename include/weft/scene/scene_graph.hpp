#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <weft/base/work_scheduler.hpp>
#include <weft/scene/prefab.hpp>
#include <weft/scene/scene_view.hpp>
#include <weft/scene/transform.hpp>

namespace weft {

/// A forest of transforms, and the pass that turns their local poses into world matrices.
///
/// Its life alternates between two phases. Between updates, any number of jobs and threads may create,
/// drop, edit and reparent nodes at once. During update(), nothing else may use the graph or its nodes.
///
/// There is one structure lock and there are no node locks, so edits cannot deadlock. A job that finds
/// the lock taken lets other jobs run, so it may not hold a SpinLock.
class SceneGraph {
 public:
  struct Options {
    /// Runs update() in parallel, and outlives the graph. Null means on the calling thread.
    WorkScheduler* scheduler = nullptr;
  };

  SceneGraph();
  explicit SceneGraph(Options options);
  SceneGraph(const SceneGraph&) = delete;
  SceneGraph& operator=(const SceneGraph&) = delete;
  /// Every Transform of the graph must have been dropped.
  ~SceneGraph();

  /// A new root, with the identity pose.
  [[nodiscard]] Transform create();
  /// A new child of `parent`, which must be a node of this graph.
  [[nodiscard]] Transform create(const Transform& parent);

  /// A copy of `prefab` in its rest pose, whose roots are roots of the graph, or children of `parent`.
  [[nodiscard]] PrefabInstance instantiate(const Prefab& prefab);
  [[nodiscard]] PrefabInstance instantiate(const Prefab& prefab, const Transform& parent);
  /// `count` copies, or one under each of `parents`. The lock is taken once.
  [[nodiscard]] std::vector<PrefabInstance> instantiate(const Prefab& prefab, std::size_t count);
  [[nodiscard]] std::vector<PrefabInstance> instantiate(const Prefab& prefab,
                                                        std::span<const Transform> parents);

  /// Brings every world matrix up to date, passing over what did not change. A node's matrix depends on
  /// its own and its ancestors' poses alone: it has the same bits on any number of workers and any CPU.
  void update();

  /// How many nodes have been created and not dropped.
  std::size_t size() const noexcept;

  /// Read-only access to every node. It lasts as long as the graph.
  SceneView view() const noexcept { return SceneView{*core_}; }

 private:
  friend class EditScope;
  friend struct detail::SceneAccess;

  void create_nodes(PrefabInstance& instance, const Transform* parent);

  std::unique_ptr<detail::GraphCore> core_;
};

/// Holds a graph's structure lock, so that the calling job's creates, drops and reparents need not take it
/// one by one, and no other job's come between them. Scopes of one graph may nest.
///
/// It counts as a SpinLock, which is what rules out a deadlock: waiting inside one is a broken contract, and
/// so is updating the graph or changing the structure of another.
class EditScope {
 public:
  explicit EditScope(SceneGraph& graph) noexcept;
  EditScope(const EditScope&) = delete;
  EditScope& operator=(const EditScope&) = delete;
  ~EditScope();

 private:
  detail::GraphCore* held_;  // null in an inner scope
};

}  // namespace weft
