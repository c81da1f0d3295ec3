#include "level/placement.hpp"

#include <algorithm>

#include "ecs/world_parts.hpp"

namespace weft::detail {

Placement::Placement(World& world, GraphCore& graph) : world_{world}, graph_{graph} {
  graph.placer = this;
  Inside::parts(world).hierarchy_observer = this;

  // Connected before the game's handlers for these types, so that those find the nodes in place.
  world.on_add<Transform>([this](Entity entity) { on_new_transform(entity); });
  world.on_replace<Transform>([this](Entity entity) { on_new_transform(entity); });
  world.on_remove<Transform>([this](Entity entity) { on_lost_transform(entity); });
  world.on_add<PrefabInstance>(
      [this](Entity entity, PrefabInstance& added) { on_new_instance(entity, added); });
  world.on_replace<PrefabInstance>([this](Entity entity, PrefabInstance& added) {
    on_lost_instance(entity);
    on_new_instance(entity, added);
  });
  world.on_remove<PrefabInstance>([this](Entity entity) { on_lost_instance(entity); });
}

Placement::~Placement() { graph_.placer = nullptr; }

Result<void> Placement::on_set_parent(Entity child, Entity parent) {
  const GraphCore::Guard guard{graph_};
  if (!has_nothing_to_move(child) && !try_to_move(child, place_below(parent))) {
    return Error{"that would form a cycle in the scene graph"};
  }
  ledger_.attach(child, {});
  return {};
}

void Placement::on_clear_parent(Entity child) {
  const GraphCore::Guard guard{graph_};
  try_to_move(child, nullptr);
  ledger_.attach(child, {});
}

bool Placement::places(const Node& node) const noexcept {
  const NodeRole role = ledger_.ownership(id_of(&node)).role;
  return role == NodeRole::transform || role == NodeRole::instance_root;
}

Placement::Refusal Placement::attach(Entity entity, NodeId target) {
  const GraphCore::Guard guard{graph_};
  Node* const place = graph_.hierarchy.find(target);
  if (!place) {
    return Refusal::dead_node;
  }
  if (!can_adopt(ledger_.ownership(target).owner, entity) || !try_to_move(entity, place)) {
    return Refusal::cycle;
  }
  record_attachment(entity, target);
  return Refusal::none;
}

void Placement::enter_instance(Entity entity, const PrefabInstance& instance) {
  const std::span<const Transform> handles = instance.nodes();
  for (const Transform& handle : handles) {
    if (const Node* node = node_of(handle)) {
      ledger_.add_to_instance(entity, id_of(node), NodeRole::bone);
    }
  }
  for_each_root(instance, [&](const Transform& root) {
    ledger_.add_to_instance(entity, id_of(node_of(root)), NodeRole::instance_root);
  });
}

void Placement::on_new_transform(Entity entity) {
  const GraphCore::Guard guard{graph_};
  const auto* handle = world_.get<const Transform>(entity);
  const Node* node = handle ? node_of(*handle) : nullptr;
  if (id_of(node) == ledger_.transform(entity)) {
    return;
  }
  const Entity last_owner = ledger_.ownership(id_of(node)).owner;
  ledger_.set_transform(entity, id_of(node));
  if (node) {
    const Node* parent = graph_.hierarchy.living_parent(*node);
    if (last_owner) {
      settle(last_owner);
    }
    welcome(*node);
    follow(entity, parent);
  }
  settle(entity);
}

void Placement::on_new_instance(Entity entity, const PrefabInstance& instance) {
  on_new_transform(entity);  // one call may have brought both, and the instance hangs from the Transform

  const GraphCore::Guard guard{graph_};
  std::vector<Entity> deprived;  // of a Transform that was moved into the instance
  for (const Transform& handle : instance.nodes()) {
    if (const Ownership last = ledger_.ownership(id_of(node_of(handle))); last.role == NodeRole::transform) {
      deprived.push_back(last.owner);
    }
  }
  enter_instance(entity, instance);
  const Node* parent = nullptr;
  for_each_root(instance, [&](const Transform& root) {
    parent = parent ? parent : graph_.hierarchy.living_parent(*node_of(root));
  });
  for (const Entity last_owner : deprived) {
    settle(last_owner);
  }
  for (const Transform& handle : instance.nodes()) {
    if (const Node* node = node_of(handle)) {
      welcome(*node);
    }
  }
  if (!transform_of(entity)) {
    follow(entity, parent);
  }
  settle(entity);
}

void Placement::on_lost_transform(Entity entity) {
  const GraphCore::Guard guard{graph_};
  ledger_.set_transform(entity, {});
  settle(entity);
}

void Placement::on_lost_instance(Entity entity) {
  const GraphCore::Guard guard{graph_};
  ledger_.disown_instance(entity);
  for (const Entity child : world_.children(entity)) {
    if (ledger_.attachment(child)) {
      ledger_.attach(child, {});
      settle(child);
    }
  }
}

NodeId Placement::id_of(const Node* node) const noexcept {
  return node ? graph_.hierarchy.nodes().id_of(*node) : NodeId{};
}

Node* Placement::node_of(const Transform& handle) const noexcept {
  Node* node = SceneAccess::node(handle);
  if (node) {
    check(node->row->graph == &graph_, "the nodes of a Level's entities must belong to the Level's graph");
    GraphCore::check_not_stray(*node);
  }
  return node;
}

Node* Placement::transform_of(Entity entity) const noexcept {
  return graph_.hierarchy.find(ledger_.transform(entity));
}

Node* Placement::place_of(Entity entity) const noexcept {
  while (!ledger_.attachment(entity)) {
    entity = world_.parent(entity);
    if (Node* node = transform_of(entity); node || !entity) {
      return node;
    }
  }
  return graph_.hierarchy.find(ledger_.attachment(entity));
}

Node* Placement::place_below(Entity entity) const noexcept {
  Node* node = transform_of(entity);
  return node ? node : place_of(entity);
}

EntityHierarchy& Placement::family() const noexcept { return Inside::parts(world_).relations.hierarchy(); }

void Placement::list_roots(Entity entity) {
  if (const auto* instance = world_.get<const PrefabInstance>(entity)) {
    for_each_root(*instance, [&](const Transform& root) {
      // Not those of an instance that is on its way in or out.
      const Ownership ownership = ledger_.ownership(id_of(node_of(root)));
      if (ownership.owner == entity && ownership.role == NodeRole::instance_root) {
        listed_.push_back(node_of(root));
      }
    });
  }
}

/// Lists the nodes that hang from the entity's Transform, or would if it had one.
void Placement::list_below(Entity entity) {
  listed_.clear();
  unvisited_.assign(1, entity);
  while (!unvisited_.empty()) {
    const Entity next = unvisited_.back();
    unvisited_.pop_back();
    list_roots(next);
    for (const Entity child : world_.children(next)) {
      if (ledger_.attachment(child)) {
        continue;
      }
      if (Node* node = transform_of(child)) {
        listed_.push_back(node);
      } else {
        unvisited_.push_back(child);
      }
    }
  }
}

/// Lists the nodes by which the entity and its descendants hang from its place.
void Placement::list_hanging(Entity entity) {
  if (Node* node = transform_of(entity)) {
    listed_.assign(1, node);
  } else {
    list_below(entity);
  }
}

/// Spares the climb to a place, so that a long chain of entities with no nodes is not quadratic to build.
bool Placement::has_nothing_to_move(Entity entity) const noexcept {
  return transform_of(entity) == nullptr && !world_.has<PrefabInstance>(entity) &&
         world_.children(entity).empty();
}

/// Changes nothing if that would form a cycle.
bool Placement::try_to_move(Entity entity, Node* place) {
  if (!transform_of(entity) && (has_nothing_to_move(entity) || place_of(entity) == place)) {
    return true;
  }
  list_hanging(entity);
  const auto is_above = [&](const Node* node) { return graph_.hierarchy.subtree_contains(*node, *place); };
  if (place && std::ranges::any_of(listed_, is_above)) {
    return false;
  }
  for (Node* node : listed_) {
    graph_.hierarchy.set_parent(*node, place);
  }
  return true;
}

/// For the changes that cannot be refused. A cycle is broken at a node that the level does not place.
void Placement::hang_listed(Node* place) {
  Hierarchy& hierarchy = graph_.hierarchy;
  for (Node* node : listed_) {
    if (place && hierarchy.parent_of(*node) != place && hierarchy.subtree_contains(*node, *place)) {
      Node* weakest = place;
      while (weakest != node && places(*weakest)) {
        weakest = hierarchy.parent_of(*weakest);
      }
      check(weakest != node,
            "an entity's Transform or PrefabInstance is replaced by add(), not by assignment");
      hierarchy.set_parent(*weakest, nullptr);
    }
    hierarchy.set_parent(*node, place);
  }
}

void Placement::settle(Entity entity) {
  Node* const own = transform_of(entity);
  if (own) {
    listed_.assign(1, own);
    hang_listed(place_of(entity));
  }
  list_below(entity);
  if (!listed_.empty()) {
    hang_listed(place_below(entity));
  }
}

/// `owner` may be null.
bool Placement::can_adopt(Entity owner, Entity entity) const noexcept {
  return !world_.alive(owner) || !family().is_within(entity.index(), owner.index());
}

/// It may run inside a signal, where World::set_parent() may not. Nothing walks the hierarchy during an add.
void Placement::record_attachment(Entity entity, NodeId target) {
  const Ownership ownership = ledger_.ownership(target);
  if (!world_.alive(ownership.owner)) {
    family().detach(entity.index());
  } else if (world_.parent(entity) != ownership.owner) {
    family().attach(entity.index(), ownership.owner.index());
  }
  ledger_.attach(entity, ownership.role == NodeRole::transform ? NodeId{} : target);
}

/// For a node that has a new owner, who gets the entities that are attached to it.
void Placement::welcome(const Node& node) {
  const NodeId id = id_of(&node);
  attached_.clear();
  ledger_.list_attached(id, attached_);
  std::ranges::sort(attached_);  // an order that a save keeps
  for (const Entity entity : attached_) {
    if (world_.alive(entity) && can_adopt(ledger_.ownership(id).owner, entity)) {
      record_attachment(entity, id);
    } else if (world_.alive(entity)) {
      ledger_.attach(entity, {});
      settle(entity);
    }
  }
}

/// For an entity that has been given a node, and the parent that the node had.
void Placement::follow(Entity entity, const Node* parent) {
  if (parent != nullptr && !world_.parent(entity) && place_of(entity) == nullptr &&
      can_adopt(ledger_.ownership(id_of(parent)).owner, entity)) {
    record_attachment(entity, id_of(parent));
  }
}

}  // namespace weft::detail
