// A record may come from a file, so every number in it is tested before it is used. Each test takes time in
// proportion to the record and its world.
#include <algorithm>
#include <optional>

#include <weft/ecs/query.hpp>

#include "level/level_parts.hpp"
#include "level/scene_record.hpp"

namespace weft::detail {
namespace {

Error inconsistent(const std::string& fault) { return {"the level's scene is inconsistent: " + fault}; }

std::string name_node(std::size_t number) { return "node " + std::to_string(number); }

Result<void> check_forest(const SceneRecord& record) {
  const std::vector<NodeNumber>& parents = record.parents;
  if (parents.size() != record.poses.size() || parents.size() >= null_node) {
    return inconsistent("it has " + std::to_string(record.poses.size()) + " poses for " +
                        std::to_string(parents.size()) + " nodes");
  }
  // Each node is marked with the first climb that reached it. A climb that meets its own mark has gone round.
  std::vector<NodeNumber> marks(parents.size(), no_number);
  for (NodeNumber start = 0; start < parents.size(); ++start) {
    NodeNumber at = start;
    for (; at != no_number && marks[at] == no_number; at = parents[at]) {
      marks[at] = start;
      if (parents[at] != no_number && parents[at] >= parents.size()) {
        return inconsistent("the parent of " + name_node(at) + " is out of range");
      }
    }
    if (at != no_number && marks[at] == start) {
      return inconsistent(name_node(at) + " is its own ancestor, which is a cycle");
    }
  }
  return {};
}

class RecordChecker {
 public:
  RecordChecker(const SceneRecord& record, std::span<const Prefab> prefabs, const World& world)
      : record_{record}, prefabs_{prefabs}, world_{world}, owners_(record.parents.size()) {}

  Result<void> check() {
    for (const auto step : {&RecordChecker::check_transforms, &RecordChecker::check_instances,
                            &RecordChecker::check_attachments, &RecordChecker::check_places}) {
      if (Result<void> checked = (this->*step)(); !checked) {
        return checked;
      }
    }
    return {};
  }

 private:
  /// What the record says of an entity.
  struct Entry {
    std::optional<NodeNumber> transform;
    /// Its attachment at first, and then whatever place_of() has worked out.
    std::optional<NodeNumber> place;
    bool has_instance = false;
  };

  /// `entity` is alive.
  Entry& entry_of(Entity entity) {
    entries_.resize(std::max(entries_.size(), std::size_t{entity.index()} + 1));
    return entries_[entity.index()];
  }

  Result<void> give(NodeNumber node, Ownership ownership) {
    if (node == no_number) {
      return {};
    }
    if (node >= owners_.size()) {
      return inconsistent("a node of " + name_entity(ownership.owner) + " is out of range");
    }
    if (std::exchange(owners_[node], ownership).owner) {
      return inconsistent(name_node(node) + " has two owners");
    }
    return {};
  }

  Result<void> check_transforms() {
    for (const auto& [entity, node] : record_.transforms) {
      if (!world_.has<Transform>(entity) || std::exchange(entry_of(entity).transform, node)) {
        return inconsistent("it lists a Transform too many for " + name_entity(entity));
      }
      if (Result<void> given = give(node, {entity, NodeRole::transform}); !given) {
        return given;
      }
    }
    if (record_.transforms.size() != world_.query<const Transform>().count()) {
      return inconsistent("it does not list the Transform of every entity that has one");
    }
    return {};
  }

  Result<void> check_instances() {
    std::span<const NodeNumber> rest = record_.handles;
    for (const EntityInstance& instance : record_.instances) {
      const Entity entity = instance.entity;
      if (!world_.has<PrefabInstance>(entity) || std::exchange(entry_of(entity).has_instance, true)) {
        return inconsistent("it lists a PrefabInstance too many for " + name_entity(entity));
      }
      if (instance.prefab >= prefabs_.size() || instance.handles > rest.size()) {
        return inconsistent("the prefab or the handles of " + name_entity(entity) + " are out of range");
      }
      if (Result<void> checked = check_instance(instance, rest.first(instance.handles)); !checked) {
        return checked;
      }
      rest = rest.subspan(instance.handles);
    }
    if (record_.instances.size() != world_.query<const PrefabInstance>().count()) {
      return inconsistent("it does not list the PrefabInstance of every entity that has one");
    }
    return rest.empty() ? Result<void>{} : inconsistent("it has handles that belong to no instance");
  }

  Result<void> check_instance(const EntityInstance& instance, std::span<const NodeNumber> handles) {
    if (handles.empty()) {  // it has been moved from
      return {};
    }
    const PrefabData& prefab = SceneAccess::data(prefabs_[instance.prefab]);
    if (handles.size() != prefab.rest_poses.size()) {
      return Error{"the prefab '" + record_.prefabs[instance.prefab] + "' has " +
                   std::to_string(prefab.rest_poses.size()) + " nodes, but the instance of " +
                   name_entity(instance.entity) + " has " + std::to_string(handles.size())};
    }
    for (const NodeNumber node : handles) {
      if (Result<void> given = give(node, {instance.entity, NodeRole::bone}); !given) {
        return given;
      }
    }
    for (const PrefabData::Link& link : prefab.parents_first) {
      if (!link.parent && handles[link.node] != no_number) {
        owners_[handles[link.node]].role = NodeRole::instance_root;
      }
    }
    return {};
  }

  Result<void> check_attachments() {
    for (const auto& [entity, node] : record_.attachments) {
      if (!world_.alive(entity) || std::exchange(entry_of(entity).place, node)) {
        return inconsistent("it lists an attachment too many for " + name_entity(entity));
      }
      if (node == no_number) {
        continue;
      }
      if (node >= owners_.size()) {
        return inconsistent(name_entity(entity) + " is attached to a node that is out of range");
      }
      const auto [owner, role] = owners_[node];
      if (role == NodeRole::transform || (owner && owner != world_.parent(entity))) {
        return inconsistent(name_entity(entity) + " is attached to a node of " + name_entity(owner) +
                            " that is no bone of its parent");
      }
    }
    return {};
  }

  NodeNumber transform_of(Entity entity) {
    return entity ? entry_of(entity).transform.value_or(no_number) : no_number;
  }

  /// As Placement has it. Every entity on the way has the same place, and remembers it.
  NodeNumber place_of(Entity entity) {
    std::optional<NodeNumber> place = entry_of(entity).place;
    Entity top = entity;
    while (!place) {
      top = world_.parent(top);
      place = !top || transform_of(top) != no_number ? transform_of(top) : entry_of(top).place;
    }
    for (; entity != top; entity = world_.parent(entity)) {
      entry_of(entity).place = place;
    }
    return *place;
  }

  Result<void> check_places() {
    for (NodeNumber node = 0; node < owners_.size(); ++node) {
      const auto [owner, role] = owners_[node];
      if (role != NodeRole::transform && role != NodeRole::instance_root) {
        continue;
      }
      const NodeNumber own = role == NodeRole::instance_root ? transform_of(owner) : no_number;
      if (record_.parents[node] != (own != no_number ? own : place_of(owner))) {
        return inconsistent("a node of " + name_entity(owner) + " does not hang where the entity does");
      }
    }
    return {};
  }

  const SceneRecord& record_;
  std::span<const Prefab> prefabs_;
  const World& world_;
  std::vector<Ownership> owners_;  // by number
  std::vector<Entry> entries_;     // by the index of an entity
};

/// Whatever Animator::advance() and apply() would take for a broken contract.
Result<void> check_playable(const SavedAnimator& animator, const Prefab& prefab,
                            std::span<const NodeNumber> handles) {
  const std::uint32_t clip =
      std::max(animator.playback.clip, animator.weight < 1 ? animator.fading_out.clip : 0);
  if (clip >= prefab.clips().size()) {
    return Error{"plays clip " + std::to_string(clip) + ", which is out of range"};
  }
  for (const CompiledClip& any : prefab.clips()) {
    for (const Target& target : SceneAccess::targets(any)) {
      if (target.node >= handles.size() || handles[target.node] == no_number) {
        return Error{"drives node " + std::to_string(target.node) + ", which the instance lacks"};
      }
    }
  }
  return {};
}

}  // namespace

Result<void> check_record(const SceneRecord& record, std::span<const Prefab> prefabs, const World& world) {
  if (Result<void> forest = check_forest(record); !forest) {
    return forest;
  }
  return RecordChecker{record, prefabs, world}.check();
}

Result<void> check_animators(const SceneRecord& record, std::span<const Prefab> prefabs, const World& world) {
  for (const auto [entity, animator] : world.query<const Animator>()) {
    if (const Result<Animator> loaded = SavedAs<Animator>::load(SavedAs<Animator>::save(animator)); !loaded) {
      return Error{"in " + name_entity(entity) + ", " + loaded.error().message};
    }
  }
  std::span<const NodeNumber> rest = record.handles;
  for (const auto& [entity, prefab, handles] : record.instances) {
    if (const auto* animator = world.get<Animator>(entity)) {
      const SavedAnimator saved = SavedAs<Animator>::save(*animator);
      if (const Result<void> playable = check_playable(saved, prefabs[prefab], rest.first(handles));
          !playable) {
        return Error{"the Animator of " + name_entity(entity) + ", on the prefab '" + record.prefabs[prefab] +
                     "', " + playable.error().message};
      }
    }
    rest = rest.subspan(handles);
  }
  return {};
}

}  // namespace weft::detail
