#include "level/level_parts.hpp"
#include "level/scene_record.hpp"

namespace weft::detail {

void plant_record(Level& level, const SceneRecord& record, std::span<const Prefab> prefabs) {
  World& world = level.world();
  LevelParts& parts = LevelParts::of(level);
  Ledger& ledger = parts.placement.ledger();
  const EditScope scope{level.graph()};

  // Until an entity takes it, each handle is here. Those that are left are the anchors.
  std::vector<Transform> unowned;
  std::vector<Node*> nodes;
  unowned.reserve(record.poses.size());
  nodes.reserve(record.poses.size());
  for (const Pose& pose : record.poses) {
    Transform& handle = unowned.emplace_back(level.graph().create());
    handle.set_pose(pose);
    nodes.push_back(SceneAccess::node(handle));
  }
  for (std::size_t number = 0; number < nodes.size(); ++number) {
    if (const NodeNumber parent = record.parents[number]; parent != no_number) {
      parts.graph.hierarchy.set_parent(*nodes[number], nodes[parent]);
    }
  }

  for (const auto& [entity, number] : record.attachments) {
    if (number != no_number) {
      ledger.attach(entity, unowned[number].id());
    } else {
      ledger.attach_to_nothing(entity);
    }
  }
  for (const auto& [entity, number] : record.transforms) {
    if (number != no_number) {
      ledger.set_transform(entity, unowned[number].id());
      *world.get<Transform>(entity) = std::move(unowned[number]);
    }
  }
  auto next = record.handles.begin();
  for (const auto& [entity, prefab, handles] : record.instances) {
    PrefabInstance& instance = *world.get<PrefabInstance>(entity);
    for (Transform& handle : SceneAccess::refill(instance, prefabs[prefab], handles)) {
      if (const NodeNumber number = *next++; number != no_number) {
        handle = std::move(unowned[number]);
      }
    }
    parts.placement.enter_instance(entity, instance);
  }
  for (Transform& handle : unowned) {
    if (handle) {
      parts.anchors.push_back(std::move(handle));
    }
  }
}

}  // namespace weft::detail
