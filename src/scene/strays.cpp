#include "scene/strays.hpp"

#include "scene/hierarchy.hpp"

namespace weft::detail {

Strays::Strays(GraphPhase& graph) noexcept {
  row_.graph = &graph;
  row_.poses = &pose_;
  row_.worlds = &world_;
  row_.dirty = &dirty_;
  row_.blocks = &block_;
}

bool Strays::forget(const Node& node) noexcept {
  const auto found = ids_.lower_bound(NodeId{node.index, 0});
  if (found == ids_.end() || found->index != node.index) {
    return false;
  }
  ids_.erase(found);
  return true;
}

void Strays::shelter(const NodeTable& nodes) noexcept {
  for (const NodeId id : ids_) {
    Node& node = nodes[id.index];
    // A dropped node that has an edit keeps its slot until the next update.
    if (id.index >= nodes.used() || (Hierarchy::is_dropped(node) && node.has_edit == 0)) {
      Hierarchy::mark_dropped(node);
      node.row = &row_;
      node.slot = 0;
    }
  }
}

}  // namespace weft::detail
