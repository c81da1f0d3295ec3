// The everyday operations of a Transform, and those that go between world space and a parent's.
#include <limits>

#include "scene/support.hpp"

namespace weft::test {
namespace {

/// Any rotation, and a scale that is the same on every axis, so that nothing under it shears.
Pose even_pose(std::mt19937& random) {
  Pose pose = random_pose(random);
  pose.scale = glm::vec3{2 * pose.scale.x};
  return pose;
}

class WorldSpace : public testing::Test {
 protected:
  void update_with(const Pose& parent_pose, const Pose& child_pose) {
    parent.set_pose(parent_pose);
    child.set_pose(child_pose);
    graph.update();
  }

  /// The call has failed for `cause`, and the child is where it was, under its parent.
  void expect_refusal(FunctionRef<Result<void>()> call, std::string_view cause) {
    const Pose before = child.pose();
    EXPECT_TRUE(fails_with(call(), cause));
    EXPECT_EQ(child.pose(), before);
    graph.update();
    EXPECT_EQ(graph.view().parent(child.id()), parent.id());
  }

  const glm::quat eighth_turn = glm::angleAxis(glm::radians(45.0f), glm::vec3{0, 0, 1});
  std::mt19937 random{5};
  SceneGraph graph;
  Transform parent = graph.create();
  Transform child = graph.create(parent);
  Transform other = graph.create();
};

TEST_F(WorldSpace, TranslateIsAlongTheParentsAxesAndRotateAboutTheNodesOwn) {
  const glm::quat about_x = glm::angleAxis(1.0f, glm::vec3{1, 0, 0});
  update_with({}, {.position = {1, 0, 0}, .rotation = eighth_turn});
  child.translate({0, 2, 0});
  child.rotate(about_x);
  graph.update();
  EXPECT_TRUE(
      is_near(child.world_matrix(), matrix_of({{1, 2, 0}, eighth_turn}) * matrix_of({.rotation = about_x})));
}

TEST_F(WorldSpace, RepeatedRotationDoesNotDrift) {
  for (int turn = 0; turn < 10'000; ++turn) {
    child.rotate(eighth_turn * 1.0001f);
  }
  EXPECT_NEAR(glm::length(child.rotation()), 1, 1e-6);
}

TEST_F(WorldSpace, WorldPositionRotationAndScaleMakeUpTheWorldMatrix) {
  for (int round = 0; round < 200; ++round) {
    Pose pose = random_pose(random);
    pose.scale.y *= static_cast<float>(round % 3 - 1);  // mirrored, flat and plain in turn
    update_with(even_pose(random), pose);
    const Pose world{child.world_position(), child.world_rotation(), child.world_scale()};
    ASSERT_TRUE(is_near(child.world_matrix(), matrix_of(world))) << "round " << round;
    ASSERT_GE(std::min(world.scale.y, world.scale.z), 0) << "a mirror shows in x";
  }
}

TEST_F(WorldSpace, AWorldPoseOrPositionIsReachedUnderAnyEvenParent) {
  for (int round = 0; round < 200; ++round) {
    Pose above = even_pose(random);
    above.scale.z *= round % 2 == 0 ? 1.0f : -1.0f;
    update_with(above, {});
    Pose wanted = random_pose(random);
    ASSERT_TRUE(child.set_world_pose(wanted));
    graph.update();
    ASSERT_TRUE(is_near(child.world_matrix(), matrix_of(wanted))) << "round " << round;

    wanted.position *= 5;
    ASSERT_TRUE(child.set_world_position(wanted.position));
    graph.update();
    ASSERT_TRUE(is_near(child.world_matrix(), matrix_of(wanted))) << "round " << round;
  }
}

TEST_F(WorldSpace, AParentThatHasMovedSinceTheUpdateCarriesTheNodeAlong) {
  update_with({.position = {10, 0, 0}}, {});
  parent.translate({0, 7, 0});
  ASSERT_TRUE(child.set_world_position({1, 0, 0}));
  graph.update();
  EXPECT_EQ(child.world_position(), glm::vec3(1, 7, 0));
}

TEST_F(WorldSpace, AnOrphanIsInWorldSpaceAtOnce) {
  update_with({.position = {10, 0, 0}}, {});
  parent = {};
  ASSERT_TRUE(child.set_world_position({1, 0, 0}));
  EXPECT_EQ(child.position(), glm::vec3(1, 0, 0));
}

TEST_F(WorldSpace, LookAtAimsMinusZUnderParentsThatMirrorAndStretch) {
  for (int round = 0; round < 200; ++round) {
    Pose above = random_pose(random);
    above.scale.x *= round % 2 == 0 ? 3.0f : -3.0f;
    update_with(above, even_pose(random));
    const glm::vec3 target = random_pose(random).position * 20.0f;
    ASSERT_TRUE(child.look_at(target));
    graph.update();
    const glm::mat3 axes{child.world_matrix()};
    const glm::vec3 ahead = glm::normalize(target - child.world_position());
    ASSERT_LT(glm::distance(-glm::normalize(axes[2]), ahead), 1e-4f) << "round " << round;
    const glm::vec3 side = glm::normalize(glm::cross(ahead, {0, 1, 0}));
    ASSERT_NEAR(glm::dot(glm::normalize(axes[1]), side), 0, 1e-4) << "it does not roll";
    ASSERT_GT(glm::dot(axes[1], glm::cross(side, ahead)), 0) << "it is upright";
  }
}

TEST_F(WorldSpace, LookAtNeedsADirectionThatIsNotUp) {
  update_with({}, {.position = {1, 2, 3}});
  expect_refusal([&] { return child.look_at({1, 2, 3}); }, "the point where it is");
  expect_refusal([&] { return child.look_at({1, 9, 3}); }, "up direction");
  expect_refusal([&] { return child.look_at({0, 0, 0}, {0, 0, 0}); }, "up direction");
}

TEST_F(WorldSpace, AChildLeavesAMirroredParentWithItsMatrixAndHandedness) {
  for (int round = 0; round < 100; ++round) {
    ASSERT_TRUE(child.set_parent(parent));
    update_with({.scale = {-1, 1, 1}}, round == 0 ? Pose{.position = {2, 0, 0}} : even_pose(random));
    const glm::mat4 before = child.world_matrix();
    ASSERT_TRUE(child.clear_parent_keeping_world());
    graph.update();
    ASSERT_FALSE(graph.view().parent(child.id()));
    ASSERT_TRUE(is_near(child.world_matrix(), before)) << "round " << round;
    ASSERT_LT(glm::determinant(child.world_matrix()), -0.9f);
  }
}

TEST_F(WorldSpace, ANodeStaysPutAsItGoesFromParentToParent) {
  update_with(even_pose(random), random_pose(random));
  const glm::mat4 before = child.world_matrix();
  for (int round = 0; round < 20; ++round) {
    std::swap(parent, other);
    parent.set_pose(even_pose(random));
    graph.update();
    ASSERT_TRUE(child.set_parent_keeping_world(parent));
    graph.update();
    ASSERT_EQ(graph.view().parent(child.id()), parent.id());
    ASSERT_TRUE(is_near(child.world_matrix(), before)) << "round " << round;
    ASSERT_LT(child.scale().y, 0) << "a mirrored axis stays the one that it was";
  }
}

TEST_F(WorldSpace, KeepingTheWorldPoseTakesInLocalEditsAndNeedsNoUpdateOfTheNode) {
  other.set_position({0, 5, 0});
  update_with({.position = {10, 0, 0}}, {});
  Transform fresh = graph.create(parent);
  fresh.set_position({1, 0, 0});
  ASSERT_TRUE(fresh.set_parent_keeping_world(other));
  EXPECT_EQ(fresh.position(), glm::vec3(11, -5, 0));
}

TEST_F(WorldSpace, APoseThatWouldShearIsRefused) {
  update_with({.scale = {3, 1, 1}}, {.rotation = eighth_turn});
  expect_refusal([&] { return child.clear_parent_keeping_world(); }, "shear");
  expect_refusal([&] { return child.set_parent_keeping_world(other); }, "shear");
  expect_refusal([&] { return child.set_world_pose({.rotation = eighth_turn}); }, "shear");
  EXPECT_TRUE(child.set_parent_keeping_world(parent)) << "it is there already";
}

TEST_F(WorldSpace, AFlatParentHasNoSpaceToWorkIn) {
  update_with({.rotation = eighth_turn, .scale = {1, 0, 1}}, {});
  expect_refusal([&] { return child.set_world_position({1, 1, 1}); }, "a scale is zero");
  expect_refusal([&] { return child.set_world_pose({}); }, "a scale is zero");
  expect_refusal([&] { return child.look_at({1, 1, 1}); }, "a scale is zero");
}

TEST_F(WorldSpace, AParentWithNoUpdateYetIsRefused) {
  graph.update();
  const Transform fresh = graph.create();
  expect_refusal([&] { return child.set_parent_keeping_world(fresh); }, "no world matrix yet");
}

TEST_F(WorldSpace, ValuesThatAreNotFiniteAreRefused) {
  update_with({.scale = glm::vec3{1e-10f}}, {});
  const glm::vec3 unknown{std::numeric_limits<float>::quiet_NaN()};
  expect_refusal([&] { return child.set_world_position({1e30f, 0, 0}); }, "not be finite");
  expect_refusal([&] { return child.set_world_pose({.scale = unknown}); }, "not be finite");
  expect_refusal([&] { return child.look_at(unknown); }, "not be finite");
}

TEST_F(WorldSpace, ACycleLeavesTheLocalValuesAloneToo) {
  const Transform grandchild = graph.create(child);
  update_with(even_pose(random), even_pose(random));
  expect_refusal([&] { return child.set_parent_keeping_world(grandchild); }, "cycle");
}

}  // namespace
}  // namespace weft::test
