// Jobs build and move parts of one scene graph at once, and a reader follows what changed.
#include <cstdio>
#include <span>
#include <vector>

#include <weft/jobs.hpp>
#include <weft/scene.hpp>

int main() {
  weft::Scheduler scheduler{{.workers = 2}};
  weft::SceneGraph graph{{.scheduler = &scheduler}};
  const weft::Transform field = graph.create();
  std::vector<weft::Transform> trees(10'000);

  scheduler.run([&] {
    weft::parallel_for(trees.size(), [&](std::size_t begin, std::size_t end) {
      const weft::EditScope scope{graph};  // one lock for the whole range
      for (std::size_t i = begin; i < end; ++i) {
        trees[i] = graph.create(field);
        trees[i].set_position({i % 100, 0, i / 100});
      }
    });
    graph.update();
  });

  weft::ChangeCursor cursor;
  const auto count_changes = [&] {
    std::size_t count = 0;
    graph.view().for_each_change(cursor,
                                 [&](std::span<const weft::NodeId>, std::span<const glm::mat4> worlds) {
                                   count += worlds.size();  // a renderer would upload them
                                 });
    return count;
  };
  std::printf("%zu new\n", count_changes());  // 10001
  trees[7].set_scale({2, 2, 2});
  graph.update();
  std::printf("%zu changed\n", count_changes());  // 1
}
