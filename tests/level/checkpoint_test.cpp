#include <memory>

#include "level/support.hpp"
#include "snapshot/migration.hpp"

namespace weft::test {
namespace {

LevelCheckpoint checkpoint_of(const Level& level) {
  LevelCheckpoint checkpoint;
  EXPECT_TRUE(succeeds(checkpoint.take(level)));
  return checkpoint;
}

/// Every node of the view with its matrix, in the order of the rows.
std::vector<std::pair<NodeId, glm::mat4>> changes_of(const Level& level, ChangeCursor& cursor) {
  std::vector<std::pair<NodeId, glm::mat4>> changes;
  level.graph().view().for_each_change(cursor,
                                       [&](std::span<const NodeId> ids, std::span<const glm::mat4> worlds) {
                                         for (std::size_t i = 0; i < ids.size(); ++i) {
                                           changes.emplace_back(ids[i], worlds[i]);
                                         }
                                       });
  return changes;
}

auto view_of(const Level& level) {
  ChangeCursor cursor;
  return changes_of(level, cursor);
}

/// Frees and reuses ids, and fills more pages and rows than a small level has.
void churn(Stage& stage) {
  stage.world().clear();
  stage.graph().update();
  Entity parent;
  for (int i = 0; i < 1200; ++i) {
    parent = stage.thing_at(3, i % 400 < 100 ? parent : Entity{});
  }
  stage.graph().update();
  stage.knight_at(9);
}

TEST(LevelCheckpoint, DestroyedEntitiesComeBackWithTheirNodes) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Entity sword = stage.thing_at(20);
  ASSERT_TRUE(stage.attach(sword, stage.bone(knight, hand)));
  stage.animate(0.5f);
  stage.graph().update();
  const NodeId id = stage.node(sword).id();
  const std::vector<std::byte> bytes = stage.bytes();
  const Animator animator = *stage.world().get<Animator>(knight);
  const LevelCheckpoint checkpoint = checkpoint_of(stage);

  for (int round = 0; round < 2; ++round) {
    stage.animate(0.3f);
    churn(stage);
    ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
    EXPECT_EQ(stage.bytes(), bytes);
    EXPECT_EQ(stage.graph().size(), 5U);
    EXPECT_EQ(stage.node(sword).id(), id);
    EXPECT_EQ(stage.node(sword).world_position().x, 131);
    EXPECT_EQ(*stage.world().get<Animator>(knight), animator);
    stage.world().remove<PrefabInstance>(knight);
    EXPECT_EQ(stage.x_of(sword), 120);
  }
}

TEST(LevelCheckpoint, WhatFollowsDoesNotDependOnDiscardedTicks) {
  const auto begin = [](Stage& stage) {
    const Entity ship = stage.thing_at(100);
    const Entity doomed = stage.knight_at(1);
    const Entity moved = stage.thing_at(2);
    stage.world().destroy(stage.knight_at(3));
    stage.graph().update();
    // These wait for the next update.
    stage.node(ship).translate({50, 0, 0});
    stage.world().destroy(doomed);
    stage.under(ship, moved);
    stage.thing_at(4, moved);
  };
  Stage straight;
  Stage rolled;
  begin(straight);
  begin(rolled);
  const LevelCheckpoint checkpoint = checkpoint_of(rolled);
  churn(rolled);
  ASSERT_TRUE(succeeds(checkpoint.restore(rolled)));

  for (int tick = 0; tick < 4; ++tick) {
    EXPECT_EQ(view_of(rolled), view_of(straight));
    EXPECT_EQ(rolled.hash(), straight.hash());
    for (int i = 0; i < 60; ++i) {
      const Entity made = straight.knight_at(7);
      ASSERT_EQ(rolled.knight_at(7), made);
      ASSERT_EQ(rolled.bone(made, hand).id(), straight.bone(made, hand).id());
    }
    straight.graph().update();
    rolled.graph().update();
  }
}

TEST(LevelCheckpoint, ALargeLevelComesBackAfterItsRowsAreGoneAndInAnotherLevel) {
  Stage stage;
  churn(stage);
  const auto view = view_of(stage);
  const LevelCheckpoint checkpoint = checkpoint_of(stage);
  const std::uint64_t hash = stage.hash();
  stage.world().clear();
  stage.graph().update();

  Stage other;
  for (Stage* target : {&stage, &other}) {
    ASSERT_TRUE(succeeds(checkpoint.restore(*target)));
    EXPECT_EQ(target->hash(), hash);
    EXPECT_EQ(view_of(*target), view);
    target->world().query<Transform>().each([](Transform& node) { node.translate({1, 0, 0}); });
    target->graph().update();
  }
  EXPECT_EQ(view_of(stage), view_of(other));
}

TEST(LevelCheckpoint, TheGamesHandlesGetTheirPosesAndParentsBack) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  Transform camera = stage.graph().create(stage.bone(knight, hand));
  stage.graph().update();
  Transform newborn = stage.graph().create(camera);
  newborn.set_position({20, 0, 0});
  const NodeId id = camera.id();
  const LevelCheckpoint checkpoint = checkpoint_of(stage);

  newborn.clear_parent();
  newborn.set_position({5, 0, 0});
  ASSERT_TRUE(camera.set_parent(newborn));
  camera.set_position({6, 0, 0});
  churn(stage);
  ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
  EXPECT_EQ(camera.id(), id);
  EXPECT_EQ(camera.pose(), Pose{});
  EXPECT_EQ(camera.world_position().x, 107);
  EXPECT_EQ(newborn.world_matrix(), glm::mat4{1});
  EXPECT_EQ(stage.x_of(newborn), 127);
}

TEST(LevelCheckpoint, NewerHandlesCanBeDroppedAtAnyTime) {
  for (int delay = 0; delay < 4; ++delay) {
    Stage stage;
    const Entity knight = stage.knight_at(100);
    const LevelCheckpoint checkpoint = checkpoint_of(stage);
    const std::uint64_t hash = stage.hash();

    // The first takes the knight's own ids, and the last is deeper than the rows that are kept.
    stage.world().clear();
    stage.graph().update();
    auto instance = std::make_unique<PrefabInstance>(stage.graph().instantiate(skeleton()));
    std::vector<Transform> newer;
    newer.push_back(stage.graph().create());
    while (newer.size() < 100) {
      newer.push_back(stage.graph().create(newer.back()));
    }
    stage.graph().update();
    ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
    EXPECT_EQ(stage.graph().size(), 4U);

    if (delay >= 1) {
      stage.world().destroy(stage.knight_at(1));
      stage.graph().update();
    }
    if (delay >= 2) {
      churn(stage);
    }
    if (delay == 3) {
      ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
    }
    instance.reset();
    newer.clear();
    if (delay != 2) {
      EXPECT_EQ(stage.graph().size(), 4U);
      EXPECT_EQ(stage.x_of(stage.bone(knight, hand)), 107);
    }
    ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
    EXPECT_EQ(stage.hash(), hash);
    stage.world().clear();
    EXPECT_EQ(stage.graph().size(), 0U);
  }
}

TEST(LevelCheckpoint, AHandleIsGoodAgainInACheckpointThatHasIt) {
  Stage stage;
  const LevelCheckpoint early = checkpoint_of(stage);
  const Transform camera = stage.node_at(100);
  const LevelCheckpoint late = checkpoint_of(stage);
  ASSERT_TRUE(succeeds(early.restore(stage)));
  EXPECT_EQ(stage.graph().size(), 0U);
  ASSERT_TRUE(succeeds(late.restore(stage)));
  EXPECT_EQ(stage.x_of(camera), 100);
}

TEST(LevelCheckpoint, ADroppedNodeComesBackOnlyIfAnEntityHangsFromIt) {
  Stage stage;
  Transform rig = stage.node_at(100);
  Transform spark = stage.node_at(5);
  const Entity lamp = stage.thing_at(1);
  ASSERT_TRUE(stage.attach(lamp, rig));
  const LevelCheckpoint checkpoint = checkpoint_of(stage);
  const std::uint64_t hash = stage.hash();
  rig = {};
  spark = {};
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
    EXPECT_EQ(stage.hash(), hash);
    EXPECT_EQ(stage.x_of(lamp), 101);
    EXPECT_EQ(stage.graph().size(), 2U);
  }
}

TEST(LevelCheckpoint, ARestoreFiresOneSignalAndChangesEverything) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  stage.thing_at(1);
  stage.graph().update();
  const LevelCheckpoint checkpoint = checkpoint_of(stage);
  stage.world().destroy(knight);
  stage.graph().update();

  const auto changed = stage.world().query<Changed<Transform>>();
  changed.each([](Entity) {});
  ChangeCursor cursor;
  changes_of(stage, cursor);
  int signals = 0;
  stage.world().on_add<Transform>([](Entity) { ADD_FAILURE() << "a restore fired on_add"; });
  stage.world().on_remove<Transform>([](Entity) { ADD_FAILURE() << "a restore fired on_remove"; });
  stage.world().on_restore([&] {
    ++signals;
    EXPECT_EQ(stage.bone(knight, hand).world_position().x, 107);
  });
  ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
  EXPECT_EQ(signals, 1);
  EXPECT_EQ(changed.count(), 2U);
  EXPECT_EQ(changes_of(stage, cursor).size(), 5U);
  EXPECT_TRUE(changes_of(stage, cursor).empty());
}

TEST(LevelCheckpoint, OneThatIsEmptyOrFromBeforeAReloadIsRefused) {
  struct Secret {
    std::unique_ptr<int> value;
  };
  Stage stage;
  const Entity knight = stage.knight_at(100);
  EXPECT_TRUE(fails_with(LevelCheckpoint{}.restore(stage), "empty"));
  LevelCheckpoint failed = checkpoint_of(stage);
  const LevelCheckpoint stale = checkpoint_of(stage);
  stage.world().add(knight, Secret{});
  EXPECT_TRUE(fails_with(failed.take(stage), "Secret"));
  EXPECT_TRUE(failed.empty());
  stage.world().remove<Secret>(knight);

  stage.node(knight).set_position({200, 0, 0});
  static constexpr char module = 0;
  const detail::ImageTypes image{&module, nullptr};
  World* const world = &stage.world();
  ASSERT_TRUE(succeeds(detail::change_image({&world, 1}, image, &image, &image, {})));
  EXPECT_TRUE(fails_with(stale.restore(stage), "reload"));
  EXPECT_TRUE(fails_with(failed.restore(stage), "empty"));
  EXPECT_EQ(stage.x_of(stage.bone(knight, hand)), 207);
}

TEST(LevelCheckpointDeathTest, ANewerHandleCannotBeUsedToEditTheTree) {
  Stage stage;
  const LevelCheckpoint checkpoint = checkpoint_of(stage);
  Transform newer = stage.graph().create();
  ASSERT_TRUE(succeeds(checkpoint.restore(stage)));
  EXPECT_DEATH(newer.clear_parent(), "may only be dropped");
  EXPECT_DEATH((void)stage.graph().create(newer), "may only be dropped");
  EXPECT_DEATH(stage.world().create(std::move(newer)), "may only be dropped");
}

}  // namespace
}  // namespace weft::test
