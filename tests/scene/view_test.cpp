// SceneView: the tree and the changes, as of the last update.
#include <map>
#include <set>
#include <tuple>

#include "scene/support.hpp"

namespace weft::test {
namespace {

using Ids = std::set<NodeId>;

class View : public testing::Test {
 protected:
  Ids children_of(const Transform& node) const {
    Ids ids;
    view.for_each_child(node.id(), [&](NodeId id) { EXPECT_TRUE(ids.insert(id).second); });
    return ids;
  }

  Ids changes(ChangeCursor& since) const {
    Ids ids;
    view.for_each_change(since, [&](std::span<const NodeId> nodes, std::span<const glm::mat4> worlds) {
      ASSERT_EQ(nodes.size(), worlds.size());
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        EXPECT_TRUE(ids.insert(nodes[i]).second);
        EXPECT_EQ(worlds[i], view.world_matrix(nodes[i]));
      }
    });
    return ids;
  }

  Ids roots() const { return {view.roots().begin(), view.roots().end()}; }

  SceneGraph graph;
  const SceneView view = graph.view();
  ChangeCursor cursor;
  Transform ship = graph.create();
  Transform turret = graph.create(ship);
  Transform mast = graph.create(ship);
  Transform gun = graph.create(turret);
};
using ViewDeathTest = View;

TEST_F(View, IsEmptyBeforeTheFirstUpdate) {
  EXPECT_EQ(roots(), Ids{});
  EXPECT_EQ(changes(cursor), Ids{});
  EXPECT_FALSE(view.contains(ship.id()));
  EXPECT_FALSE(view.contains({}));
  EXPECT_FALSE(view.contains({0xffff'ffff, 1}));
}

TEST_F(View, ShowsTheTreeOfTheLastUpdateWhateverIsEditedSince) {
  graph.update();
  const NodeId old_mast = mast.id();
  mast = graph.create(turret);
  gun.clear_parent();
  EXPECT_EQ(roots(), Ids{ship.id()});
  EXPECT_EQ(children_of(ship), (Ids{turret.id(), old_mast}));
  EXPECT_EQ(children_of(turret), Ids{gun.id()});
  EXPECT_EQ(view.parent(gun.id()), turret.id());
  EXPECT_EQ(view.parent(old_mast), ship.id());
  EXPECT_FALSE(view.contains(mast.id()));

  graph.update();
  EXPECT_EQ(roots(), (Ids{ship.id(), gun.id()}));
  EXPECT_EQ(children_of(ship), Ids{turret.id()});
  EXPECT_EQ(children_of(turret), Ids{mast.id()});
  EXPECT_EQ(view.parent(gun.id()), NodeId{});
  EXPECT_FALSE(view.contains(old_mast));
}

TEST_F(View, AnIdIsFixedFromCreationAndNeverNamesALaterNode) {
  Ids seen;
  for (int round = 0; round < 12; ++round) {
    gun = graph.create(turret);
    const NodeId id = gun.id();
    if (round % 3 != 0) {  // the others are dropped before they have had one
      graph.update();
      EXPECT_EQ(gun.id(), id);
      EXPECT_TRUE(view.contains(id));
      EXPECT_TRUE(std::ranges::none_of(seen, [&](NodeId old) { return view.contains(old); }));
    }
    EXPECT_TRUE(seen.insert(id).second);
    EXPECT_LT(id.index, 7U) << "indices are used again";
  }
}

TEST_F(View, EachCursorSeesWhatChangedSinceItsOwnLastLook) {
  ChangeCursor slow;
  graph.update();
  const Ids all{ship.id(), turret.id(), mast.id(), gun.id()};
  EXPECT_EQ(changes(cursor), all);
  EXPECT_EQ(changes(slow), all);

  turret.translate({1, 0, 0});
  EXPECT_EQ(changes(cursor), Ids{});
  graph.update();
  EXPECT_EQ(changes(cursor), (Ids{turret.id(), gun.id()}));
  mast.translate({1, 0, 0});
  graph.update();
  graph.update();
  EXPECT_EQ(changes(cursor), Ids{mast.id()});
  EXPECT_EQ(changes(slow), (Ids{turret.id(), mast.id(), gun.id()}));
}

TEST_F(View, ACursorMissesNothingHoweverLongItWaits) {
  graph.update();
  changes(cursor);
  gun.translate({1, 0, 0});
  for (int update = 0; update < 66'000; ++update) {
    graph.update();
  }
  EXPECT_EQ(changes(cursor), Ids{gun.id()});
}

TEST_F(View, NodesThatLieSideBySideComeAsOneSpan) {
  std::vector<Transform> rivets(5000);
  std::ranges::generate(rivets, [&] { return graph.create(gun); });
  graph.update();
  std::vector<std::size_t> sizes;
  view.for_each_change(cursor, [&](auto nodes, auto /*worlds*/) { sizes.push_back(nodes.size()); });
  EXPECT_EQ(sizes, (std::vector<std::size_t>{1, 2, 1, 5000}));
}

TEST_F(View, NodesBetweenTwoThatChangedAreNotListed) {
  std::vector<Transform> rivets(20);
  std::ranges::generate(rivets, [&] { return graph.create(gun); });
  for (std::size_t gap = 1; gap < rivets.size(); ++gap) {
    graph.update();
    changes(cursor);
    rivets[0].translate({1, 0, 0});
    rivets[gap].translate({1, 0, 0});
    graph.update();
    ASSERT_EQ(changes(cursor), (Ids{rivets[0].id(), rivets[gap].id()}));
  }
}

TEST_F(View, ACopyThatIsFedOnlyTheChangesStaysRight) {
  std::mt19937 random{7};
  std::vector<Transform> nodes(6000);
  std::ranges::generate(nodes, [&] { return graph.create(); });
  const auto pick = [&]() -> Transform& { return nodes[random() % nodes.size()]; };
  std::map<NodeId, glm::mat4> copy;
  for (int frame = 0; frame < 40; ++frame) {
    // The last of a row are the ones that fill its gaps, perhaps in a block where nothing else changes.
    nodes[nodes.size() - 1 - random() % 100].set_pose(random_pose(random));
    pick().set_pose(random_pose(random));
    pick() = graph.create(pick());
    for (int edit = 0; edit < frame % 4; ++edit) {
      std::ignore = pick().set_parent(pick());
    }
    graph.update();
    if (frame % 5 == 4) {
      for (const NodeId id : changes(cursor)) {
        copy[id] = view.world_matrix(id);
      }
      for (const Transform& node : nodes) {
        ASSERT_TRUE(copy[node.id()] == node.world_matrix()) << "frame " << frame;
      }
    }
  }
}

TEST_F(View, AChangeIsNotLostWhenItsNodeFillsAGapFarAway) {
  std::vector<Transform> rivets(5000);
  std::ranges::generate(rivets, [&] { return graph.create(gun); });
  graph.update();
  changes(cursor);
  Ids moved;
  for (Transform* end : {&rivets.front(), &rivets.back()}) {
    end->translate({1, 0, 0});
    moved.insert(end->id());
  }
  graph.update();
  rivets[2500] = {};
  graph.update();
  EXPECT_EQ(changes(cursor), moved);
}

TEST_F(ViewDeathTest, MisuseNamesItsRule) {
  EXPECT_DEATH(view.parent(ship.id()), "weft: .*ask contains");
  graph.update();
  EXPECT_DEATH(view.for_each_child(ship.id(), [&](NodeId) { graph.update(); }), "weft: .*SceneView visits");
  EXPECT_DEATH(view.for_each_change(cursor, [&](auto, auto) { graph.update(); }), "weft: .*SceneView visits");
  const SceneGraph other;
  other.view().for_each_change(cursor, [](auto, auto) {});
  EXPECT_DEATH(changes(cursor), "weft: a ChangeCursor belongs");
}

}  // namespace
}  // namespace weft::test
