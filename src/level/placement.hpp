#pragma once

#include <cstdint>
#include <vector>

#include <weft/ecs/world.hpp>
#include <weft/scene/scene_graph.hpp>

#include "ecs/hierarchy.hpp"
#include "ecs/hierarchy_observer.hpp"
#include "level/ledger.hpp"
#include "scene/scene_access.hpp"

namespace weft::detail {

/// Visits the handles of `instance` that are not empty, and that have no parent in its prefab.
template <class Visit>
void for_each_root(const PrefabInstance& instance, Visit visit) {
  for (const PrefabData::Link& link : SceneAccess::data(instance.prefab()).parents_first) {
    if (link.parent || instance.nodes().empty()) {
      return;
    }
    if (const Transform& root = instance.nodes()[link.node]) {
      visit(root);
    }
  }
}

/// Keeps the nodes of a level's entities where the world's hierarchy says they are.
///
/// An entity's *place* is the node that it hangs from: the one that it is attached to, or else its parent's
/// Transform, or else its parent's place. An entity that is attached to another's node is that one's child,
/// so a cycle in the graph that is none in the world passes through a node that the level does not place.
///
/// The ledger changes only in a structural change of the world and under the graph's lock, so that either is
/// enough to read it.
class Placement final : public HierarchyObserver, public Placer {
 public:
  enum class Refusal : std::uint8_t { none, dead_node, cycle };

  /// Listens to both from now on, and has to outlive the world.
  Placement(World& world, GraphCore& graph);
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;
  ~Placement() override;

  Result<void> on_set_parent(Entity child, Entity parent) override;
  void on_clear_parent(Entity child) override;
  bool places(const Node& node) const noexcept override;

  /// `entity` is alive.
  Refusal attach(Entity entity, NodeId target);

  // For a load, a restore or a merge, which put the nodes in place themselves. These need the graph's lock.

  Ledger& ledger() noexcept { return ledger_; }
  const Ledger& ledger() const noexcept { return ledger_; }
  void enter_instance(Entity entity, const PrefabInstance& instance);

 private:
  void on_new_transform(Entity entity);
  void on_new_instance(Entity entity, const PrefabInstance& instance);
  void on_lost_transform(Entity entity);
  void on_lost_instance(Entity entity);

  // The rest need the graph's lock.

  NodeId id_of(const Node* node) const noexcept;
  Node* node_of(const Transform& handle) const noexcept;
  Node* transform_of(Entity entity) const noexcept;
  Node* place_of(Entity entity) const noexcept;
  Node* place_below(Entity entity) const noexcept;
  EntityHierarchy& family() const noexcept;

  void list_roots(Entity entity);
  void list_below(Entity entity);
  void list_hanging(Entity entity);
  bool has_nothing_to_move(Entity entity) const noexcept;
  bool try_to_move(Entity entity, Node* place);
  void hang_listed(Node* place);
  void settle(Entity entity);

  bool can_adopt(Entity owner, Entity entity) const noexcept;
  void record_attachment(Entity entity, NodeId target);
  void welcome(const Node& node);
  void follow(Entity entity, const Node* parent);

  World& world_;
  GraphCore& graph_;
  Ledger ledger_;

  std::vector<Node*> listed_;
  std::vector<Entity> unvisited_;
  std::vector<Entity> attached_;
};

}  // namespace weft::detail
