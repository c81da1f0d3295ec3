// The part of the game that changes the scene graph's structure. A berry grows on a creature's tail, is
// thrown to a neighbour's mouth and is eaten there, and then the next one sprouts. So each creature always
// has one.
//
// Jobs create, reparent and drop berries at once, and never race for an outcome: a berry has no children, and
// only its own job changes it.
#pragma once

#include <cstdint>
#include <string_view>

#include <weft/ecs/entity.hpp>
#include <weft/scene.hpp>

#include "behaviour.hpp"

namespace sandbox {

// A model that has a prop has nodes of these names, under joints that are evenly scaled.
inline constexpr std::string_view stalk_node = "stalk";
inline constexpr std::string_view mouth_node = "mouth";

/// The one component of a berry's entity.
struct Berry {
  const Model* model = nullptr;
  weft::Transform node;
  weft::Entity grower;
  /// How many its grower had before it.
  std::uint32_t harvest = 0;
  /// In frames.
  std::uint32_t age = 0;
};

/// Instances that were placed one after another get berries of ages far apart.
void create_first_berry(weft::World& world, weft::SceneGraph& graph, weft::Entity grower);

/// The graph outlives the schedule.
void add_berry_system(weft::Schedule& schedule, weft::SceneGraph& graph);

}  // namespace sandbox
