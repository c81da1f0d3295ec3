#include <weft/level/level.hpp>

#include "ecs/world_parts.hpp"
#include "level/level_parts.hpp"

namespace weft {
namespace {

using Refusal = detail::Placement::Refusal;

NodeId id_in(const detail::GraphCore& graph, const Transform& node) noexcept {
  const NodeId id = node.id();
  graph.check_owns(*detail::SceneAccess::node(node));
  return id;
}

}  // namespace

Level::Level(const LevelOptions& options)
    : graph_{{.scheduler = options.scheduler}}, world_{{.scheduler = options.scheduler}} {
  parts_ = std::make_unique<detail::LevelParts>(world_, graph_);
}

Level::~Level() = default;

Result<void> Level::attach(Entity entity, const Transform& node) {
  detail::Inside::parts(world_).check_exclusive("Level::attach");
  const NodeId target = id_in(parts_->graph, node);
  if (!world_.alive(entity)) {
    return Error{detail::name_entity(entity) + " cannot be attached to a node: it is not alive"};
  }
  if (parts_->placement.attach(entity, target) != Refusal::none) {
    return Error{detail::name_entity(entity) + " cannot be attached to that node: that would form a cycle"};
  }
  return {};
}

void Level::attach(Commands& commands, CommandTarget entity, const Transform& node) const {
  commands.then(entity, [this, target = id_in(parts_->graph, node)](World& world, Entity resolved) {
    detail::check(&world == &world_, "a Level can record only into Commands of its own world");
    if (const Refusal refusal = parts_->placement.attach(resolved, target); refusal != Refusal::none) {
      const SkipReason reason = refusal == Refusal::cycle ? SkipReason::cycle : SkipReason::dropped_node;
      detail::Inside::parts(world).signals.report({"attach", reason, resolved});
    }
  });
}

NodeId Level::attachment(Entity entity) const noexcept {
  const detail::GraphCore::Guard guard{parts_->graph};
  const NodeId node = parts_->placement.ledger().attachment(entity);
  return world_.alive(entity) && parts_->graph.hierarchy.find(node) ? node : NodeId{};
}

Result<void> Level::add_prefab(std::string name, const Prefab& prefab) {
  detail::Inside::parts(world_).check_exclusive("Level::add_prefab");
  if (name.empty()) {
    return Error{"the name of a prefab may not be empty"};
  }
  const auto entry = parts_->prefabs.try_emplace(std::move(name), prefab).first;
  if (!detail::same_prefab(entry->second, prefab)) {
    return Error{"the level already has another prefab named '" + entry->first + "'"};
  }
  return {};
}

void Level::remove_prefab(std::string_view name) {
  detail::Inside::parts(world_).check_exclusive("Level::remove_prefab");
  if (const auto entry = parts_->prefabs.find(name); entry != parts_->prefabs.end()) {
    parts_->prefabs.erase(entry);
  }
}

const Prefab* Level::find_prefab(std::string_view name) const noexcept {
  const auto entry = parts_->prefabs.find(name);
  return entry != parts_->prefabs.end() ? &entry->second : nullptr;
}

}  // namespace weft
