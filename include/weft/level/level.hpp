#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <weft/base/result.hpp>
#include <weft/base/work_scheduler.hpp>
#include <weft/ecs/commands.hpp>
#include <weft/ecs/world.hpp>
#include <weft/scene/scene_graph.hpp>

namespace weft {

namespace detail {
struct LevelParts;
}  // namespace detail

struct LevelOptions {
  /// For both the world and the graph. It outlives the level.
  WorkScheduler* scheduler = nullptr;
};

/// A World and a SceneGraph whose hierarchies agree.
///
/// An entity owns nodes by having a Transform or a PrefabInstance of graph() as a component. Its Transform
/// hangs from that of its nearest ancestor that has one, unless it is attached to some other node. The roots
/// of its instance hang from its Transform, or else from where that would. Every change to the world, direct
/// or through Commands, moves the nodes to match and keeps their local values. So those nodes are not
/// reparented through their handles, and such a component is replaced by World::add(), never by assignment.
///
/// A root entity that is given a node which has a parent is attached to that parent.
///
/// The rules of World and of SceneGraph both apply, and a structural change to the world counts as an edit of
/// the graph.
class Level {
 public:
  Level() : Level{LevelOptions{}} {}
  explicit Level(const LevelOptions& options);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  /// The Transforms that are held outside the world must have been dropped.
  ~Level();

  World& world() noexcept { return world_; }
  const World& world() const noexcept { return world_; }
  SceneGraph& graph() noexcept { return graph_; }
  const SceneGraph& graph() const noexcept { return graph_; }

  /// Structural. Hangs `entity` from any node of graph(), such as a bone. It becomes a child of the entity
  /// that owns the node, or a root if none does. Refuses a cycle or a dead entity.
  ///
  /// That lasts until it is given another parent or none, or the owner loses its PrefabInstance.
  Result<void> attach(Entity entity, const Transform& node);

  /// The same, as a command. It is skipped if the node has been dropped by then.
  void attach(Commands& commands, CommandTarget entity, const Transform& node) const;

  /// Null unless `entity` is attached to a node that exists and is no entity's Transform.
  NodeId attachment(Entity entity) const noexcept;

  // A save holds the names of prefabs in place of their contents. Changing the names is structural.

  /// Fails if the name is empty, or another prefab has it. A copy of a Prefab is the same prefab.
  Result<void> add_prefab(std::string name, const Prefab& prefab);
  /// Does nothing if there is no such name. Instances are not affected.
  void remove_prefab(std::string_view name);
  /// Null if there is no such name.
  const Prefab* find_prefab(std::string_view name) const noexcept;

 private:
  friend struct detail::LevelParts;

  SceneGraph graph_;
  std::unique_ptr<detail::LevelParts> parts_;
  World world_;
};

}  // namespace weft
