// A crowd that is rolled back in every frame, with path queries under way, ends as one that ran straight.
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include <gtest/gtest.h>

#include <weft/jobs.hpp>
#include <weft/level.hpp>

namespace weft::test::crowd {
namespace {

constexpr std::uint32_t agent_count = 10'000;
constexpr std::uint32_t rollback_ticks = 8;
constexpr std::uint32_t query_ticks = 3;
constexpr std::uint32_t tick_count = 14;
constexpr std::uint32_t side = 8;

using Cell = std::uint32_t;

struct Agent {
  std::uint32_t seed = 0;
  Cell cell = 0;
};
WEFT_REFLECT(Agent, seed, cell);

/// The question is state, and the job that answers it is not.
struct PathQuery {
  Cell from = 0;
  Cell goal = 0;
  std::uint32_t due = 0;
};
WEFT_REFLECT(PathQuery, from, goal, due);

struct Path {
  std::vector<Cell> cells;  // the next one last
};
WEFT_REFLECT(Path, cells);

struct Clock {
  std::uint32_t tick = 0;
  std::uint32_t answers = 0;
};
WEFT_REFLECT(Clock, tick, answers);

std::uint32_t mixed(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t bits = (a ^ b * 0x9e3779b9U) * 0x85ebca6bU;
  return (bits ^ bits >> 15U) * 0xc2b2ae35U >> 8U;
}

/// A breadth-first search of a grid that wraps round, and has a wall with one gap.
std::vector<Cell> find_path(Cell from, Cell goal) {
  constexpr Cell cells = side * side;
  std::array<Cell, cells> came_from{};
  came_from.fill(cells);
  came_from[from] = from;
  std::array<Cell, cells> queue{from};
  for (std::size_t head = 0, tail = 1; head < tail; ++head) {
    for (const Cell step : {Cell{1}, side, cells - 1, cells - side}) {
      const Cell next = (queue[head] + step) % cells;
      if (came_from[next] == cells && (next % side != 4 || next == 4)) {
        came_from[next] = queue[head];
        queue[tail++] = next;
      }
    }
  }
  std::vector<Cell> path;
  for (Cell at = goal; at != from && came_from[at] != cells; at = came_from[at]) {
    path.push_back(at);
  }
  return path;
}

/// Outside the level. After a rollback it has jobs that nobody wants, and lacks some that were taken.
class Pathfinder {
 public:
  void ask(Entity agent, const PathQuery& query) {
    jobs_.try_emplace(key_of(agent, query), start({.priority = Priority::background},
                                                  [query] { return find_path(query.from, query.goal); }));
  }

  std::vector<Cell> take(Entity agent, const PathQuery& query) {
    auto job = jobs_.extract(key_of(agent, query));
    return job ? job.mapped().await() : find_path(query.from, query.goal);
  }

 private:
  using Key = std::array<std::uint64_t, 4>;

  static Key key_of(Entity agent, const PathQuery& query) {
    return {agent.bits(), query.from, query.goal, query.due};
  }

  std::map<Key, Async<std::vector<Cell>>> jobs_;
};

Prefab make_walker() {
  const std::vector<PrefabNode> nodes{{"body", {}, std::nullopt}, {"hand", {}, 0}};
  const auto swing = [](float reach) {
    return AnimationChannel{1,
                            AnimationPath::position,
                            Interpolation::linear,
                            {0, 0.1f, 0.3f},
                            {{0, 0, 0, 0}, {reach, 1, 0, 0}, {0, 0, 0, 0}}};
  };
  return *Prefab::compile(nodes, std::vector<AnimationClip>{{"walk", {swing(1)}}, {"wave", {swing(3)}}});
}

class Crowd {
 public:
  explicit Crowd(Scheduler& scheduler) : level{{.scheduler = &scheduler}} {
    level.world().set_resource(Clock{});
    for (std::uint32_t seed = 0; seed < agent_count; ++seed) {
      spawn(level.world(), seed);
    }
    level.graph().update();
  }

  void tick(std::uint32_t input) {
    World& world = level.world();
    Clock& clock = *world.resource<Clock>();
    const std::uint32_t now = ++clock.tick;

    world.query<const PathQuery>().each([&](Commands& commands, Entity entity, const PathQuery& query) {
      if (query.due == now) {
        commands.add(entity, Path{pathfinder_.take(entity, query)});
        commands.remove<PathQuery>(entity);
        ++clock.answers;
      }
    });
    world.query<Agent, Path, Transform>().parallel_each(walk);
    world.query<Agent, const Transform, Not<PathQuery>>().parallel_each(
        [&](Commands& commands, Entity entity, Agent& agent, const Transform& node) {
          decide(commands, entity, agent, mixed(input, static_cast<std::uint32_t>(node.world_position().x)),
                 now);
        });
    world.query<Animator, PrefabInstance, const Agent>().parallel_each(
        [&](Commands& commands, Entity, Animator& animator, PrefabInstance& body, const Agent& agent) {
          if (agent.seed % 32 == 3) {
            animator.cross_fade({.clip = input % 2}, 0.1f);
            const Pending torch = commands.create();
            commands.then(torch, [this](World& w, Entity made) { w.add(made, level.graph().create()); });
            level.attach(commands, torch, body.nodes()[1]);
          }
          animator.advance(body.prefab(), 1.0f / 60);
          animator.apply(body);
        });
    level.graph().update();
  }

  Level level;

 private:
  void spawn(World& world, std::uint32_t seed) {
    const Entity entity = world.create(Agent{seed, seed % (side * side)}, level.graph().create());
    if (seed % 16 == 0) {
      world.add(entity, level.graph().instantiate(walker_), Animator{});
    }
  }

  static void walk(Agent& agent, Path& path, Transform& node) {
    if (!path.cells.empty()) {
      agent.cell = path.cells.back();
      path.cells.pop_back();
      node.set_position({agent.cell % side, 0, agent.cell / side});
    }
  }

  void decide(Commands& commands, Entity entity, Agent& agent, std::uint32_t stimulus, std::uint32_t now) {
    agent.seed = mixed(agent.seed, stimulus);
    if (agent.seed % 64 == 0) {
      const PathQuery query{agent.cell, agent.seed / 64 % (side * side), now + query_ticks};
      commands.add(entity, query);
      commands.then(entity, [this, query](World&, Entity asker) { pathfinder_.ask(asker, query); });
    } else if (agent.seed % 256 == 1) {
      commands.destroy(entity);
      commands.defer([this, seed = agent.seed / 256](World& world) { spawn(world, seed); });
    }
  }

  Prefab walker_ = make_walker();
  Pathfinder pathfinder_;
};

std::uint32_t true_input(std::uint32_t tick) { return mixed(tick, 1); }

/// The hash after each tick.
std::vector<std::uint64_t> run_straight(Scheduler& scheduler) {
  Crowd crowd{scheduler};
  std::vector<std::uint64_t> hashes;
  for (std::uint32_t tick = 0; tick < tick_count; ++tick) {
    crowd.tick(true_input(tick));
    hashes.push_back(*state_hash(crowd.level));
  }
  EXPECT_GT(crowd.level.world().resource<Clock>()->answers, 1000U);
  EXPECT_GT((crowd.level.world().query<Transform, Not<Agent>>().count()), 0U);
  return hashes;
}

/// Each frame learns the input of the oldest predicted tick, and goes back to run it and the later ones
/// again.
void run_with_rollback(Scheduler& scheduler, const std::vector<std::uint64_t>& straight) {
  Crowd crowd{scheduler};
  LevelCheckpoint confirmed;
  std::uint32_t known = 0;
  for (; known + rollback_ticks < tick_count; ++known) {
    crowd.tick(true_input(known));
    ASSERT_EQ(*state_hash(crowd.level), straight[known]) << "tick " << known;
    ASSERT_GT(crowd.level.world().query<PathQuery>().count(), 100U);
    ASSERT_TRUE(confirmed.take(crowd.level));

    for (std::uint32_t ahead = 1; ahead <= rollback_ticks; ++ahead) {
      crowd.tick(true_input(known));
    }
    ASSERT_NE(*state_hash(crowd.level), straight[known + rollback_ticks]) << "the prediction was right";
    ASSERT_TRUE(confirmed.restore(crowd.level));
  }
  for (; known < tick_count; ++known) {
    crowd.tick(true_input(known));
  }
  EXPECT_EQ(*state_hash(crowd.level), straight.back());
}

TEST(Rollback, ACrowdWithPendingPathQueriesEndsAsAStraightRunDoes) {
  std::vector<std::uint64_t> straight;
  for (const unsigned workers : {1U, 8U}) {
    SCOPED_TRACE(std::to_string(workers) + " workers");
    Scheduler scheduler{{.workers = workers}};
    scheduler.run([&] {
      if (straight.empty()) {
        straight = run_straight(scheduler);
      }
      run_with_rollback(scheduler, straight);
    });
  }
}

}  // namespace
}  // namespace weft::test::crowd
