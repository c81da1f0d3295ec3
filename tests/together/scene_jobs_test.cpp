// A scene graph that jobs edit at once.
#include <array>
#include <atomic>
#include <cstdint>
#include <random>
#include <tuple>
#include <vector>

#include <weft/jobs.hpp>
#include <weft/scene.hpp>

#include "jobs/fixture.hpp"
#include "scene/support.hpp"

namespace weft::test {
namespace {

/// Nodes that eight jobs edit at once, each its own eighth, and a record of what they did. A job names any
/// job's nodes as parents, so edits race. But only its owner moves a node, so the record is exact whoever
/// wins.
class SharedForest {
 public:
  static constexpr std::size_t jobs = 8;

  SharedForest(Scheduler& scheduler, std::size_t size) : graph_{{.scheduler = &scheduler}}, entries_(size) {}

  void run_frame(unsigned seed, std::size_t edits) {
    std::mt19937 random{seed};
    lasting_.clear();
    for (Entry& entry : entries_) {
      entry.lasts = entry.node && random() % 4 != 0;
      if (entry.lasts) {
        lasting_.push_back(&entry);
      }
    }
    Counter counter;
    for (std::size_t job = 0; job < jobs; ++job) {
      spawn(counter, [this, job, edits, own_seed = random()] { edit_at_random(job, own_seed, edits); });
    }
    spawn(counter, [this] { EXPECT_EQ(count_through_view(), viewed_) << "edits do not show in a view"; });
    counter.wait();
    graph_.update();
    viewed_ = graph_.size();
  }

  testing::AssertionResult matches() const {
    for (const Entry& entry : entries_) {
      if (!entry.node) {
        continue;
      }
      glm::dmat4 expected{1};
      std::size_t steps = 0;
      for (const Entry* up = &entry; up; up = up->living_parent()) {
        expected = up->local * expected;
        if (++steps > entries_.size()) {
          return testing::AssertionFailure() << "the graph accepted a cycle";
        }
      }
      if (graph_.view().parent(entry.node.id()) != (entry.living_parent() ? entry.parent_id : NodeId{})) {
        return testing::AssertionFailure() << "a node has the wrong parent";
      }
      if (testing::AssertionResult near = is_near(entry.node.world_matrix(), expected); !near) {
        return near;
      }
    }
    return testing::AssertionSuccess();
  }

  std::size_t refusals() const { return refusals_; }

 private:
  struct Entry {
    Transform node;
    /// Whether the handle stays through this frame, so that other jobs may name it.
    bool lasts = false;
    glm::dmat4 local{1};
    const Entry* parent = nullptr;
    NodeId parent_id;

    void note_parent(const Entry* adopter) {
      parent = adopter;
      parent_id = adopter ? adopter->node.id() : NodeId{};
    }

    const Entry* living_parent() const {
      return parent && parent->node && parent->node.id() == parent_id ? parent : nullptr;
    }
  };

  void edit_at_random(std::size_t job, std::mt19937::result_type seed, std::size_t edits) {
    std::mt19937 random{seed};
    const auto edit_one = [&] { edit(entries_[random() % (entries_.size() / jobs) * jobs + job], random); };
    for (std::size_t done = 0; done < edits; done += 4) {
      edit_one();
      edit_one();
      yield();
      const EditScope scope{graph_};
      edit_one();
      edit_one();
    }
  }

  void edit(Entry& entry, std::mt19937& random) {
    const auto choice = random() % 8;
    const Entry* other = lasting_.empty() ? nullptr : lasting_[random() % lasting_.size()];
    if (!entry.node || (choice == 0 && !entry.lasts)) {
      entry.node = other ? graph_.create(other->node) : graph_.create();
      entry.note_parent(other);
    } else if (choice == 1 && !entry.lasts) {
      entry.node = {};
      return;
    } else if (choice == 2) {
      entry.node.clear_parent();
      entry.note_parent(nullptr);
      return;
    } else if (choice < 6 && other) {
      if (entry.node.set_parent(other->node)) {
        entry.note_parent(other);
      } else {
        ++refusals_;
      }
      return;
    }
    entry.node.set_pose(random_pose(random));
    if (other) {  // these read what other jobs are editing; they may fail, and then change nothing
      std::ignore = entry.node.look_at(other->node.world_position());
    }
    entry.local = matrix_of(entry.node.pose());
  }

  std::size_t count_through_view() const {
    const SceneView view = graph_.view();
    std::vector<NodeId> found{view.roots().begin(), view.roots().end()};
    for (std::size_t i = 0; i < found.size(); ++i) {
      const NodeId parent = found[i];
      view.for_each_child(parent, [&](NodeId child) {
        EXPECT_EQ(view.parent(child), parent);
        found.push_back(child);
      });
      if (i % 16 == 0) {
        yield();
      }
    }
    return found.size();
  }

  SceneGraph graph_;
  std::vector<Entry> entries_;
  std::vector<const Entry*> lasting_;
  std::size_t viewed_ = 0;
  std::atomic<std::size_t> refusals_{0};
};

WEFT_SUITE(SceneJobs);

TEST_P(SceneJobs, RandomEditsFromEightJobsMatchAWalkUpTheParents) {
  const auto seed = static_cast<unsigned>(GTEST_FLAG_GET(random_seed));
  // In the small forest edits collide, and the large one has rows that are updated in parallel.
  for (const auto& [size, frames] : {std::pair{32U, 60U}, {8000U, 5U}}) {
    SharedForest forest{scheduler(), size};
    for (unsigned frame = 0; frame < frames; ++frame) {
      in_job([&, edits = 40 + size / 8] { forest.run_frame(seed * 1000 + frame, edits); });
      ASSERT_TRUE(forest.matches()) << "--gtest_random_seed=" << seed << ", " << size << " nodes, frame "
                                    << frame;
    }
    EXPECT_TRUE(size > 32 || forest.refusals() > 0);
  }
}

TEST(SceneJobPair, OfTwoJobsThatWouldFormACycleExactlyOneFails) {
  Scheduler scheduler{{.workers = 2}};
  SceneGraph graph;
  for (int round = 0; round < 200; ++round) {
    std::array nodes{graph.create(), graph.create()};
    std::atomic<int> arrived{0};
    const auto put_under_other = [&](std::size_t mine) {
      ++arrived;
      occupy_until([&] { return arrived == 2; });
      return static_cast<bool>(nodes[mine].set_parent(nodes[1 - mine]));
    };
    Async<bool> first = scheduler.start([&] { return put_under_other(0); });
    Async<bool> second = scheduler.start([&] { return put_under_other(1); });
    const bool first_moved = first.await();
    ASSERT_NE(first_moved, second.await());
    graph.update();
    ASSERT_EQ(graph.view().roots().size(), 1U);
    ASSERT_EQ(graph.view().roots()[0], nodes[first_moved ? 1 : 0].id());
  }
}

TEST_P(SceneJobs, NoOtherEditComesBetweenThoseOfAScope) {
  SceneGraph graph;
  in_job([&] {
    Counter counter;
    for (int job = 0; job < 8; ++job) {
      spawn(counter, [&] {
        for (int round = 0; round < 200; ++round) {
          EXPECT_EQ(graph.size(), 0U);
          const EditScope scope{graph};
          const Transform node = graph.create();
          std::this_thread::yield();
          EXPECT_EQ(graph.size(), 1U);
        }
      });
    }
  });
}

TEST(SceneJobPair, AJobThatFindsTheLockTakenLeavesItsWorkerToOthers) {
  Scheduler scheduler{{.workers = 1}};
  SceneGraph graph;
  std::atomic<bool> other_ran{false};
  Async<Transform> waiter;
  {
    const EditScope scope{graph};
    waiter = scheduler.start([&] {
      const Async<void> other = start([&] { other_ran = true; });
      return graph.create();
    });
    occupy_until(other_ran);
    EXPECT_EQ(graph.size(), 0U);
  }
  EXPECT_TRUE(waiter.await());
}

TEST(SceneJobsDeathTest, NeitherAJobNorAThreadMayWaitInsideAnEditScope) {
  const auto wait_in_scope = [] {
    SceneGraph graph;
    const EditScope scope{graph};
    Event{}.wait();
  };
  EXPECT_DEATH(on_one_worker(wait_in_scope), "weft: nothing may wait.*EditScope");
  EXPECT_DEATH(wait_in_scope(), "weft: nothing may wait.*EditScope");
}

}  // namespace
}  // namespace weft::test
