// Prefabs, their instances, and the Animator that plays their clips.
#include <limits>
#include <tuple>

#include "scene/support.hpp"

namespace weft::test {
namespace {

enum Part : std::uint32_t { barrel, hull, hatch, wreck };  // NOLINT(performance-enum-size): they are indices
enum Clip : std::uint32_t { drive, reverse, recoil };      // NOLINT(performance-enum-size)

/// A child comes before its parent, and the wreck is a second root.
std::vector<PrefabNode> tank_nodes() {
  return {{"barrel", {.position = {0, 1, 0}}, hull},
          {"hull", {.position = {0, 0, 2}}, {}},
          {"", {}, hull},
          {"wreck", {}, {}}};
}

/// Moves a node along x at constant speed, for two seconds.
AnimationChannel slide(std::uint32_t node, float from, float to) {
  return {node, AnimationPath::position, Interpolation::linear, {0, 2}, {{from, 0, 0, 0}, {to, 0, 0, 0}}};
}

Prefab make_tank() {
  const AnimationChannel turned{hull, AnimationPath::rotation, Interpolation::step, {0}, {{0, 1, 0, 0}}};
  const AnimationChannel grown{barrel, AnimationPath::scale, Interpolation::step, {0}, {{3, 3, 3, 0}}};
  const std::vector<AnimationClip> clips{{"drive", {slide(hull, 0, 2)}},
                                         {"reverse", {slide(hull, 100, 100), turned}},
                                         {"recoil", {slide(barrel, 8, 8), grown}}};
  return *Prefab::compile(tank_nodes(), clips);
}

class Prefabs : public testing::Test {
 protected:
  const Pose& rest(Part part) const { return prefab.rest_poses()[part]; }
  Pose pose(Part part) const { return tank.nodes()[part].pose(); }

  /// The hull's x after that long.
  float run(float seconds) {
    animator.advance(prefab, seconds);
    animator.apply(tank);
    return pose(hull).position.x;
  }

  const Prefab prefab = make_tank();
  SceneGraph graph;
  PrefabInstance tank = graph.instantiate(prefab);
  Animator animator;
};
using PrefabsDeathTest = Prefabs;

TEST_F(Prefabs, AnInstanceHasItsHandlesByIndexAndByName) {
  graph.update();
  ASSERT_EQ(tank.nodes().size(), 4U);
  EXPECT_EQ(tank.nodes()[barrel].world_position(), glm::vec3(0, 1, 2));
  EXPECT_EQ(tank.find("barrel"), &tank.nodes()[barrel]);
  EXPECT_EQ(tank.find("wreck"), &tank.nodes()[wreck]);
  EXPECT_EQ(tank.find("wing"), nullptr);
  EXPECT_EQ(tank.find(""), nullptr);
  EXPECT_EQ(prefab.find_clip("recoil"), recoil);
  EXPECT_EQ(prefab.find_clip("barrel"), std::nullopt);
}

TEST_F(Prefabs, ANameThatIsUsedTwiceFindsTheLowerIndex) {
  std::vector<PrefabNode> nodes = tank_nodes();
  nodes[wreck].name = "hull";
  EXPECT_EQ(Prefab::compile(nodes)->find_node("hull"), hull);
}

TEST_F(Prefabs, AHandleThatIsMovedOutOutlivesItsInstance) {
  const Transform kept = std::move(*tank.find("barrel"));
  tank = graph.instantiate(prefab);
  EXPECT_EQ(graph.size(), 5U);
  graph.update();
  EXPECT_EQ(kept.world_position(), rest(barrel).position);
}

TEST_F(Prefabs, AnInstanceDropsAHandleOfAnotherGraphToo) {
  SceneGraph other;
  graph.instantiate(prefab).nodes()[hull] = other.create();
  EXPECT_EQ(graph.size(), 4U);
  EXPECT_EQ(other.size(), 0U);
}

TEST_F(Prefabs, ABatchMakesSeparateCopiesEachUnderItsParent) {
  std::vector<Transform> parents(300);
  for (std::size_t i = 0; i < parents.size(); ++i) {
    parents[i] = graph.create();
    parents[i].set_position({i, 0, 0});
  }
  const std::vector<PrefabInstance> placed = graph.instantiate(prefab, parents);
  std::vector<PrefabInstance> loose = graph.instantiate(prefab, 2);
  loose[0].find("hull")->set_position({});
  graph.update();
  EXPECT_EQ(graph.size(), 300 + 4 * (1 + 300 + 2U));
  for (std::size_t i = 0; i < parents.size(); ++i) {
    ASSERT_EQ(placed[i].nodes()[barrel].world_position(), glm::vec3(i, 1, 2));
    ASSERT_EQ(placed[i].nodes()[wreck].world_position(), glm::vec3(i, 0, 0));
  }
  EXPECT_EQ(loose[0].nodes()[barrel].world_position(), glm::vec3(0, 1, 0));
  EXPECT_EQ(loose[1].nodes()[barrel].world_position(), glm::vec3(0, 1, 2));
}

TEST_F(Prefabs, NodesOutsideTheChosenRootsHaveNoHandlesNamesOrChannels) {
  const std::vector<AnimationClip> clips{{"both", {slide(hull, 0, 2), slide(wreck, 0, 4)}}};
  const std::vector<std::uint32_t> roots{wreck};
  PrefabInstance part = graph.instantiate(*Prefab::compile(tank_nodes(), clips, roots));
  EXPECT_FALSE(part.nodes()[hull] || part.nodes()[barrel] || part.find("hull"));
  part.prefab().clips()[0].apply(1, part.nodes());
  EXPECT_EQ(part.nodes()[wreck].position().x, 2);
}

TEST_F(Prefabs, AFaultIsNamed) {
  const auto with_parent = [](Part node, std::uint32_t parent) {
    std::vector<PrefabNode> nodes = tank_nodes();
    nodes[node].parent = parent;
    return Prefab::compile(nodes);
  };
  EXPECT_TRUE(fails_with(with_parent(wreck, 4), "node 3 of the prefab has parent 4, which is out of range"));
  EXPECT_TRUE(fails_with(with_parent(wreck, wreck), "node 3 of the prefab is its own ancestor"));
  EXPECT_TRUE(fails_with(with_parent(hull, hatch), "cycle"));
  for (const std::vector<std::uint32_t>& roots : {std::vector{0U}, {4U}, {1U, 1U}}) {
    EXPECT_TRUE(fails_with(Prefab::compile(tank_nodes(), {}, roots), "cannot be a root"));
  }
  std::vector<AnimationClip> clips{{"bad", {slide(4, 0, 1)}}};
  EXPECT_TRUE(fails_with(Prefab::compile(tank_nodes(), clips), "'bad' drives node 4"));
  clips[0].channels = {slide(hull, 0, 1), slide(hull, 0, 1)};
  EXPECT_TRUE(fails_with(Prefab::compile(tank_nodes(), clips), "bad"));
}

TEST_F(Prefabs, AClipRepeatsAtAnySpeedInEitherDirection) {
  EXPECT_EQ(run(1.5f), 1.5f);
  EXPECT_EQ(run(1), 0.5f);
  animator.set_speed(4);
  EXPECT_EQ(run(1.125f), 1);
  animator.set_speed(-1);
  EXPECT_EQ(run(5.25f), 1.75f);
  animator.set_speed(0);
  EXPECT_EQ(run(9), 1.75f);
}

TEST_F(Prefabs, AHeldClipStopsAtEitherEnd) {
  animator.play({.clip = drive, .looping = Looping::hold});
  EXPECT_EQ(run(7), 2);
  animator.set_speed(-1);
  EXPECT_EQ(run(0.5f), 1.5f);
  EXPECT_EQ(run(7), 0);
}

TEST_F(Prefabs, AClipWithNoLengthCanRepeat) {
  const AnimationChannel still{hull, AnimationPath::position, Interpolation::step, {0}, {{6, 0, 0, 0}}};
  tank = graph.instantiate(*Prefab::compile(tank_nodes(), std::vector<AnimationClip>{{"still", {still}}}));
  animator.advance(tank.prefab(), 1);
  animator.apply(tank);
  EXPECT_EQ(pose(hull).position.x, 6);
}

TEST_F(Prefabs, AFadeMixesTwoClipsThatBothRunOn) {
  animator.cross_fade({.clip = reverse}, 2);
  EXPECT_EQ(run(0), 0);
  EXPECT_EQ(run(1), (1 + 100) / 2.0f);
  EXPECT_EQ(animator.weight(), 0.5f);
  EXPECT_EQ(run(0), (1 + 100) / 2.0f) << "applying twice changes nothing";
  EXPECT_NEAR(glm::angle(pose(hull).rotation), glm::radians(90.0f), 1e-5);
  EXPECT_EQ(run(5), 100);
  EXPECT_EQ(pose(hull).rotation, glm::quat(0, 0, 1, 0));
}

TEST_F(Prefabs, WhatOnlyOneClipDrivesFadesFromAndToRest) {
  tank.nodes()[hatch].set_position({7, 7, 7});
  animator.play({.clip = reverse});
  run(0);
  animator.cross_fade({.clip = recoil}, 4);
  run(1);
  EXPECT_EQ(pose(hull).position, glm::vec3(75, 0, 0.5f));
  EXPECT_EQ(pose(barrel), (Pose{.position = {2, 0.75f, 0}, .scale = glm::vec3{1.5f}}));
  run(3);
  EXPECT_EQ(pose(hull), rest(hull));
  animator.play({.clip = drive});
  run(0);
  EXPECT_EQ(pose(barrel), rest(barrel));
  EXPECT_EQ(pose(hatch).position, glm::vec3(7, 7, 7)) << "no clip drives it";
}

TEST_F(Prefabs, AnInterruptedFadeGoesOnFromTheHeavierClip) {
  for (const auto& [seconds, x] : {std::pair{0.25f, 0.25f}, {0.75f, 100.0f}}) {
    animator.play({.clip = drive});
    animator.cross_fade({.clip = reverse}, 1);
    run(seconds);
    animator.cross_fade({.clip = recoil}, 1);
    EXPECT_EQ(run(0), x);
  }
}

TEST_F(Prefabs, KeyCursorsFollowTheTimeAndNeverChangeTheResult) {
  AnimationChannel channel{hull, AnimationPath::position, Interpolation::linear, {}, {}};
  for (int key = 0; key < 40; ++key) {
    const bool is_jump = key % 7 == 6;
    channel.times.push_back(static_cast<float>(is_jump ? key - 1 : key));
    channel.values.emplace_back(key * key, 0, 0, 0);
  }
  const CompiledClip clip = *CompiledClip::compile({"long", {channel}});
  for (int quarter = -2; quarter < 162; ++quarter) {
    const float time = static_cast<float>(quarter) / 4;
    clip.apply(time, tank.nodes());
    const Pose searched = pose(hull);
    for (std::uint32_t hint = 0; hint < 43; ++hint) {
      KeyCursors cursors{{hint - 1}};
      clip.apply(time, tank.nodes(), cursors);
      ASSERT_EQ(pose(hull), searched) << "at " << time << " from key " << hint - 1;
      if (time >= 0 && time < clip.duration()) {
        ASSERT_TRUE(channel.times[cursors.keys[0]] <= time && time < channel.times[cursors.keys[0] + 1]);
      }
    }
  }
}

TEST_F(PrefabsDeathTest, MisuseNamesItsRule) {
  SceneGraph other;
  EXPECT_DEATH(std::ignore = other.instantiate(prefab, tank.nodes()), "weft: .*same scene graph");
  EXPECT_DEATH(run(-1), "weft: .*not negative");
  EXPECT_DEATH(animator.cross_fade({}, -1), "weft: a cross-fade takes");
  animator.set_speed(std::numeric_limits<float>::infinity());
  EXPECT_DEATH(run(1), "weft: .*are finite");
  animator.play({.clip = 3});
  EXPECT_DEATH(run(1), "weft: .*a clip that its prefab has");
}

}  // namespace
}  // namespace weft::test
