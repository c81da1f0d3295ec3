// Plain functions start jobs and wait for them anywhere.
#include <cstdio>
#include <vector>

#include <weft/jobs.hpp>

int count_visible(const std::vector<float>& distances) {
  int visible = 0;
  for (const float distance : distances) {
    visible += distance < 100 ? 1 : 0;
  }
  return visible;
}

int frame() {
  std::vector<float> distances(1000);
  weft::parallel_for(distances.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      distances[i] = static_cast<float>(i);
    }
  });

  weft::Counter effects;
  weft::spawn(effects, {.priority = weft::Priority::high, .name = "audio"}, [] { std::puts("mixing"); });
  weft::Async<int> visible = weft::start([&] { return count_visible(distances); });
  effects.wait();  // parks this job, not its thread
  return visible.await();
}

int main() {
  weft::Scheduler scheduler;
  return scheduler.run(frame) == 100 ? 0 : 1;
}
