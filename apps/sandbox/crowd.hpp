#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/ecs.hpp>
#include <weft/jobs.hpp>
#include <weft/scene.hpp>

#include "model.hpp"
#include "watch.hpp"

namespace sandbox {

/// One copy of a model, as a renderer sees it.
struct Drawable {
  const Model* model = nullptr;
  /// One for each of `model->nodes`.
  std::span<const weft::Transform> nodes;
  /// Carries an instance's nodes over the ground, and only turns and moves. For a berry it is the one node.
  const weft::Transform* root = nullptr;
};

/// Copies of models that wander about a square of ground: the entities of one world, whose nodes are in one
/// scene graph. Its calls are made from a job.
class Crowd {
 public:
  explicit Crowd(weft::Scheduler& scheduler);

  /// Places `copies` of each model on a new square of ground, beside the earlier ones, and counts them in
  /// `placed`. Called before or between frames. The models outlive the crowd, and do not move.
  void populate(std::span<const Model> models, std::size_t copies, Tally& placed);

  /// Runs the systems, then `more`, which may use the world, and then updates the world matrices.
  void run_frame(weft::FunctionRef<void()> more = [] {});

  /// The instances in the order of placing, and then the berries, in an order that does not depend on the
  /// number of workers. Until the next populate() or run_frame(), any number of jobs may read the list and
  /// the world matrices of its nodes.
  std::span<const Drawable> drawables() const noexcept { return drawables_; }

  /// A hash of the world matrices of all nodes that does not depend on their order.
  std::uint64_t state_hash() const;

  weft::World& world() noexcept { return world_; }
  std::size_t node_count() const noexcept { return graph_.size(); }
  weft::SceneView view() const noexcept { return graph_.view(); }

 private:
  /// Brings the world matrices and the drawables up to date.
  void publish();

  weft::SceneGraph graph_;  // first, since it must outlive the handles in the world
  weft::World world_;
  weft::Schedule schedule_{world_};
  std::vector<Drawable> drawables_;
  std::size_t instances_ = 0;
  /// Where the next square begins.
  float free_x_ = 0;
};

}  // namespace sandbox
