#include "level/support.hpp"

namespace weft::test {
namespace {

TEST(Level, NodesFollowTheWorldsParentsAndKeepTheirLocalValues) {
  Stage stage;
  const Entity ship = stage.thing_at(100);
  const Entity boat = stage.thing_at(200);
  const Entity crate = stage.thing_at(1, ship);
  EXPECT_EQ(stage.x_of(crate), 101);
  ASSERT_TRUE(stage.world().set_parent(crate, boat));
  EXPECT_EQ(stage.x_of(crate), 201);
  stage.world().clear_parent(crate);
  EXPECT_EQ(stage.x_of(crate), 1);
}

TEST(Level, EntitiesWithNoNodeArePassedOver) {
  Stage stage;
  const Entity ship = stage.thing_at(100);
  const Entity hold = stage.group(ship);
  const Entity shelf = stage.group(hold);
  const Entity crate = stage.thing_at(1, shelf);
  const Entity barrel = stage.thing_at(2, hold);
  EXPECT_EQ(stage.x_of(crate), 101);

  ASSERT_TRUE(stage.world().set_parent(hold, stage.thing_at(200)));
  EXPECT_EQ(stage.x_of(crate), 201);
  EXPECT_EQ(stage.x_of(barrel), 202);

  stage.world().add(shelf, Transform{});
  EXPECT_EQ(stage.x_of(crate), 201);
}

TEST(Level, AddingReplacingOrRemovingATransformMovesWhatIsBelow) {
  Stage stage;
  const Entity deck = stage.group(stage.thing_at(100));
  const Entity crate = stage.thing_at(1, deck);
  stage.world().add(deck, stage.node_at(10));
  EXPECT_EQ(stage.x_of(crate), 111);
  stage.world().add(deck, stage.node_at(20));
  EXPECT_EQ(stage.x_of(crate), 121);
  stage.world().remove<Transform>(deck);
  EXPECT_EQ(stage.x_of(crate), 101);
  EXPECT_EQ(stage.graph().size(), 2U);
}

TEST(Level, AnInstanceHangsFromItsEntitysTransformOrElseFromItsPlace) {
  Stage stage;
  const Entity knight = stage.under(stage.thing_at(100), stage.knight_at(10));
  EXPECT_EQ(stage.x_of(stage.bone(knight, hand)), 117);
  stage.world().remove<Transform>(knight);
  EXPECT_EQ(stage.x_of(stage.bone(knight, hand)), 107);
  stage.world().add(knight, stage.graph().instantiate(skeleton()), stage.node_at(20));
  EXPECT_EQ(stage.x_of(stage.bone(knight, hand)), 127);
}

TEST(Level, DestroyingOrClearingDropsTheNodes) {
  Stage stage;
  const Entity knight = stage.knight_at(10);
  const Entity sword = stage.thing_at(0);
  ASSERT_TRUE(stage.attach(sword, stage.bone(knight, hand)));
  stage.thing_at(1, stage.group(stage.thing_at(5)));
  stage.world().destroy(knight);
  EXPECT_FALSE(stage.world().alive(sword));
  EXPECT_EQ(stage.graph().size(), 2U);
  stage.world().clear();
  EXPECT_EQ(stage.graph().size(), 0U);
}

TEST(Level, AnEntityOnABoneIsItsOwnersChildAndMovesWithTheBone) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Entity sword = stage.thing_at(20);
  ASSERT_TRUE(stage.attach(sword, stage.bone(knight, hand)));
  EXPECT_EQ(stage.world().parent(sword), knight);
  EXPECT_EQ(stage.attachment(sword), stage.bone(knight, hand).id());
  stage.animate(0.5f);
  EXPECT_EQ(stage.x_of(sword), 131);

  stage.world().add(sword, stage.node_at(30));
  stage.world().add(knight, stage.node_at(200));
  EXPECT_EQ(stage.x_of(sword), 241);

  ASSERT_TRUE(stage.attach(sword, stage.node(knight)));
  EXPECT_FALSE(stage.attachment(sword));
  EXPECT_EQ(stage.x_of(sword), 230);
}

TEST(Level, AnAttachmentEndsWithANewParentOrWithTheInstance) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Entity grip = stage.group();
  const Entity sword = stage.thing_at(20, grip);
  const auto x_after = [&](auto change) {
    EXPECT_TRUE(stage.attach(grip, stage.bone(knight, hand)));
    EXPECT_EQ(stage.x_of(sword), 127);
    change();
    EXPECT_FALSE(stage.attachment(grip));
    return stage.x_of(sword);
  };
  EXPECT_EQ(x_after([&] { stage.world().clear_parent(grip); }), 20);
  EXPECT_EQ(x_after([&] { stage.under(stage.thing_at(300), grip); }), 320);
  EXPECT_EQ(x_after([&] { stage.world().add(knight, stage.graph().instantiate(skeleton())); }), 120);
  EXPECT_EQ(x_after([&] { stage.world().remove<PrefabInstance>(knight); }), 120);
}

TEST(Level, AnEntityOnTheGamesOwnNodeIsARoot) {
  Stage stage;
  Transform camera = stage.node_at(100);
  const Entity lamp = stage.thing_at(1, stage.thing_at(10));
  ASSERT_TRUE(stage.attach(lamp, camera));
  EXPECT_FALSE(stage.world().parent(lamp));
  EXPECT_EQ(stage.x_of(lamp), 101);
  camera = {};
  EXPECT_FALSE(stage.attachment(lamp));
  EXPECT_EQ(stage.x_of(lamp), 1);
}

TEST(Level, CyclesThroughBonesAndOtherNodesAreRefused) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Entity squire = stage.knight_at(10);
  ASSERT_TRUE(stage.attach(squire, stage.bone(knight, hand)));
  const Transform perch = stage.graph().create(stage.bone(squire, arm));
  const Entity hawk = stage.thing_at(1);
  ASSERT_TRUE(stage.attach(hawk, perch));
  const Entity army = stage.group();
  stage.under(army, knight);

  const std::uint64_t before = stage.hash();
  EXPECT_TRUE(fails_with(stage.attach(knight, stage.bone(knight, hand)), "cycle"));
  EXPECT_TRUE(fails_with(stage.attach(knight, stage.bone(squire, hand)), "cycle"));
  EXPECT_TRUE(fails_with(stage.attach(knight, perch), "cycle"));
  EXPECT_TRUE(fails_with(stage.attach(army, perch), "cycle"));
  EXPECT_TRUE(fails_with(stage.world().set_parent(knight, squire), "cycle"));
  EXPECT_TRUE(fails_with(stage.world().set_parent(knight, hawk), "cycle"));
  EXPECT_TRUE(fails_with(stage.world().set_parent(army, hawk), "cycle"));
  EXPECT_TRUE(fails_with(stage.bone(knight, arm).set_parent(perch), "cycle"));
  EXPECT_TRUE(fails_with(stage.attach({}, perch), "not alive"));
  EXPECT_EQ(stage.hash(), before);
  EXPECT_EQ(stage.x_of(hawk), 121);
}

TEST(Level, TheNodesOfAnEntityRefuseToBeReparentedThroughTheirHandles) {
  Stage stage;
  const Entity knight = stage.under(stage.thing_at(100), stage.knight_at(10));
  const Transform other = stage.node_at(500);
  stage.graph().update();
  const std::uint64_t before = stage.hash();
  EXPECT_TRUE(fails_with(stage.node(knight).set_parent(other), "World::set_parent"));
  EXPECT_TRUE(fails_with(stage.node(knight).set_parent_keeping_world(other), "World::set_parent"));
  EXPECT_TRUE(fails_with(stage.node(knight).clear_parent_keeping_world(), "World::clear_parent"));
  EXPECT_TRUE(fails_with(stage.bone(knight, hips).set_parent(other), "World::set_parent"));
  EXPECT_EQ(stage.hash(), before);
  EXPECT_TRUE(stage.bone(knight, hand).set_parent(other));
  EXPECT_DEATH(stage.node(knight).clear_parent(), "weft: the node of an entity is moved through the entity");
}

TEST(Level, AHandleThatLeavesItsEntityIsFreeAgain) {
  Stage stage;
  const Entity ship = stage.thing_at(100);
  const Entity crate = stage.thing_at(1, ship);
  Transform wreck = std::move(stage.node(ship));
  stage.world().remove<Transform>(ship);
  EXPECT_EQ(stage.x_of(crate), 1);
  EXPECT_TRUE(wreck.set_parent(stage.node(crate)));
}

TEST(Level, AHandleMayPassFromOneEntityToAnother) {
  Stage stage;
  const Entity ship = stage.thing_at(100);
  const Entity crate = stage.thing_at(1, ship);
  const Entity boat = stage.group();
  const Entity oar = stage.thing_at(2, boat);
  stage.world().add(boat, std::move(stage.node(ship)));
  EXPECT_EQ(stage.x_of(crate), 1);
  EXPECT_EQ(stage.x_of(oar), 102);
  EXPECT_TRUE(succeeds(save(stage)));
}

TEST(Level, ARootThatIsGivenANodeWithAParentGoesThere) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Entity plume = stage.world().create(stage.graph().create(stage.node(knight)));
  const Entity puppet = stage.world().create(stage.graph().instantiate(skeleton(), stage.bone(knight, hand)));
  EXPECT_EQ(stage.world().parent(plume), knight);
  EXPECT_EQ(stage.world().parent(puppet), knight);
  EXPECT_EQ(stage.attachment(puppet), stage.bone(knight, hand).id());
  EXPECT_EQ(stage.x_of(stage.bone(puppet, hand)), 114);

  const Entity flag = stage.group(stage.thing_at(200));
  stage.world().add(flag, stage.graph().create(stage.node(knight)));
  EXPECT_EQ(stage.x_of(flag), 200);
}

TEST(Level, TheNewOwnerOfANodeAdoptsWhatIsAttachedToIt) {
  Stage stage;
  PrefabInstance body = stage.graph().instantiate(skeleton());
  const Entity sword = stage.thing_at(20);
  ASSERT_TRUE(stage.attach(sword, body.nodes()[hand]));
  const Entity knight = stage.world().create(std::move(body), stage.node_at(100));
  EXPECT_EQ(stage.world().parent(sword), knight);
  EXPECT_EQ(stage.x_of(sword), 127);
}

TEST(Level, ANodeThatWasAboveItsNewOwnerComesDown) {
  Stage stage;
  for (const bool is_direct : {true, false}) {
    Transform top = stage.node_at(100);
    const Transform middle = stage.graph().create(top);
    const Entity parent = stage.thing_at(10);
    ASSERT_TRUE(stage.attach(parent, is_direct ? top : middle));
    const Entity child = stage.group(parent);
    stage.world().add(child, std::move(top));
    EXPECT_EQ(stage.x_of(parent), 10);
    EXPECT_EQ(stage.x_of(child), 110);
    EXPECT_TRUE(succeeds(save(stage)));
  }
}

TEST(Level, CommandsKeepBothInStep) {
  Stage stage;
  const Entity ship = stage.thing_at(100);
  const Entity crate = stage.thing_at(1, ship);
  const Entity barrel = stage.thing_at(2, ship);
  const Entity doomed = stage.knight_at(0);
  Entity sword;

  Schedule schedule{stage.world()};
  schedule.add("equip", [&](Commands& commands) {
    PrefabInstance body = stage.graph().instantiate(skeleton());
    const Transform& palm = body.nodes()[hand];
    const Pending knight = commands.create(stage.node_at(10), std::move(body));
    const Pending blade = commands.create(stage.node_at(20));
    commands.set_parent(knight, ship);
    stage.attach(commands, blade, palm);
    commands.then(blade, [&](World&, Entity made) { sword = made; });
    commands.add(ship, stage.node_at(200));
    commands.clear_parent(barrel);
    commands.destroy(doomed);
  });
  ASSERT_TRUE(schedule.run());
  EXPECT_EQ(stage.x_of(sword), 237);
  EXPECT_EQ(stage.x_of(crate), 201);
  EXPECT_EQ(stage.x_of(barrel), 2);
  EXPECT_EQ(stage.graph().size(), 8U);
}

TEST(Level, CommandsThatCannotAttachAreReported) {
  Stage stage;
  const Entity knight = stage.knight_at(100);
  const Transform perch = stage.graph().create(stage.bone(knight, arm));
  const Entity hawk = stage.thing_at(1);
  ASSERT_TRUE(stage.attach(hawk, perch));
  std::vector<SkipReason> reasons;
  stage.world().on_skipped_command([&](const SkippedCommand& skipped) { reasons.push_back(skipped.reason); });

  const std::uint64_t before = stage.hash();
  Commands commands{stage.world()};
  stage.attach(commands, knight, perch);
  commands.set_parent(knight, hawk);
  stage.attach(commands, knight, stage.graph().create());
  stage.attach(commands, Entity{}, perch);
  commands.apply();
  EXPECT_EQ(reasons, (std::vector{SkipReason::cycle, SkipReason::cycle, SkipReason::dropped_node,
                                  SkipReason::dead_entity}));
  EXPECT_EQ(stage.hash(), before);
}

TEST(Level, LongChainsOfEntitiesWithNoNodeAreBuiltFromEitherEnd) {
  Stage stage;
  Entity lowest = stage.thing_at(100);
  Entity highest = stage.thing_at(1);
  const Entity leaf = highest;
  for (int link = 0; link < 20'000; ++link) {
    lowest = stage.group(lowest);
    const Entity above = stage.group();
    stage.under(above, std::exchange(highest, above));
  }
  stage.under(lowest, highest);
  EXPECT_EQ(stage.x_of(leaf), 101);
  EXPECT_TRUE(succeeds(save(stage)));
}

TEST(Level, ANameMeansOnePrefab) {
  Stage stage;
  const Prefab other = make_skeleton();
  EXPECT_TRUE(stage.add_prefab("skeleton", Prefab{skeleton()}));
  EXPECT_TRUE(fails_with(stage.add_prefab("skeleton", other), "'skeleton'"));
  EXPECT_TRUE(fails_with(stage.add_prefab("", other), "empty"));
  stage.remove_prefab("skeleton");
  EXPECT_EQ(stage.find_prefab("skeleton"), nullptr);
  EXPECT_TRUE(stage.add_prefab("skeleton", other));
  EXPECT_EQ(stage.find_prefab("skeleton")->clips().data(), other.clips().data());
}

TEST(LevelDeathTest, BrokenContractsAbort) {
  Stage stage;
  SceneGraph other;
  const Entity crate = stage.thing_at(1);
  const Transform mount = stage.node_at(0);
  EXPECT_DEATH(stage.world().create(other.create()), "must belong to the Level's graph");
  EXPECT_DEATH((void)stage.attach(crate, other.create()), "same scene graph");
  EXPECT_DEATH(stage.world().query<>().each([&](Entity entity) { (void)stage.attach(entity, mount); }),
               "Level::attach.. is a structural change");
}

}  // namespace
}  // namespace weft::test
