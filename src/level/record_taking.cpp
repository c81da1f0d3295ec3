#include <weft/containers/flat_map.hpp>
#include <weft/ecs/query.hpp>

#include "level/level_parts.hpp"
#include "level/scene_record.hpp"

namespace weft::detail {
namespace {

class Recorder {
 public:
  explicit Recorder(const Level& level)
      : world_{level.world()},
        parts_{LevelParts::of(level)},
        hierarchy_{parts_.graph.hierarchy},
        numbers_(hierarchy_.nodes().used(), no_number) {
    taken_.nodes.reserve(hierarchy_.size());
  }

  Result<TakenRecord> take() && {
    add_transforms();
    add_instances();
    if (!outcome_) {
      return outcome_.error();
    }
    add_names();
    add_attachments();
    add_values();
    return std::move(taken_);
  }

 private:
  NodeNumber number_of(const Node* node) {
    if (!node) {
      return no_number;
    }
    NodeNumber& number = numbers_[node->index];
    if (number == no_number) {
      number = static_cast<NodeNumber>(taken_.nodes.size());
      taken_.nodes.push_back(node);
    }
    return number;
  }

  NodeNumber number_owned(Entity entity, const Transform& handle) {
    const Node* node = SceneAccess::node(handle);
    if (node && outcome_) {
      outcome_ = check_handle(parts_.graph, entity, *node);
    }
    return outcome_ ? number_of(node) : no_number;
  }

  void add_transforms() {
    const auto owners = world_.query<const Transform>();
    taken_.record.transforms.reserve(owners.count());
    owners.each([&](Entity entity, const Transform& handle) {
      taken_.record.transforms.push_back({entity, number_owned(entity, handle)});
    });
  }

  void add_instances() {
    FlatMap<const PrefabData*, std::uint32_t> prefab_numbers;
    world_.query<const PrefabInstance>().each([&](Entity entity, const PrefabInstance& instance) {
      const auto [entry, is_new] = prefab_numbers.try_emplace(
          &SceneAccess::data(instance.prefab()), static_cast<std::uint32_t>(taken_.prefabs.size()));
      if (is_new) {
        taken_.prefabs.push_back(instance.prefab());
      }
      taken_.record.instances.push_back(
          {entity, entry->second, static_cast<std::uint32_t>(instance.nodes().size())});
      for (const Transform& handle : instance.nodes()) {
        taken_.record.handles.push_back(number_owned(entity, handle));
      }
    });
  }

  void add_names() {
    FlatMap<const PrefabData*, const std::string*> names;
    for (const auto& [name, prefab] : parts_.prefabs) {
      names.try_emplace(&SceneAccess::data(prefab), &name);
    }
    for (const Prefab& prefab : taken_.prefabs) {
      const auto entry = names.find(&SceneAccess::data(prefab));
      taken_.record.prefabs.push_back(entry != names.end() ? *entry->second : std::string{});
    }
  }

  void add_attachments() {
    parts_.placement.ledger().for_each_attachment([&](Entity entity, NodeId target) {
      const Node* node = hierarchy_.find(target);
      if (world_.alive(entity) && (node || world_.parent(entity))) {
        taken_.record.attachments.push_back({entity, number_of(node)});
      }
    });
  }

  void add_values() {
    SceneRecord& record = taken_.record;
    record.poses.reserve(taken_.nodes.size());
    record.parents.reserve(taken_.nodes.size());
    while (record.poses.size() < taken_.nodes.size()) {  // which grows as ancestors are met
      const Node& node = *taken_.nodes[record.poses.size()];
      record.poses.push_back(node.row->poses[node.slot]);
      record.parents.push_back(number_of(hierarchy_.living_parent(node)));
    }
  }

  const World& world_;
  const LevelParts& parts_;
  const Hierarchy& hierarchy_;
  std::vector<NodeNumber> numbers_;  // by the index of a node
  TakenRecord taken_;
  Result<void> outcome_;
};

}  // namespace

Result<void> check_handle(const GraphCore& graph, Entity entity, const Node& node) {
  if (node.row->graph != &graph) [[unlikely]] {
    return Error{name_entity(entity) + " has a node of another scene graph"};
  }
  if (Hierarchy::is_dropped(node)) [[unlikely]] {
    return Error{name_entity(entity) + " has a Transform that is newer than a restored checkpoint"};
  }
  return {};
}

Result<TakenRecord> take_record(const Level& level) {
  LevelParts::of(level).graph.check_between_updates();
  return Recorder{level}.take();
}

}  // namespace weft::detail
