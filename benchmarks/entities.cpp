// Entities, against EnTT's registry and against plain arrays.
#include <malloc.h>

#include <algorithm>
#include <random>
#include <span>

#include <fmt/format.h>

#include <weft/ecs.hpp>
#include <weft/jobs.hpp>

#include "harness.hpp"
#include "peers.hpp"

#if WEFT_BENCH_ENTT
#include <entt/entity/registry.hpp>
#endif

namespace bench {
namespace {

struct Position {
  float x, y, z;
};

struct Velocity {
  float x, y, z;
};

struct Health {
  std::uint32_t points;
};

constexpr Position origin{0, 0, 0};
constexpr Velocity drift{1, 2, 3};

void advance(Position& position, const Velocity& velocity) {
  position.x += velocity.x;
  position.y += velocity.y;
  position.z += velocity.z;
}

/// The libraries behind one interface, so that each measurement is written once.
struct WithWeft {
  using Entity = weft::Entity;

  Entity create() { return world.create(origin, drift); }
  void create_many(std::span<Entity> made) { world.create_many(made, origin, drift); }
  void destroy(Entity entity) { world.destroy(entity); }
  void add_health(Entity entity) { world.add(entity, Health{1}); }
  void remove_health(Entity entity) { world.remove<Health>(entity); }
  Position& position(Entity entity) { return *world.get<Position>(entity); }
  void advance_all() {
    world.query<Position, const Velocity>().each([](Position& p, const Velocity& v) { advance(p, v); });
  }
  std::size_t moving() { return world.query<Position, Velocity>().count(); }
  std::size_t healthy() { return world.query<Health>().count(); }

  weft::World world;
};

#if WEFT_BENCH_ENTT
struct WithEntt {
  using Entity = entt::entity;

  Entity create() {
    const Entity entity = registry.create();
    registry.emplace<Position>(entity, origin);
    registry.emplace<Velocity>(entity, drift);
    return entity;
  }
  void create_many(std::span<Entity> made) {
    registry.create(made.begin(), made.end());
    registry.insert(made.begin(), made.end(), origin);
    registry.insert(made.begin(), made.end(), drift);
  }
  void destroy(Entity entity) { registry.destroy(entity); }
  void add_health(Entity entity) { registry.emplace<Health>(entity, Health{1}); }
  void remove_health(Entity entity) { registry.remove<Health>(entity); }
  Position& position(Entity entity) { return registry.get<Position>(entity); }
  void advance_all() {
    registry.view<Position, const Velocity>().each([](Position& p, const Velocity& v) { advance(p, v); });
  }
  std::size_t moving() {
    return std::min(registry.storage<Position>().size(), registry.storage<Velocity>().size());
  }
  std::size_t healthy() { return registry.storage<Health>().size(); }

  entt::registry registry;
};
#endif

int rounds_for(std::size_t count) { return count < 100'000 ? 101 : 3; }

template <class Library>
struct Population : Library {
  explicit Population(std::size_t count) : entities(count) { Library::create_many(entities); }

  void shuffle() { std::ranges::shuffle(entities, std::mt19937{1}); }

  std::vector<typename Library::Entity> entities;
};

// Times are in nanoseconds an entity.

template <class Work>
double time_each(std::size_t count, Work work) {
  return median_time(rounds_for(count), work) / static_cast<double>(count);
}

/// For work that uses up what it is given. `round` returns the time of the part that counts.
template <class Round>
double time_fresh(std::size_t count, Round round) {
  // Otherwise malloc gives its pages back after each round, and its users are mostly timed on page faults.
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  std::vector<double> times(static_cast<std::size_t>(rounds_for(count)));
  std::ranges::generate(times, round);
  return percentile(times, 0.5) / static_cast<double>(count);
}

constexpr int passes = 10;

bool has_advanced(const Position& position, std::size_t count) {
  return position.z == drift.z * static_cast<float>((rounds_for(count) + 1) * passes);
}

template <class Library>
double iterate(std::size_t count) {
  Population<Library> all{count};
  const double time = time_each(count, [&] {
    for (int pass = 0; pass < passes; ++pass) {
      all.advance_all();
    }
  });
  for (const auto entity : all.entities) {
    verify(has_advanced(all.position(entity), count), "a loop reaches every entity");
  }
  return time / passes;
}

WEFT_NOINLINE void advance_arrays(std::span<Position> positions, std::span<const Velocity> velocities) {
  for (std::size_t i = 0; i < positions.size(); ++i) {
    advance(positions[i], velocities[i]);
  }
}

double iterate_arrays(std::size_t count) {
  std::vector positions(count, origin);
  const std::vector velocities(count, drift);
  const double time = time_each(count, [&] {
    for (int pass = 0; pass < passes; ++pass) {
      advance_arrays(positions, velocities);
    }
  });
  for (const Position& position : positions) {
    verify(has_advanced(position, count), "a loop reaches every element");
  }
  return time / passes;
}

template <class Library, bool InBatch>
double create(std::size_t count) {
  std::vector<typename Library::Entity> made(count);
  return time_fresh(count, [&] {
    Library library;
    const Clock::time_point start = Clock::now();
    if constexpr (InBatch) {
      library.create_many(made);
    } else {
      std::ranges::generate(made, [&] { return library.create(); });
    }
    const double time = nanoseconds_since(start);
    verify(library.moving() == count && library.position(made.back()).x == 0, "every entity is created");
    return time;
  });
}

template <class Library>
double get(std::size_t count) {
  Population<Library> all{count};
  all.advance_all();
  all.shuffle();
  return time_each(count, [&] {
    std::size_t sum = 0;
    for (const auto entity : all.entities) {
      sum += static_cast<std::size_t>(static_cast<int>(all.position(entity).y));
    }
    verify(sum == 2 * count, "every component is found");
  });
}

template <class Library>
double destroy(std::size_t count) {
  return time_fresh(count, [&] {
    Population<Library> all{count};
    all.shuffle();
    const Clock::time_point start = Clock::now();
    for (const auto entity : all.entities) {
      all.destroy(entity);
    }
    const double time = nanoseconds_since(start);
    verify(all.moving() == 0, "every entity is destroyed");
    return time;
  });
}

template <class Library>
double add_and_remove(std::size_t count) {
  Population<Library> all{count};
  return time_each(count, [&] {
    for (const auto entity : all.entities) {
      all.add_health(entity);
    }
    verify(all.healthy() == count, "every component is added");
    for (const auto entity : all.entities) {
      all.remove_health(entity);
    }
    verify(all.healthy() == 0 && all.moving() == count, "only that component is removed");
  });
}

struct Loop {
  std::size_t count;
  int steps;  ///< Of churn() for each entity; 0 is a plain store.
  bool in_job;
};

/// In nanoseconds a loop.
double time_loop(Loop loop, bool parallel) {
  weft::Scheduler scheduler{{.workers = 2}};
  weft::World world{{.scheduler = &scheduler}};
  std::vector<weft::Entity> entities(loop.count);
  world.create_many(entities, origin, Health{0});
  const auto query = world.query<Health>();
  const auto run = [&](auto body) { parallel ? query.parallel_each(body) : query.each(body); };
  const std::size_t calls = std::max<std::size_t>((loop.steps == 0 ? 20'000'000 : 200'000) / loop.count, 1);
  std::uint32_t salt = 0;
  const auto value = [&](weft::Entity entity) {
    return static_cast<std::uint32_t>(churn(entity.index() + salt, loop.steps));
  };
  const auto measure = [&] {
    return median_time(7, [&] {
      for (std::size_t call = 0; call < calls; ++call) {
        ++salt;
        if (loop.steps == 0) {
          run([salt](Health& health) { health.points = salt; });
        } else {
          run([&](weft::Entity entity, Health& health) { health.points = value(entity); });
        }
      }
    });
  };
  const double time = loop.in_job ? scheduler.run(measure) : measure();
  query.each([&](weft::Entity entity, const Health& health) {
    verify(health.points == (loop.steps == 0 ? salt : value(entity)), "a loop reaches every entity");
  });
  return time / static_cast<double>(calls);
}

double overhead(std::size_t count) {
  const double before = resident_bytes();
  WithWeft library;
  for (std::size_t i = 0; i < count; ++i) {
    library.create();
  }
  verify(library.moving() == count, "every entity is created");
  return (resident_bytes() - before) / static_cast<double>(count) - sizeof(Position) - sizeof(Velocity);
}

std::string in_words(std::size_t count) {
  if (count >= 1'000'000) {
    return fmt::format("{}M", count / 1'000'000);
  }
  return count < 1000 ? std::to_string(count) : fmt::format("{},000", count / 1000);
}

void add_single_thread_rows(std::vector<Row>& rows, std::size_t count) {
  using Measure = double (*)(std::size_t);
  const auto at_count = [count](Measure measure) -> Sample { return [=] { return measure(count); }; };
  const auto add = [&](const char* work, Goal goal, double bound, const char* peer, Measure ours,
                       auto... theirs) {
    rows.push_back({fmt::format("{}, {}", work, in_words(count)), "ns", at_count(ours), peer,
                    std::vector<Sample>{at_count(theirs)...}, goal, bound});
  };
  constexpr Goal faster = Goal::times_as_fast;
  add("iterate, against arrays", Goal::within_times, 1.05, "plain arrays", iterate<WithWeft>, iterate_arrays);
  add("iterate", faster, 2, "EnTT view", iterate<WithWeft> WEFT_WITH_ENTT(, iterate<WithEntt>));
  add("create", faster, 1.5, "EnTT", create<WithWeft, false> WEFT_WITH_ENTT(, create<WithEntt, false>));
  // EnTT's batch can be slower than its loop, so it gets the better of the two.
  add("create in a batch", faster, 4, "EnTT",
      create<WithWeft, true> WEFT_WITH_ENTT(, create<WithEntt, true>, create<WithEntt, false>));
  add("`get` in random order", faster, 1, "EnTT", get<WithWeft> WEFT_WITH_ENTT(, get<WithEntt>));
  add("destroy in random order", faster, 1, "EnTT", destroy<WithWeft> WEFT_WITH_ENTT(, destroy<WithEntt>));
  add("add, then remove", Goal::within_times, 2, "EnTT",
      add_and_remove<WithWeft> WEFT_WITH_ENTT(, add_and_remove<WithEntt>));
}

Row store_row(Loop loop) {
  return {fmt::format("`parallel_each`, {} stores, {}", in_words(loop.count),
                      loop.in_job ? "in a job" : "from a thread"),
          "ns",
          [=] { return time_loop(loop, true); },
          "1.05 × `each`",
          {[=] { return 1.05 * time_loop(loop, false); }},
          Goal::within_plus,
          100};
}

Row heavy_row(Loop loop) {
  return {fmt::format("`parallel_each`, {} heavy", in_words(loop.count)),
          "µs",
          [=] { return time_loop(loop, true) / 1000; },
          "`each`",
          {[=] { return time_loop(loop, false) / 1000; }},
          Goal::times_as_fast,
          1.8};
}

std::vector<Row> entity_rows() {
  constexpr std::size_t million = 1'000'000;
  std::vector<Row> all;
  add_single_thread_rows(all, 10'000);
  add_single_thread_rows(all, million);
  for (const bool in_job : {true, false}) {
    for (const std::size_t count : {100UL, 10'000UL, 100'000UL, million}) {
      all.push_back(store_row({count, 0, in_job}));
    }
  }
  all.push_back(heavy_row({10'000, 32, true}));
  all.push_back(heavy_row({million, 32, true}));
  all.push_back({"memory beyond the components, 1M",
                 "bytes",
                 [] { return overhead(million); },
                 "",
                 {},
                 Goal::at_most,
                 24});
  return all;
}

const Group entity_group{"entities", entity_rows};

}  // namespace
}  // namespace bench
