#include "simulation.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include <fmt/format.h>

#include "crowd.hpp"
#include "loading.hpp"
#include "progress.hpp"
#include "watch.hpp"

namespace sandbox {
namespace {

using Clock = std::chrono::steady_clock;

/// About 3 GiB while the instances are being placed, and half of that afterwards.
constexpr std::size_t max_nodes = 10'000'000;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>{Clock::now() - start}.count();
}

/// The least of the sorted `values` that `percent` of them do not exceed.
double percentile(const std::vector<double>& values, std::size_t percent) {
  return values[(values.size() * percent + 99) / 100 - 1];
}

/// Returns how long each frame took, in milliseconds.
std::vector<double> run_frames(weft::Scheduler& scheduler, Crowd& crowd, std::size_t count) {
  std::vector<double> times;
  times.reserve(count);
  Progress progress;
  while (times.size() < count) {
    const Clock::time_point start = Clock::now();
    scheduler.run([&] { crowd.run_frame(); });
    times.push_back(milliseconds_since(start));
    progress.show("Frame", times.size(), count);
  }
  return times;
}

}  // namespace

weft::Result<Report> simulate(weft::Scheduler& scheduler, const Options& options) {
  const Clock::time_point start = Clock::now();
  const weft::Result<std::vector<Model>> models = load_models(scheduler, options.scenes);
  if (!models) {
    return models.error();
  }

  Report report;
  report.load_ms = milliseconds_since(start);
  report.instances = models->size() * options.instances;
  report.workers = scheduler.worker_count();
  std::size_t nodes_per_copy = 0;
  for (const Model& model : *models) {
    report.scenes.push_back(model.name);
    report.triangles += model.triangles * options.instances;
    nodes_per_copy += model.nodes.size() + 1;  // with the instance's root
  }
  if (const std::size_t nodes = nodes_per_copy * options.instances; nodes > max_nodes) {
    return weft::Error{fmt::format("that makes {} nodes, and the limit is {}: --instances can be {} at most",
                                   fmt::group_digits(nodes), fmt::group_digits(max_nodes),
                                   max_nodes / nodes_per_copy)};
  }

  Crowd crowd{scheduler};
  run_watched(scheduler, "Placing instances:", report.instances,
              [&](Tally& placed) { crowd.populate(*models, options.instances, placed); });
  report.nodes = crowd.node_count();

  std::vector<double> frame_times = run_frames(scheduler, crowd, options.frames);
  std::ranges::sort(frame_times);
  report.frames = frame_times.size();
  report.median_frame_ms = percentile(frame_times, 50);
  report.p99_frame_ms = percentile(frame_times, 99);
  report.state_hash = scheduler.run([&] { return crowd.state_hash(); });
  return report;
}

}  // namespace sandbox
