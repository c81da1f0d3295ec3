#include "builtin_scene.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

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

void add_unit_cube(Asset& asset) {
  weft::gltf::VertexSet& vertices = asset.vertex_sets.emplace_back();
  weft::gltf::Primitive& cube = asset.meshes.emplace_back().primitives.emplace_back();
  cube.bounds_min = glm::vec3{-0.5f};
  cube.bounds_max = glm::vec3{0.5f};
  for (const glm::vec3 normal : {right, up, forward, -right, -up, -forward}) {
    const glm::vec3 u{normal.z, normal.x, normal.y};
    const glm::vec3 v = glm::cross(normal, u);
    const auto first = static_cast<std::uint32_t>(vertices.positions.size());
    for (const glm::vec3 corner : {-u - v, u - v, u + v, v - u}) {
      vertices.positions.push_back((normal + corner) / 2.0f);
      vertices.normals.push_back(normal);
    }
    cube.indices.insert(cube.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  }
}

std::uint32_t add_joint(Asset& asset, std::optional<std::uint32_t> parent, const weft::Pose& pose) {
  const auto index = static_cast<std::uint32_t>(asset.nodes.size());
  weft::gltf::Node& node = asset.nodes.emplace_back();
  node.pose = pose;
  node.parent = parent;
  (parent ? asset.nodes[*parent].children : asset.scenes[0].roots).push_back(index);
  return index;
}

/// A box is a node of its own, so that its size does not scale the joints further down.
std::uint32_t add_box(Asset& asset, std::uint32_t joint, glm::vec3 centre, glm::vec3 size) {
  const std::uint32_t index = add_joint(asset, joint, {.position = centre, .scale = size});
  asset.nodes[index].mesh = 0;
  return index;
}

/// `side` is 1 or -1: the left legs are mirror images of the right.
void add_leg(Asset& asset, Rig& rig, int pair, float side) {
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
    add_box(asset, joint, right * length / 2.0f, {length, 0.05f, 0.05f});
    rig.swings.push_back({joint, forward, 0.2f * bend, phase + 0.25f});
  }
}

Rig add_creature(Asset& asset) {
  Rig rig;
  rig.body = add_joint(asset, std::nullopt, {.position = up * 0.4f});
  add_box(asset, rig.body, {0, 0, 0}, {0.4f, 0.2f, 0.8f});
  for (const float side : {1.0f, -1.0f}) {
    rig.eyes.push_back(add_box(asset, rig.body, {0.1f * side, 0.1f, 0.4f}, glm::vec3{0.08f}));
    for (int pair = 0; pair < legs_per_side; ++pair) {
      add_leg(asset, rig, pair, side);
    }
  }
  std::uint32_t joint = rig.body;
  for (int i = 0; i < tail_joints; ++i) {
    const float taper = 1 - static_cast<float>(i) / tail_joints;
    joint = add_joint(asset, joint,
                      {.position = forward * (i == 0 ? -0.4f : -0.15f), .rotation = turn(right, 0.28f)});
    add_box(asset, joint, forward * -0.075f, {0.16f * taper, 0.16f * taper, 0.15f});
    rig.swings.push_back({joint, up, 0.15f, taper});  // a wave runs down the tail
  }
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

}  // namespace

Asset make_builtin_scene() {
  Asset asset;
  asset.scenes.emplace_back();
  add_unit_cube(asset);
  const Rig rig = add_creature(asset);
  asset.animations = {make_gait(asset, rig, "creep", 2.4f, 0.5f), make_gait(asset, rig, "walk", 1.2f, 1),
                      make_gait(asset, rig, "scuttle", 0.5f, 1.4f)};
  return asset;
}

}  // namespace sandbox
