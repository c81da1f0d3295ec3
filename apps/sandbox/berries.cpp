#include "berries.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <weft/ecs.hpp>

#include "require.hpp"

namespace sandbox {
namespace {

// The ages at which things happen to a berry.
constexpr std::uint32_t thrown_at = 120;
constexpr std::uint32_t caught_at = 170;
constexpr std::uint32_t eaten_at = 240;
/// Has no factor in common with `eaten_at`, so that so many instances have a berry of every age.
constexpr std::uint32_t age_stride = 97;

constexpr float ripe_size = 0.24f;
constexpr float throw_height = 1.2f;

using Creatures = weft::Lookup<const Body, const Neighbours>;

/// Never zero, which would leave the berry no rotation to keep when it is thrown.
glm::vec3 size_at(std::uint32_t age) {
  const float grown = static_cast<float>(age + 1) / thrown_at;
  const float left = static_cast<float>(eaten_at - age) / (eaten_at - caught_at);
  return glm::vec3{ripe_size * std::min({grown, 1.0f, left})};
}

/// One that starts too old for the stalk starts in its grower's mouth.
Berry sprout(weft::SceneGraph& graph, weft::Entity grower, const Body& body, std::uint32_t harvest,
             std::uint32_t age) {
  weft::Transform node = graph.create(*body.parts.find(age < thrown_at ? stalk_node : mouth_node));
  node.set_scale(size_at(age));
  return {body.model->prop.get(), std::move(node), grower, harvest, age};
}

/// The grower's neighbours take turns, and a grower with none eats its own.
const weft::Transform& catching_mouth(const Berry& berry, Creatures creatures) {
  const Body& grower = *creatures.get<Body>(berry.grower);
  const auto& neighbours = creatures.get<Neighbours>(berry.grower)->entities;
  for (std::size_t turn = 0; turn < neighbours.size(); ++turn) {
    const Body* body = creatures.get<Body>(neighbours[(berry.harvest + turn) % neighbours.size()]);
    if (body && body->model == grower.model) {
      return *body->parts.find(mouth_node);
    }
  }
  return *grower.parts.find(mouth_node);
}

/// Closes an even share of the way to the parent's origin. The lifts add up to a parabola.
void fly(weft::Transform& node, std::uint32_t frames_after_this) {
  constexpr float flight = caught_at - thrown_at;
  constexpr float lift = 4 * throw_height / (flight * flight);
  const auto later = static_cast<float>(frames_after_this);
  node.set_position(node.position() * (later / (later + 1)) + glm::vec3{0, lift * later, 0});
}

void tend_berries(weft::SceneGraph& graph, weft::Query<Berry>& berries, Creatures creatures) {
  berries.parallel_each([&](weft::Commands& commands, weft::Entity entity, Berry& berry) {
    if (++berry.age == eaten_at) {
      berry.node = {};
      commands.destroy(entity);
      commands.create(sprout(graph, berry.grower, *creatures.get<Body>(berry.grower), berry.harvest + 1, 0));
    } else if (berry.age == thrown_at) {
      require(berry.node.set_parent_keeping_world(catching_mouth(berry, creatures)));
    } else if (berry.age > thrown_at && berry.age <= caught_at) {
      fly(berry.node, caught_at - berry.age);
    } else {
      berry.node.set_scale(size_at(berry.age));
    }
  });
}

}  // namespace

void create_first_berry(weft::World& world, weft::SceneGraph& graph, weft::Entity grower) {
  const Body& body = *world.get<const Body>(grower);
  world.create(
      sprout(graph, grower, body, 0, static_cast<std::uint32_t>(body.number * age_stride % eaten_at)));
}

void add_berry_system(weft::Schedule& schedule, weft::SceneGraph& graph) {
  schedule.add("tend berries", [&graph](weft::Query<Berry>& berries, Creatures creatures) {
    tend_berries(graph, berries, creatures);
  });
}

}  // namespace sandbox
