#include "window/gauges.hpp"

#include <algorithm>
#include <utility>

namespace sandbox {
namespace {

constexpr std::chrono::milliseconds reading_period{250};

/// Tags come sorted by name.
void merge_by_name(std::vector<weft::TagUsage>& tags) {
  std::size_t kept = 0;
  for (const weft::TagUsage use : tags) {
    if (kept == 0 || tags[kept - 1].tag.name != use.tag.name) {
      tags[kept++] = {{use.tag.name, 0}, 0};
    }
    ++tags[kept - 1].tag.number;
    tags[kept - 1].used += use.used;
  }
  tags.resize(kept);
}

}  // namespace

Gauges::Gauges(const weft::Scheduler& scheduler, std::vector<Pool> pools)
    : scheduler_{scheduler}, pools_{std::move(pools)}, loads_(scheduler.worker_count()) {
  for (std::size_t worker = 0; worker < loads_.size(); ++worker) {
    idle_.push_back(scheduler.idle_time(worker));
  }
}

void Gauges::tick() {
  ++frames_;
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double, std::milli> elapsed = now - read_at_;
  if (elapsed < reading_period) {
    return;
  }
  read_at_ = now;
  frame_ms_ = elapsed.count() / static_cast<double>(std::exchange(frames_, 0));
  for (std::size_t worker = 0; worker < loads_.size(); ++worker) {
    const std::chrono::nanoseconds idle = scheduler_.idle_time(worker);
    loads_[worker] = std::clamp(static_cast<float>(1 - (idle - idle_[worker]) / elapsed), 0.0f, 1.0f);
    idle_[worker] = idle;
  }
  for (Pool& pool : pools_) {
    pool.usage = pool.pages->usage();
    pool.pages->usage_by_tag(pool.tags);
    merge_by_name(pool.tags);
  }
}

}  // namespace sandbox
