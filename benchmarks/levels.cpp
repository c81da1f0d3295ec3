// Rolling a level back, and streaming into one.
#include <weft/level.hpp>

#include "harness.hpp"

namespace bench::levels {
namespace {

struct Follower {
  weft::Entity leader;
  float speed = 1;
};
WEFT_REFLECT(Follower, leader, speed);

/// In squads of ten, each a leader with nine children.
void populate(weft::Level& level, std::size_t count) {
  weft::Entity leader;
  for (std::size_t index = 0; index < count; ++index) {
    weft::Transform node = level.graph().create();
    node.set_position({static_cast<float>(index), 0, 0});
    const weft::Entity entity = level.world().create(std::move(node), Follower{leader});
    if (index % 10 == 0) {
      leader = entity;
    } else {
      verify(static_cast<bool>(level.world().set_parent(entity, leader)), "a follower gets its leader");
    }
  }
  level.graph().update();
}

double roll_back_a_crowd() {
  weft::Level level;
  populate(level, 10'000);
  const std::uint64_t expected = *weft::state_hash(level);
  weft::LevelCheckpoint checkpoint;
  return median_time(51,
                     [&] {
                       verify(static_cast<bool>(checkpoint.take(level)), "a checkpoint is taken");
                       level.world().query<weft::Transform>().each(
                           [](weft::Transform& node) { node.translate({1, 0, 0}); });
                       verify(checkpoint.restore(level) && *weft::state_hash(level) == expected,
                              "the level is as it was");
                     }) /
         1e6;
}

double stream_into(std::size_t residents) {
  constexpr std::size_t newcomers = 1000;
  constexpr std::size_t rounds = 9;
  weft::Level live;
  populate(live, residents);
  std::vector<double> times;
  while (times.size() < rounds) {
    weft::Level part;
    populate(part, newcomers);
    const Clock::time_point start = Clock::now();
    verify(static_cast<bool>(weft::merge(live, part)), "a level merges");
    live.graph().update();
    times.push_back(nanoseconds_since(start));
  }
  verify(live.world().size() == residents + rounds * newcomers && live.graph().size() == live.world().size(),
         "every entity has arrived with its node");
  return percentile(times, 0.5) / 1e3;
}

std::vector<Row> level_rows() {
  return {
      {"a level of 10,000: checkpoint, restore and hash", "ms", roll_back_a_crowd, "", {}, Goal::at_most, 2},
      {"merging 1,000 into a level of 1M",
       "µs",
       [] { return stream_into(1'000'000); },
       "of 1,000",
       {[] { return stream_into(1000); }},
       Goal::within_times,
       2},
  };
}

const Group level_group{"saves", level_rows};

}  // namespace
}  // namespace bench::levels
