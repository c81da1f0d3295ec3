#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <weft/jobs.hpp>
#include <weft/scene.hpp>

#include "behaviour.hpp"
#include "model.hpp"
#include "watch.hpp"

namespace sandbox {

/// One copy of a model, as a renderer sees it.
struct Drawable {
  const Model* model = nullptr;
  /// One for each of `model->nodes`.
  std::span<const weft::Transform> nodes;
  /// Carries the nodes over the ground. It only turns and moves.
  const weft::Transform* root = nullptr;
};

/// Copies of models that wander about a square of ground, in one scene graph. Its calls are made from a job.
class Crowd {
 public:
  explicit Crowd(weft::Scheduler& scheduler) : graph_{{.scheduler = &scheduler}} {}

  /// Places `copies` of each model on a new square of ground, beside the earlier ones, and counts them in
  /// `placed`. Called before or between frames. The models outlive the crowd, and do not move.
  void populate(std::span<const Model> models, std::size_t copies, Tally& placed);

  /// Runs every instance's behaviour as a job, then updates the world matrices.
  void run_frame();

  /// All that is to be seen, in an order that does not depend on the number of workers. Until the next
  /// populate() or run_frame(), any number of jobs may read the list and the world matrices of its nodes.
  std::span<const Drawable> drawables() const noexcept { return drawables_; }

  /// The ground is at y = 0, and the copies stay near the rectangle from the origin to this (x, z).
  glm::vec2 extent() const noexcept { return extent_; }

  /// A hash of the world matrices of all nodes that does not depend on their order.
  std::uint64_t state_hash() const;

  std::size_t node_count() const noexcept { return graph_.size(); }

 private:
  weft::SceneGraph graph_;
  std::deque<Instance> instances_;
  std::vector<Drawable> drawables_;
  glm::vec2 extent_{0, 0};
};

}  // namespace sandbox
