#include "builtin_scene.hpp"

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "berries.hpp"

namespace sandbox {
namespace {

using weft::AnimationPath;
using weft::Interpolation;
using weft::gltf::Asset;

constexpr int legs_per_side = 4;
constexpr int tail_joints = 10;
constexpr int keys_per_cycle = 16;

constexpr glm::vec3 right{1, 0, 0};
constexpr glm::vec3 up{0, 1, 0};
constexpr glm::vec3 forward{0, 0, 1};

/// A joint that swings to and fro about its rest pose, once in each cycle of a gait.
struct Swing {
  std::uint32_t node;
  glm::vec3 axis;
  float reach;
  float phase;
};

struct Rig {
  std::uint32_t body = 0;
  std::vector<std::uint32_t> eyes;
  std::vector<Swing> swings;
};

// The state hash must not depend on the C library, so these two stand in for sines.

/// A smooth wave between -1 and 1, made of parabolas.
float wave(float cycles) {
  const float x = 2 * (cycles - std::floor(cycles)) - 1;
  return 4 * x * (std::abs(x) - 1);
}

/// A rotation of about `amount` radians, while that is small.
glm::quat turn(glm::vec3 axis, float amount) { return glm::normalize(glm::quat{2, axis * amount}); }

/// `count`, a power of two from 4, directions evenly around the circle, and then the first again.
std::vector<glm::vec2> circle(std::size_t count) {
  std::vector<glm::vec2> points{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
  while (points.size() <= count) {
    std::vector<glm::vec2> finer{points[0]};
    for (std::size_t i = 1; i < points.size(); ++i) {
      finer.insert(finer.end(), {glm::normalize(points[i - 1] + points[i]), points[i]});
    }
    points = std::move(finer);
  }
  return points;
}

/// A point of an outline that is turned about the x axis. Both vectors are (along the axis, away from it).
struct Rim {
  glm::vec2 position;
  glm::vec2 normal;
};

/// A ball of diameter 1.
std::vector<Rim> ball(std::size_t sides) {
  const std::vector<glm::vec2> points = circle(sides);
  std::vector<Rim> outline;
  for (std::size_t i = 0; i <= sides / 2; ++i) {
    outline.push_back({points[i] / 2.0f, points[i]});
  }
  return outline;
}

/// Adds a mesh of one colour, by turning an outline that runs toward -x. Its underside is darker.
std::uint32_t add_mesh(Asset& asset, const std::vector<Rim>& outline, std::uint32_t sides, glm::vec3 colour) {
  weft::gltf::Primitive primitive;
  primitive.vertex_set = static_cast<std::uint32_t>(asset.vertex_sets.size());
  primitive.material = static_cast<std::uint32_t>(asset.materials.size());
  asset.materials.emplace_back().base_color = {colour, 1};

  weft::gltf::VertexSet& vertices = asset.vertex_sets.emplace_back();
  const std::vector<glm::vec2> around = circle(sides);
  for (const Rim& rim : outline) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      vertices.positions.emplace_back(rim.position.x, around[side] * rim.position.y);
      vertices.normals.emplace_back(rim.normal.x, around[side] * rim.normal.y);
      vertices.colors.emplace_back(glm::vec3{0.75f + 0.25f * vertices.normals.back().y}, 1);
      primitive.bounds_min = glm::min(primitive.bounds_min, vertices.positions.back());
      primitive.bounds_max = glm::max(primitive.bounds_max, vertices.positions.back());
    }
  }
  for (std::uint32_t ring = 0; ring + 1 < outline.size(); ++ring) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const std::uint32_t a = ring * sides + side;
      const std::uint32_t b = ring * sides + (side + 1) % sides;
      if (outline[ring].position.y > 0) {
        primitive.indices.insert(primitive.indices.end(), {a, b + sides, b});
      }
      if (outline[ring + 1].position.y > 0) {
        primitive.indices.insert(primitive.indices.end(), {a, a + sides, b + sides});
      }
    }
  }
  asset.meshes.emplace_back().primitives.push_back(std::move(primitive));
  return static_cast<std::uint32_t>(asset.meshes.size() - 1);
}

/// The meshes of the creature.
struct Shapes {
  std::uint32_t shell, limb, dark_bead, light_bead, eye, pupil;
};

Shapes add_shapes(Asset& asset) {
  constexpr glm::vec3 teal{0.02f, 0.42f, 0.48f};
  constexpr glm::vec3 amber{0.95f, 0.45f, 0.06f};
  const std::vector<Rim> spike{{{0.5f, 0.3f}, {0, 1}}, {{-0.5f, 0.5f}, {0, 1}}, {{-0.6f, 0}, {-1, 0}}};
  return {add_mesh(asset, ball(16), 16, teal),
          add_mesh(asset, spike, 4, amber),
          add_mesh(asset, ball(8), 8, teal),
          add_mesh(asset, ball(8), 8, amber),
          add_mesh(asset, ball(8), 8, glm::vec3{0.95f}),
          add_mesh(asset, ball(4), 4, glm::vec3{0.01f})};
}

std::uint32_t add_joint(Asset& asset, std::optional<std::uint32_t> parent, const weft::Pose& pose) {
  const auto index = static_cast<std::uint32_t>(asset.nodes.size());
  weft::gltf::Node& node = asset.nodes.emplace_back();
  node.pose = pose;
  node.parent = parent;
  (parent ? asset.nodes[*parent].children : asset.scenes[0].roots).push_back(index);
  return index;
}

/// A part is a node of its own, so that its size does not scale the joints further down.
std::uint32_t add_part(Asset& asset, std::uint32_t joint, std::uint32_t mesh, glm::vec3 centre,
                       glm::vec3 size) {
  const std::uint32_t index = add_joint(asset, joint, {.position = centre, .scale = size});
  asset.nodes[index].mesh = mesh;
  return index;
}

/// `side` is 1 or -1: the left legs are mirror images of the right.
void add_leg(Asset& asset, Rig& rig, std::uint32_t limb, int pair, float side) {
  const float along = static_cast<float>(pair) - 1.5f;
  const float phase = static_cast<float>(pair) / 2 + side / 4;  // neighbours step in turn
  const std::uint32_t hip = add_joint(
      asset, rig.body, {{0.2f * side, 0, 0.18f * along}, turn(up, -0.35f * along * side), {side, 1, 1}});
  rig.swings.push_back({hip, up, 0.35f, phase});

  std::uint32_t joint = hip;
  float length = 0;
  for (const float bend : {0.7f, -1.6f, -0.6f}) {
    joint = add_joint(asset, joint, {.position = right * length, .rotation = turn(forward, bend)});
    length = 0.4f;
    add_part(asset, joint, limb, right * length / 2.0f, {length, 0.09f, 0.09f});
    rig.swings.push_back({joint, forward, 0.2f * bend, phase + 0.25f});
  }
}

Rig add_creature(Asset& asset) {
  const Shapes shapes = add_shapes(asset);
  Rig rig;
  rig.body = add_joint(asset, std::nullopt, {.position = up * 0.4f});
  add_part(asset, rig.body, shapes.shell, {0, 0, 0}, {0.58f, 0.34f, 0.98f});
  for (const float side : {1.0f, -1.0f}) {
    rig.eyes.push_back(add_part(asset, rig.body, shapes.eye, {0.1f * side, 0.13f, 0.36f}, glm::vec3{0.17f}));
    add_part(asset, rig.eyes.back(), shapes.pupil, {0, 0.1f, 0.34f}, glm::vec3{0.55f});
    for (int pair = 0; pair < legs_per_side; ++pair) {
      add_leg(asset, rig, shapes.limb, pair, side);
    }
  }
  std::uint32_t joint = rig.body;
  for (int i = 0; i < tail_joints; ++i) {
    const float taper = 1 - static_cast<float>(i) / tail_joints;
    joint = add_joint(asset, joint,
                      {.position = forward * (i == 0 ? -0.4f : -0.15f), .rotation = turn(right, 0.28f)});
    const float girth = 0.08f + 0.16f * taper;
    add_part(asset, joint, i % 2 == 0 ? shapes.light_bead : shapes.dark_bead, forward * -0.075f,
             {girth, girth, 0.22f});
    rig.swings.push_back({joint, up, 0.15f, taper});  // a wave runs down the tail
  }
  asset.nodes[add_joint(asset, joint, {.position = forward * -0.26f})].name = stalk_node;
  asset.nodes[add_joint(asset, rig.body, {.position = forward * 0.58f})].name = mouth_node;
  return rig;
}

weft::AnimationClip make_gait(const Asset& asset, const Rig& rig, const char* name, float seconds,
                              float vigour) {
  weft::AnimationClip clip{name, {}};
  for (const Swing& swing : rig.swings) {
    weft::AnimationChannel channel{swing.node, AnimationPath::rotation, Interpolation::linear, {}, {}};
    for (int key = 0; key <= keys_per_cycle; ++key) {
      const float cycles = static_cast<float>(key) / keys_per_cycle;
      const glm::quat q = asset.nodes[swing.node].pose.rotation *
                          turn(swing.axis, vigour * swing.reach * wave(cycles + swing.phase));
      channel.times.push_back(cycles * seconds);
      channel.values.emplace_back(q.x, q.y, q.z, q.w);
    }
    clip.channels.push_back(std::move(channel));
  }

  const glm::vec4 level{0};
  const glm::vec4 low{asset.nodes[rig.body].pose.position, 0};
  const glm::vec4 high = low + glm::vec4{up * 0.06f * vigour, 0};
  clip.channels.push_back({rig.body,
                           AnimationPath::position,
                           Interpolation::cubic_spline,
                           {0, seconds / 2, seconds},
                           {level, low, level, level, high, level, level, low, level}});

  for (const std::uint32_t eye : rig.eyes) {
    const glm::vec4 open{asset.nodes[eye].pose.scale, 0};
    const glm::vec4 shut = open * glm::vec4{1, 0.1f, 1, 0};
    clip.channels.push_back(
        {eye, AnimationPath::scale, Interpolation::step, {0, 0.9f * seconds}, {open, shut}});
  }
  return clip;
}

Asset make_creature() {
  Asset asset;
  asset.scenes.emplace_back();
  const Rig rig = add_creature(asset);
  asset.animations = {make_gait(asset, rig, "creep", 2.4f, 0.5f), make_gait(asset, rig, "walk", 1.2f, 1),
                      make_gait(asset, rig, "scuttle", 0.5f, 1.4f)};
  return asset;
}

Asset make_berry() {
  Asset asset;
  asset.scenes.emplace_back();
  const std::uint32_t node = add_joint(asset, std::nullopt, {});
  asset.nodes[node].mesh = add_mesh(asset, ball(8), 8, {0.85f, 0.03f, 0.12f});
  return asset;
}

}  // namespace

weft::Result<Model> make_builtin_model() {
  weft::Result<Model> berry = make_model("berry", make_berry());
  if (!berry) {
    return berry;
  }
  weft::Result<Model> creature = make_model("built-in", make_creature());
  if (creature) {
    creature->prop = std::make_unique<const Model>(*std::move(berry));
  }
  return creature;
}

}  // namespace sandbox
