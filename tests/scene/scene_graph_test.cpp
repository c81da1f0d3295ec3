// The promises of SceneGraph and Transform, one at a time.
#include <barrier>
#include <functional>
#include <iterator>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "scene/support.hpp"

namespace weft::test {
namespace {

static_assert(!std::is_copy_constructible_v<Transform> && std::is_nothrow_move_constructible_v<Transform>);

constexpr bool slow_build = WEFT_ASAN != 0 || WEFT_TSAN != 0 || detail::checked_build;

glm::vec3 world_position(const Transform& node) { return node.world_matrix()[3]; }

Transform at_x(Transform node, float x) {
  node.set_position({x, 0, 0});
  return node;
}

/// Each node is one unit along x from its parent.
std::vector<Transform> make_chain(SceneGraph& graph, std::size_t length) {
  std::vector<Transform> chain;
  chain.reserve(length);
  while (chain.size() < length) {
    chain.push_back(at_x(chain.empty() ? graph.create() : graph.create(chain.back()), 1));
  }
  return chain;
}

TEST(SceneGraph, AChildIsScaledRotatedAndMovedByItsParent) {
  SceneGraph graph;
  Transform ship = graph.create();
  Transform turret = graph.create(ship);
  ship.set_position({10, 0, 0});
  ship.set_rotation(glm::quat{0, 0, 0, 1});  // half a turn about z
  ship.set_scale({1, 3, 1});
  turret.set_position({0, 1, 0});
  graph.update();
  EXPECT_EQ(world_position(turret), glm::vec3(10, -3, 0));
}

TEST(SceneGraph, WorldMatricesAreThoseOfTheLastUpdate) {
  SceneGraph graph;
  const Transform parent = at_x(graph.create(), 100);
  Transform node = at_x(graph.create(), 1);
  EXPECT_EQ(node.world_matrix(), glm::mat4{1});
  graph.update();

  node.set_position({2, 0, 0});
  ASSERT_TRUE(node.set_parent(parent));
  EXPECT_EQ(world_position(node).x, 1);
  graph.update();
  EXPECT_EQ(world_position(node).x, 102);
}

TEST(SceneGraph, LocalValuesReadBackAtOnceAndSurviveAChangeOfRow) {
  SceneGraph graph;
  const Transform parent = graph.create();
  Transform node = graph.create();
  const Pose pose{{1, 2, 3}, {0, 1, 0, 0}, {4, 5, 6}};
  node.set_pose(pose);
  EXPECT_EQ(node.pose(), pose);
  graph.update();
  ASSERT_TRUE(node.set_parent(parent));
  graph.update();
  EXPECT_EQ((Pose{node.position(), node.rotation(), node.scale()}), pose);
}

TEST(SceneGraph, ANewNodeInheritsNothingFromADroppedOne) {
  SceneGraph graph;
  Transform node = at_x(graph.create(), 5);
  graph.update();
  node = {};
  graph.update();
  node = graph.create();
  EXPECT_EQ(node.pose(), Pose{});
  EXPECT_EQ(node.world_matrix(), glm::mat4{1});
}

TEST(SceneGraph, ADetachedChildHasItsLocalMatrix) {
  SceneGraph graph;
  std::vector<Transform> chain = make_chain(graph, 3);
  graph.update();
  chain[1].clear_parent();
  graph.update();
  EXPECT_EQ(world_position(chain[1]).x, 1);
  EXPECT_EQ(world_position(chain[2]).x, 2);
}

TEST(SceneGraph, AMirroredParentMirrorsItsChildAndCollapsesNoAxis) {
  SceneGraph graph;
  Transform parent = graph.create();
  Transform child = at_x(graph.create(parent), 2);
  parent.set_scale({-1, 1, 1});
  graph.update();
  const glm::mat4 mirrored = child.world_matrix();
  EXPECT_EQ(glm::determinant(mirrored), -1);

  child.clear_parent();
  child.set_pose({.position = {-2, 0, 0}, .scale = {-1, 1, 1}});
  graph.update();
  EXPECT_EQ(child.world_matrix(), mirrored);
}

TEST(SceneGraph, TheChildrenOfADroppedNodeBecomeRoots) {
  SceneGraph graph;
  std::vector<Transform> chain = make_chain(graph, 4);
  graph.update();
  chain[1] = {};
  EXPECT_EQ(graph.size(), 3U);
  EXPECT_TRUE(chain[0].set_parent(chain[3])) << "no longer its descendant, even before the update";
  graph.update();
  EXPECT_EQ(world_position(chain[2]).x, 1);
  EXPECT_EQ(world_position(chain[0]).x, 3);
}

TEST(SceneGraph, MovingAHandleMovesOwnershipAndDropsTheNodeItReplaces) {
  SceneGraph graph;
  std::vector<Transform> nodes = make_chain(graph, 2);
  nodes[1].set_position({7, 0, 0});
  nodes[0] = std::move(nodes[1]);
  EXPECT_FALSE(nodes[1]);
  EXPECT_EQ(graph.size(), 1U);
  graph.update();
  EXPECT_EQ(world_position(nodes[0]).x, 7);
}

TEST(SceneGraph, ACycleIsRefusedAndChangesNothing) {
  SceneGraph graph;
  std::vector<Transform> chain = make_chain(graph, 6);
  for (std::size_t below = 1; below < chain.size(); ++below) {
    const Result<void> moved = chain[1].set_parent(chain[below]);
    ASSERT_FALSE(moved);
    EXPECT_NE(moved.error().message.find("cycle"), std::string::npos);
  }
  graph.update();
  EXPECT_EQ(world_position(chain.back()).x, 6);
}

TEST(SceneGraph, OfTwoReparentsThatWouldFormACycleExactlyOneFails) {
  constexpr std::size_t rounds = 2000;
  SceneGraph graph;
  std::vector<Transform> nodes(2 * rounds);
  std::ranges::generate(nodes, [&] { return graph.create(); });
  std::vector<int> succeeded(nodes.size());
  std::barrier together{2};
  on_threads(2, [&](std::size_t side) {
    for (std::size_t mine = side; mine < nodes.size(); mine += 2) {
      together.arrive_and_wait();
      succeeded[mine] = nodes[mine].set_parent(nodes[mine ^ 1]) ? 1 : 0;
    }
  });
  for (std::size_t pair = 0; pair < nodes.size(); pair += 2) {
    ASSERT_EQ(succeeded[pair] + succeeded[pair + 1], 1);
  }
}

// A quadratic algorithm would take hours over these, and a recursive one would overflow the stack.
constexpr std::size_t deep = slow_build ? 20'000 : 100'000;
constexpr std::size_t wide = slow_build ? 100'000 : 1'000'000;

TEST(SceneGraph, EveryLevelOfADeepChainFollowsItsRootInOneUpdate) {
  SceneGraph graph;
  std::vector<Transform> chain = make_chain(graph, deep);
  graph.update();
  chain[0].set_position({1, 5, 0});
  graph.update();
  for (std::size_t depth = 0; depth < deep; ++depth) {
    ASSERT_EQ(world_position(chain[depth]), glm::vec3(depth + 1, 5, 0));
  }
  EXPECT_FALSE(chain.front().set_parent(chain.back()));
}

TEST(SceneGraph, ADeepChainCanBeJoinedFromPiecesAndTurnedOver) {
  SceneGraph graph;
  std::vector<Transform> chain = make_chain(graph, 1);
  while (chain.size() <= deep) {
    std::vector<Transform> piece = make_chain(graph, 2);
    ASSERT_TRUE(piece[0].set_parent(chain.back()));
    std::ranges::move(piece, std::back_inserter(chain));
  }
  graph.update();
  EXPECT_EQ(world_position(chain.back()).x, chain.size());

  for (std::size_t i = 1; i < chain.size(); ++i) {
    chain[i].clear_parent();
    ASSERT_TRUE(chain[i - 1].set_parent(chain[i]));
  }
  graph.update();
  EXPECT_EQ(world_position(chain.front()).x, chain.size());
}

TEST(SceneGraph, AHostOfChildrenFollowAndOutliveTheirParent) {
  SceneGraph graph;
  Transform parent = at_x(graph.create(), 10);
  std::vector<Transform> children(wide);
  std::ranges::generate(children, [&] { return at_x(graph.create(parent), 1); });
  const auto all_at = [&](float x) {
    graph.update();
    return std::ranges::all_of(children,
                               [&](const Transform& child) { return world_position(child).x == x; });
  };
  EXPECT_TRUE(all_at(11));
  parent = {};
  EXPECT_TRUE(all_at(1));
}

TEST(SceneGraphDeathTest, AnEmptyHandleHasNoNode) {
  SceneGraph graph;
  Transform empty;
  EXPECT_DEATH(empty.set_scale({1, 1, 1}), "weft: an empty Transform");
  EXPECT_DEATH(std::ignore = graph.create(empty), "weft: an empty Transform");
}

TEST(SceneGraphDeathTest, AParentMustBelongToTheSameGraph) {
  SceneGraph graph;
  SceneGraph other;
  Transform node = graph.create();
  const Transform stranger = other.create();
  EXPECT_DEATH(std::ignore = node.set_parent(stranger), "weft: .*same scene graph");
  EXPECT_DEATH(std::ignore = graph.create(stranger), "weft: .*same scene graph");
}

TEST(SceneGraphDeathTest, AGraphMustOutliveItsHandles) {
  std::optional<SceneGraph> graph{std::in_place};
  const Transform node = graph->create();
  EXPECT_DEATH(graph.reset(), "weft: a scene graph must outlive");
}

/// Calls `misuse` from inside the update of a graph.
void during_update(FunctionRef<void(SceneGraph&, Transform&)> misuse) {
  struct Intruder : WorkScheduler {
    std::function<void()> intrude;
    void parallel_for(std::size_t, std::size_t, FunctionRef<void(std::size_t, std::size_t)>) override {
      intrude();
    }
    std::size_t worker_count() const noexcept override { return 2; }
  } intruder;
  SceneGraph graph{{.scheduler = &intruder}};
  std::vector<Transform> nodes(10'000);
  std::ranges::generate(nodes, [&] { return graph.create(); });
  intruder.intrude = [&] { misuse(graph, nodes[0]); };
  graph.update();
}

TEST(SceneGraphDeathTest, NothingMayUseAGraphDuringItsUpdate) {
  const char* const rule = "weft: .*during its update";
  EXPECT_DEATH(during_update([](SceneGraph&, Transform& node) { node.set_pose({}); }), rule);
  EXPECT_DEATH(during_update([](SceneGraph&, Transform& node) { node = {}; }), rule);
  EXPECT_DEATH(during_update([](SceneGraph& graph, Transform&) { std::ignore = graph.create(); }), rule);
  EXPECT_DEATH(during_update([](SceneGraph& graph, Transform&) { graph.update(); }), rule);
}

}  // namespace
}  // namespace weft::test
