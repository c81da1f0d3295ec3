// A scene graph of 1M nodes, in trees six deep that were created in random order.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <span>

#include <weft/jobs.hpp>
#include <weft/scene.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using Index = std::uint32_t;

constexpr Index node_count = 1'000'000;
constexpr Index no_parent = ~Index{0};
constexpr std::size_t depths = 6;
constexpr int scene_rounds = 5;

glm::mat4 local_matrix(const weft::Pose& pose) {
  const glm::mat3 axes = glm::mat3_cast(pose.rotation);
  return {{axes[0] * pose.scale.x, 0},
          {axes[1] * pose.scale.y, 0},
          {axes[2] * pose.scale.z, 0},
          {pose.position, 1}};
}

/// What every contender builds. Each depth has four times the nodes of the one above, and each node is the
/// child of a random earlier one.
struct Forest {
  Forest() {
    std::discrete_distribution<std::size_t> pick_depth{1, 4, 16, 64, 256, 1024};
    for (Index node = 0; node < node_count; ++node) {
      const std::size_t depth = node < depths ? node : pick_depth(random);
      parents[node] = depth == 0 ? no_parent : pick(by_depth[depth - 1]);
      by_depth[depth].push_back(node);
      move(node);
      poses[node].rotation = glm::normalize(glm::quat{1, poses[node].position});
    }
  }

  Index pick(const std::vector<Index>& among) { return among[random() % among.size()]; }

  glm::vec3 move(Index node) {
    const auto bits = random();
    return poses[node].position = glm::vec3{bits & 1023U, bits >> 10U & 1023U, bits >> 20U & 1023U} / 1024.0f;
  }

  /// Compares `world(node)` with a walk up the parents.
  template <class World>
  void check(std::span<const Index> nodes, World world) const {
    for (const Index node : nodes) {
      glm::vec4 expected{1};
      for (Index up = node; up != no_parent; up = parents[up]) {
        expected = local_matrix(poses[up]) * expected;
      }
      verify(glm::distance(world(node) * glm::vec4{1}, expected) < 1e-3f,
             "a world matrix follows its ancestors");
    }
  }

  std::span<const Index> some_leaves() const { return std::span{by_depth.back()}.first(1000); }

  std::minstd_rand random{1};
  std::vector<Index> parents = std::vector<Index>(node_count);
  std::vector<weft::Pose> poses = std::vector<weft::Pose>(node_count);
  std::array<std::vector<Index>, depths> by_depth;
};

/// The median time of `work()` in milliseconds. `prepare()` comes before each round, and is not timed.
template <class Prepare, class Work>
double time_rounds(int rounds, Prepare prepare, Work work) {
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    prepare();
    const Clock::time_point start = Clock::now();
    work();
    times.push_back(nanoseconds_since(start) / 1e6);
  }
  return percentile(times, 0.5);
}

class WeftScene {
 public:
  WeftScene(Forest& forest, weft::Scheduler* scheduler) : forest_{forest}, graph_{{.scheduler = scheduler}} {
    nodes_.reserve(node_count);
    for (const Index parent : forest.parents) {
      nodes_.push_back(parent == no_parent ? graph_.create() : graph_.create(nodes_[parent]));
      nodes_.back().set_pose(forest.poses[nodes_.size() - 1]);
    }
    graph_.update();
  }

  double move_everything() {
    const auto move = [&] {
      for (Index node = 0; node < node_count; ++node) {
        nodes_[node].set_position(forest_.move(node));
      }
    };
    return checked(forest_.some_leaves(), time_rounds(scene_rounds, move, [&] { graph_.update(); }));
  }

  double move_leaves(std::size_t count) {
    const auto move = [&] {
      for (const Index leaf : choose_leaves(count)) {
        nodes_[leaf].set_position(forest_.move(leaf));
      }
    };
    const double time = time_rounds(21, move, [&] { graph_.update(); });
    return checked(chosen_, time);
  }

  /// Each leaf goes to a random node that is no leaf, and so over a quarter go to another depth.
  double reparent_leaves(std::size_t count) {
    const std::vector<Index> branches = list_branches();
    std::vector<Index> new_parents(count);
    const auto plan = [&] {
      choose_leaves(count);
      for (std::size_t i = 0; i < count; ++i) {
        new_parents[i] = forest_.parents[chosen_[i]] = forest_.pick(branches);
      }
    };
    const double time = time_rounds(21, plan, [&] {
      weft::parallel_for(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          verify(static_cast<bool>(nodes_[chosen_[i]].set_parent(nodes_[new_parents[i]])), "a leaf can move");
        }
      });
      graph_.update();
    });
    return checked(chosen_, time);
  }

 private:
  std::vector<Index> list_branches() const {
    std::vector<Index> branches;
    for (const std::vector<Index>& nodes : std::span{forest_.by_depth}.first(depths - 1)) {
      branches.insert(branches.end(), nodes.begin(), nodes.end());
    }
    return branches;
  }

  /// Others each time, so that none is still in the cache.
  std::span<const Index> choose_leaves(std::size_t count) {
    std::vector<Index>& leaves = forest_.by_depth.back();
    for (std::size_t i = 0; i < count; ++i) {
      std::swap(leaves[i], leaves[i + forest_.random() % (leaves.size() - i)]);
    }
    return chosen_ = std::span{leaves}.first(count);
  }

  double checked(std::span<const Index> nodes, double time) const {
    forest_.check(nodes, [&](Index node) { return nodes_[node].world_matrix(); });
    return time;
  }

  Forest& forest_;
  weft::SceneGraph graph_;
  std::vector<weft::Transform> nodes_;
  std::span<const Index> chosen_;
};

/// With one worker the graph has no scheduler.
template <class Measure>
Sample with_graph(unsigned workers, Measure measure) {
  return [=] {
    Forest forest;
    weft::Scheduler scheduler{{.workers = workers}};
    WeftScene scene{forest, workers > 1 ? &scheduler : nullptr};
    return scheduler.run([&] { return measure(scene); });
  };
}

struct TreeNode {
  weft::Pose pose;
  glm::mat4 world{1};
  std::vector<TreeNode*> children;

  void update(const glm::mat4& parent) {
    world = parent * local_matrix(pose);
    for (TreeNode* child : children) {
      child->update(world);
    }
  }
};

double pointer_tree() {
  Forest forest;
  std::vector<std::unique_ptr<TreeNode>> nodes;
  for (const Index parent : forest.parents) {
    nodes.push_back(std::make_unique<TreeNode>());
    if (parent != no_parent) {
      nodes[parent]->children.push_back(nodes.back().get());
    }
  }
  const auto move = [&] {
    for (Index node = 0; node < node_count; ++node) {
      forest.move(node);
      nodes[node]->pose = forest.poses[node];
    }
  };
  const double time = time_rounds(scene_rounds, move, [&] {
    for (const Index root : forest.by_depth[0]) {
      nodes[root]->update(glm::mat4{1});
    }
  });
  forest.check(forest.some_leaves(), [&](Index node) { return nodes[node]->world; });
  return time;
}

/// Sorted by depth and then by parent, which is the best order for it.
double sorted_loop() {
  Forest forest;
  std::vector<Index> places(node_count);
  std::vector<Index> parents;
  for (std::vector<Index> nodes : forest.by_depth) {
    const auto parent_place = [&](Index node) {
      return forest.parents[node] == no_parent ? node_count : places[forest.parents[node]];
    };
    std::ranges::sort(nodes, {}, parent_place);
    for (const Index node : nodes) {
      places[node] = static_cast<Index>(parents.size());
      parents.push_back(parent_place(node));
    }
  }
  std::vector<weft::Pose> poses(node_count);
  std::vector<glm::mat4> worlds(node_count + 1, glm::mat4{1});  // the last is the parent of the roots
  const auto move = [&] {
    for (Index node = 0; node < node_count; ++node) {
      forest.move(node);
      poses[places[node]] = forest.poses[node];
    }
  };
  const double time = time_rounds(scene_rounds, move, [&] {
    for (Index place = 0; place < node_count; ++place) {
      worlds[place] = worlds[parents[place]] * local_matrix(poses[place]);
    }
  });
  forest.check(forest.some_leaves(), [&](Index node) { return worlds[places[node]]; });
  return time;
}

/// Reads a pose and writes a matrix for each node, with no arithmetic: what the memory allows. Like the
/// graph, it asks for huge pages and fetches ahead.
double stream_on_two_workers() {
  struct Arrays {
    std::array<glm::mat4, node_count> worlds;
    std::array<weft::Pose, node_count> poses;
  };
  void* pages = mmap(nullptr, sizeof(Arrays), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  verify(pages != MAP_FAILED, "the arrays fit in memory");
  madvise(pages, sizeof(Arrays), MADV_HUGEPAGE);
  Arrays& arrays = *std::construct_at(static_cast<Arrays*>(pages));
  arrays.poses.fill({.position = {1, 2, 3}});

  const auto stream = [worlds = arrays.worlds.data(), poses = arrays.poses.data()](std::size_t begin,
                                                                                   std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      const std::size_t ahead = std::min(node + 32, end - 1);
      __builtin_prefetch(&poses[ahead]);
      __builtin_prefetch(&worlds[ahead]);
      for (int column = 0; column < 4; ++column) {
        std::memcpy(&worlds[node][column], static_cast<const void*>(&poses[node]), sizeof(glm::vec4));
      }
    }
  };
  weft::Scheduler scheduler{{.workers = 2}};
  const double time = scheduler.run(
      [&] { return median_time(scene_rounds, [&] { weft::parallel_for(node_count, stream); }); });
  verify(std::ranges::all_of(arrays.worlds, [](const glm::mat4& world) { return world[3].z == 3; }),
         "every matrix is written");
  munmap(pages, sizeof(Arrays));
  return time / 1e6;
}

double bytes_a_node() {
  Forest forest;
  const double before = resident_bytes();
  const WeftScene scene{forest, nullptr};
  return (resident_bytes() - before) / node_count;
}

/// Both times are taken on one graph, with the same workers.
template <class Measure>
Row share_of_full_update(const char* work, unsigned workers, Measure measure, double percent) {
  const auto share = [measure](WeftScene& scene) {
    const double full = scene.move_everything();
    return 100 * measure(scene) / full;
  };
  return {work, "% of a full update", with_graph(workers, share), "", {}, Goal::at_most, percent};
}

std::vector<Row> scene_rows() {
  const auto full = [](WeftScene& scene) { return scene.move_everything(); };
  return {
      {"`update()`, 1M nodes all moved",
       "ms",
       with_graph(1, full),
       "recursive pointer tree",
       {pointer_tree},
       Goal::times_as_fast,
       10},
      {"`update()`, 1M nodes all moved, against arrays",
       "ms",
       with_graph(1, full),
       "depth-sorted GLM loop",
       {sorted_loop},
       Goal::times_as_fast,
       1.5},
      {"`update()`, 1M nodes all moved, 2 workers",
       "ms",
       with_graph(2, full),
       "one thread",
       {with_graph(1, full)},
       Goal::times_as_fast,
       1.5},
      {"`update()`, 1M nodes all moved, 2 workers, against memory",
       "ms",
       with_graph(2, full),
       "a loop that only reads poses and writes matrices",
       {stream_on_two_workers},
       Goal::within_times,
       1},
      share_of_full_update(
          "`update()`, 10,000 leaves moved", 1, [](WeftScene& scene) { return scene.move_leaves(10'000); },
          10),
      share_of_full_update(
          "`update()`, nothing moved", 1, [](WeftScene& scene) { return scene.move_leaves(0); }, 0.1),
      share_of_full_update(
          "reparenting 10,000 leaves from jobs, with the update, 2 workers", 2,
          [](WeftScene& scene) { return scene.reparent_leaves(10'000); }, 20),
      {"memory of a node and its handle", "bytes", bytes_a_node, "", {}, Goal::at_most, 176},
  };
}

const Group scene_group{"scene", scene_rows};

}  // namespace
}  // namespace bench
