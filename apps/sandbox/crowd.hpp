#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/jobs.hpp>
#include <weft/scene.hpp>

#include "behaviour.hpp"
#include "model.hpp"
#include "watch.hpp"

namespace sandbox {

/// Copies of models that wander about a square of ground, in one scene graph. Its calls are made from a job.
class Crowd {
 public:
  explicit Crowd(weft::Scheduler& scheduler) : graph_{{.scheduler = &scheduler}} {}

  /// Places `copies` of each model, once, and counts them in `placed`. The models outlive the crowd.
  void populate(std::span<const Model> models, std::size_t copies, Tally& placed);

  /// Runs every instance's behaviour as a job, then updates the world matrices.
  void run_frame();

  /// A hash of the world matrices of all nodes that does not depend on their order.
  std::uint64_t state_hash() const;

  std::size_t node_count() const noexcept { return graph_.size(); }

 private:
  weft::SceneGraph graph_;
  std::vector<Instance> instances_;
};

}  // namespace sandbox
