// How long a game stands still for a new build: from noticing the file until its load hook has returned.
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>

#include <weft/reload.hpp>

#include "harness.hpp"
#include "modules/tally.hpp"

namespace bench {
namespace {

double reload_milliseconds() {
  constexpr std::array builds{WEFT_BENCH_MODULE_1, WEFT_BENCH_MODULE_2};
  std::string folder = std::filesystem::temp_directory_path() / "weft-bench-XXXXXX";
  verify(mkdtemp(folder.data()) != nullptr, "a temporary folder can be made");
  const std::filesystem::path file = std::filesystem::path{folder} / "particles.so";

  weft::Scheduler scheduler{{.workers = 2}};
  weft::World world{{.scheduler = &scheduler}};
  const ReloadTally& tally = world.emplace_resource<ReloadTally>();
  weft::ModuleHost host{world, scheduler, file};
  std::vector<double> times;
  for (std::size_t round = 0; round < 12; ++round) {
    std::filesystem::copy_file(builds[round % 2], file, std::filesystem::copy_options::overwrite_existing);
    const Clock::time_point start = Clock::now();
    const weft::Result<weft::ModuleChange> change = host.poll();
    times.push_back(nanoseconds_since(start) / 1e6);
    verify(change && *change == weft::ModuleChange::loaded && host.update(), "the module reloads");
    verify(tally.build == (round % 2 == 0 ? 1 : 2), "the new build runs");
    verify(tally.intact == reloaded_entities, "every entity keeps its values and its place");
  }
  std::filesystem::remove_all(folder);
  times.erase(times.begin());  // the first load, which makes the entities
  return percentile(times, 0.5);
}

std::vector<Row> reload_rows() {
  return {{"a reload with 100,000 entities and a changed layout",
           "ms",
           reload_milliseconds,
           "",
           {},
           Goal::at_most,
           100}};
}

const Group reload_group{"saves", reload_rows};

}  // namespace
}  // namespace bench
