#include <weft/scene/scene_graph.hpp>

#include "scene/graph_core.hpp"
#include "scene/propagate.hpp"

namespace weft {

SceneGraph::SceneGraph() : SceneGraph{Options{}} {}

SceneGraph::SceneGraph(Options options) : core_{std::make_unique<detail::GraphCore>()} {
  core_->scheduler = options.scheduler;
}

SceneGraph::~SceneGraph() { detail::check(size() == 0, "a scene graph must outlive its Transforms"); }

Transform SceneGraph::create() { return Transform{core_->create(nullptr)}; }

Transform SceneGraph::create(const Transform& parent) {
  core_->check_owns(parent.node());
  return Transform{core_->create(&parent.node())};
}

void SceneGraph::update() {
  detail::GraphCore& core = *core_;
  {
    // Not held throughout: an edit made in the meantime should abort, where it would otherwise wait.
    const auto lock = core.lock_structure();
    core.updating.store(true, detail::relaxed);  // published by the lock
  }
  core.rows.settle(core.hierarchy);
  detail::propagate(core.rows, core.hierarchy, core.scheduler, core.compose);
  core.updating.store(false, detail::relaxed);  // see GraphPhase::check_between_updates()
}

std::size_t SceneGraph::size() const noexcept {
  const auto lock = core_->lock_structure();
  return core_->hierarchy.size();
}

}  // namespace weft
