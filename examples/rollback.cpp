// Rolls a world back while background work is pending, and arrives at the same state.
#include <cstdint>
#include <map>

#include <weft/jobs.hpp>
#include <weft/snapshot.hpp>

/// All that the simulation knows of a search is here: what was asked, and when the answer is due.
struct Walker {
  int goal = 0;
  int due_tick = 0;
  int steps = 0;
};
WEFT_REFLECT(Walker, goal, due_tick, steps);

int find_path(int goal) { return 2 * goal; }

/// The searches under way, by question. They are only a head start, so they need not be saved or rolled back.
using Searches = std::map<int, weft::Async<int>>;

void run_tick(weft::World& world, Searches& searches, int tick, int input) {
  world.query<Walker>().each([&](Walker& walker) {
    if (tick == walker.due_tick) {  // never sooner, however quick the search was
      auto search = searches.extract(walker.goal);
      walker.steps += search ? search.mapped().await() : find_path(walker.goal);
      walker.goal = input;
      walker.due_tick = tick + 3;
      searches.try_emplace(input, weft::start({.priority = weft::Priority::background}, find_path, input));
    }
  });
}

int play() {
  weft::World world;
  world.create(Walker{});
  Searches searches;
  run_tick(world, searches, 0, 5);

  weft::Checkpoint checkpoint;
  const auto hash_after_guessing = [&](int input) {
    for (int tick = 1; tick <= 8; ++tick) {
      run_tick(world, searches, tick, input);
    }
    const std::uint64_t hash = *weft::state_hash(world);
    return checkpoint.restore(world) ? hash : 0;
  };
  if (!checkpoint.take(world)) {
    return 1;
  }
  const std::uint64_t right = hash_after_guessing(7);
  const std::uint64_t wrong = hash_after_guessing(9);
  return wrong != right && hash_after_guessing(7) == right ? 0 : 1;
}

int main() {
  weft::Scheduler scheduler;
  return scheduler.run(play);
}
