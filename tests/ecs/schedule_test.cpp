#include <stdexcept>

#include "ecs/support.hpp"

namespace weft::test {
namespace {

using Names = std::vector<std::string>;

template <class... First, class... Second>
std::string why_for(void (*first)(First...), void (*second)(Second...)) {
  World world;
  Schedule schedule{world};
  schedule.add("a", first);
  schedule.add("b", second);
  const std::string answer = *schedule.why("b", "a");
  const std::size_t colon = answer.find(": ");
  return colon == std::string::npos ? "" : answer.substr(colon + 2, answer.size() - colon - 3);
}

template <class... Parameters>
void taking(Parameters... /*unused*/) {}  // NOLINT(performance-unnecessary-value-param)

TEST(Systems, ConflictByWhatTheirParametersUse) {
  constexpr auto writer = taking<Query<Position, Frozen>&>;
  constexpr auto reader = taking<Query<Optional<const Position>>>;
  EXPECT_EQ(why_for(writer, reader), "it reads weft::test::Position, which \"a\" writes");
  EXPECT_EQ(why_for(reader, writer), "it writes weft::test::Position, which \"a\" reads");
  EXPECT_EQ(why_for(writer, taking<Lookup<Position>>), "both write weft::test::Position");
  EXPECT_EQ(why_for(taking<Resource<Health>>, taking<Resource<Health>>),
            "both write the resource weft::test::Health");
  EXPECT_EQ(why_for(taking<World&>, taking<>), "\"a\" takes the whole world");
  EXPECT_NE(why_for(writer, taking<Query<Changed<Position>>&>), "");
  EXPECT_NE(why_for(writer, taking<const World&>), "");

  EXPECT_EQ(why_for(reader, taking<const World&, Lookup<const Position>>), "");
  EXPECT_EQ(why_for(writer,
                    taking<Query<Frozen, With<Position>>&, Resource<Position>, Commands&, const Structure&>),
            "");
}

TEST(Systems, KeepTheOrderOfAddingUnlessToldOtherwise) {
  World world;
  Schedule schedule{world};
  Names ran;
  const auto add = [&](const char* name, const SystemOrder& order) {
    schedule.add(name, order, [&ran, name](Query<Position>&) { ran.emplace_back(name); });
  };
  add("draw", {.after = {"move"}});
  add("think", {});
  add("move", {});
  add("input", {.before = {"think"}});
  ASSERT_TRUE(schedule.run());
  EXPECT_EQ(ran, (Names{"move", "draw", "input", "think"}));
  EXPECT_EQ(*schedule.order(), ran);

  EXPECT_TRUE(schedule.remove("input"));
  EXPECT_FALSE(schedule.remove("input"));
  EXPECT_EQ(*schedule.order(), (Names{"move", "draw", "think"}));
}

TEST(Systems, ThatCannotBeOrderedAreNamedAndNoneRuns) {
  World world;
  Schedule schedule{world};
  const auto never = [] { ADD_FAILURE(); };
  schedule.add("a", {.after = {"c"}}, never);
  EXPECT_EQ(schedule.run().error().message, "there is no system \"c\" for \"a\" to run after");
  schedule.add("b", {.after = {"a"}, .before = {"c"}}, never);
  schedule.add("c", never);
  EXPECT_EQ(schedule.run().error().message,
            R"(the systems' order has a cycle: "c" after "b" after "a" after "c")");
  schedule.remove("b");
  schedule.add("c", never);
  EXPECT_EQ(schedule.to_dot().error().message, "two systems are named \"c\"");
}

TEST(Systems, ExplainAWaitStepByStepAndAsDot) {
  World world;
  Schedule schedule{world};
  schedule.add("a", taking<Resource<Health>>);
  schedule.add("b", taking<Resource<const Health>>);
  schedule.add("\"c\" \\N &amp;\n", {.after = {"b"}}, taking<>);
  EXPECT_EQ(*schedule.to_dot(), R"(digraph schedule {
  s0 [label="a", shape=box];
  s1 [label="b", shape=box];
  s0 -> s1 [label="it reads the resource weft::test::Health, which \"a\" writes"];
  s2 [label="\"c\" \\N &#38;amp;&#10;", shape=box];
  s1 -> s2 [label="it is ordered so"];
}
)");
  schedule.add("d", {.after = {"b"}}, taking<>);
  EXPECT_EQ(*schedule.why("d", "a"), R"("d" waits for "b": it is ordered so
"b" waits for "a": it reads the resource weft::test::Health, which "a" writes
)");
  EXPECT_EQ(*schedule.why("a", "d"), "\"a\" does not wait for \"d\"\n");
  EXPECT_EQ(schedule.why("a", "e").error().message, "there is no system \"e\"");
}

TEST(Systems, ThatDoNotConflictRunAtOnceAndTheRestInTurn) {
  Backwards scheduler{Backwards::On::many_threads};
  World world{{.scheduler = &scheduler}};
  world.set_resource(Health{0});
  Schedule schedule{world};
  std::atomic<int> arrived{0};
  const auto meet = [&](Resource<const Health> health) {
    const int expected = 2 * health->points;
    for (++arrived; arrived < expected;) {
      std::this_thread::yield();
    }
  };
  schedule.add("count", [](Resource<Health> health) { ++health->points; });
  schedule.add("left", meet);
  schedule.add("right", meet);
  schedule.add("check", [&](Resource<Health> health) { EXPECT_EQ(arrived, 2 * health->points); });
  for (int frame = 0; frame < 20; ++frame) {
    ASSERT_TRUE(schedule.run());
  }
  EXPECT_EQ(arrived, 40);
}

TEST(Systems, CommandsTakeEffectAtSyncPointsInTheSystemsOrder) {
  Backwards scheduler;  // so the destroyer runs first
  World world{{.scheduler = &scheduler}};
  Schedule schedule{world};
  std::string log;
  world.on_add<Health>([&] { log += '+'; });
  world.on_remove<Health>([&] { log += '-'; });
  schedule.add("create", [](Commands& commands) { commands.create(Health{}); });
  schedule.add("destroy", [](Query<const Health>& query) {
    query.each([](Commands& commands, Entity entity, const Health&) { commands.destroy(entity); });
  });
  schedule.add("before", [&](const Structure& structure) { log += std::to_string(structure.size()); });
  schedule.add_sync_point("sync");
  schedule.add("after", [&](const Structure& structure) { log += std::to_string(structure.size()) + ' '; });
  ASSERT_TRUE(schedule.run() && schedule.run());
  EXPECT_EQ(log, "0+1 1+-1 ");
}

TEST(Systems, ALaterOneCanDestroyWhatAnEarlierOneCreatesInTheSameFrame) {
  World world;
  world.set_resource(Pending{});
  Schedule schedule{world};
  schedule.add("create",
               [](Commands& commands, Resource<Pending> made) { *made = commands.create(Counted{}); });
  schedule.add("destroy", [](Commands& commands, Resource<const Pending> made) { commands.destroy(*made); });
  schedule.add("exclusive", [](World& whole) { whole.create(Position{static_cast<int>(whole.size())}); });
  ASSERT_TRUE(schedule.run());
  EXPECT_EQ(world.skipped_commands(), 0U);
  ASSERT_EQ(world.size(), 1U);
  EXPECT_EQ(world.get<Position>(world.entities()[0])->x, 0);
}

#if WEFT_EXCEPTIONS
TEST(Systems, OneThatThrowsStopsItsWaitersAndDropsTheCommands) {
  Backwards scheduler;
  World world{{.scheduler = &scheduler}};
  Schedule schedule{world};
  int finished = 0;
  schedule.add("create", [](Commands& commands) { commands.create(Counted{}); });
  schedule.add("throw", {.after = {"create"}}, [first = true]() mutable {
    if (std::exchange(first, false)) {
      throw std::runtime_error{"once"};
    }
  });
  schedule.add("last", {.after = {"throw"}}, [&] { ++finished; });
  EXPECT_THROW(static_cast<void>(schedule.run()), std::runtime_error);
  EXPECT_EQ(Counted::living + finished, 0);
  ASSERT_TRUE(schedule.run());
  EXPECT_EQ(Counted::living, 1);
  EXPECT_EQ(finished, 1);
}

TEST(Systems, ThatThrowHaveTheSameEffectOnAnyScheduler) {
  Backwards backwards;
  for (WorkScheduler* scheduler : std::array<WorkScheduler*, 2>{nullptr, &backwards}) {
    World world{{.scheduler = scheduler}};
    Schedule schedule{world};
    std::string ran;
    schedule.add("first", [] { throw std::runtime_error{"first"}; });
    schedule.add("waiter", {.after = {"first"}}, [&] { ran += "waiter"; });
    schedule.add("bystander", [&] { ran += "bystander"; });
    schedule.add("second", [] { throw std::logic_error{"second"}; });
    EXPECT_THROW(static_cast<void>(schedule.run()), std::runtime_error);
    EXPECT_EQ(ran, "bystander");
  }
}
#endif

template <class F>
void run_alone(World& world, F system) {
  Schedule schedule{world};
  schedule.add("sly", system);
  static_cast<void>(schedule.run());
}

TEST(SystemsDeathTest, MayNotChangeTheStructureOrFollowAMissingResource) {
  World world;
  EXPECT_DEATH(run_alone(world, [&] { world.create(); }), "World::create.. is a structural change");
  EXPECT_DEATH(run_alone(world, [](Resource<Health> health) { ++health->points; }),
               "no resource weft::test::Health");
}

TEST(SystemsDeathTest, MayUseOnlyWhatTheyDeclare) {
  if (!detail::checked_build) {
    GTEST_SKIP() << "only checked builds look";
  }
  World world;
  const Entity entity = world.create(Position{});
  const auto write = [&] { world.get<Position>(entity); };
  EXPECT_DEATH(run_alone(world, [&](Lookup<const Position>) { write(); }),
               "\"sly\" writes weft::test::Position");
  EXPECT_DEATH(run_alone(world, [&] { world.query<const Position>().count(); }),
               "\"sly\" reads weft::test::Position");
  EXPECT_DEATH(run_alone(world, [&] { world.resource<const Health>(); }),
               "reads the resource weft::test::Health");
  EXPECT_DEATH(run_alone(world, [&] { std::thread{write}.join(); }), "a job of a system writes");
  run_alone(world, [&](Lookup<Position>) { std::thread{write}.join(); });
}

}  // namespace
}  // namespace weft::test
