#pragma once

#include <cstddef>
#include <memory>

#include <weft/base/work_scheduler.hpp>
#include <weft/scene/transform.hpp>

namespace weft {

namespace detail {
struct GraphCore;
}  // namespace detail

/// A forest of transforms, and the pass that turns their local poses into world matrices.
///
/// Its life alternates between two phases. Between updates, any number of jobs and threads may create,
/// drop, edit and reparent nodes at once. During update(), nothing else may use the graph or its nodes.
///
/// There is one structure lock and there are no node locks, so edits cannot deadlock. A job that finds
/// the lock taken lets other jobs run, so it may not hold a SpinLock or be in a RecordingScope.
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

  /// Brings every world matrix up to date, passing over what did not change. A node's matrix depends on
  /// its own and its ancestors' poses alone: it has the same bits on any number of workers and any CPU.
  void update();

  /// How many nodes have been created and not dropped.
  std::size_t size() const noexcept;

 private:
  std::unique_ptr<detail::GraphCore> core_;
};

}  // namespace weft
