// Frame memory against the usual allocators, and what overlapping the stages of a frame gains.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <random>

#include <weft/frame.hpp>
#include <weft/jobs.hpp>
#include <weft/memory.hpp>

#include "harness.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t allocating_jobs = 32;
constexpr std::size_t objects_per_job = 2000;
constexpr std::size_t largest_object = 64;

/// How each object starts.
struct Link {
  Link* previous;
  std::size_t size;
};

using Lists = std::array<Link*, allocating_jobs>;

const std::vector<std::uint8_t>& object_sizes() {
  static const std::vector<std::uint8_t> sizes = [] {
    std::minstd_rand random;
    std::vector<std::uint8_t> drawn(objects_per_job);
    for (std::uint8_t& size : drawn) {
      size = static_cast<std::uint8_t>(sizeof(Link) + 8 * (random() % 7));
    }
    return drawn;
  }();
  return sizes;
}

template <class Allocate>
Link* make_list(Allocate allocate) {
  Link* last = nullptr;
  for (const std::size_t size : object_sizes()) {
    last = ::new (allocate(size)) Link{last, size};
  }
  return last;
}

void verify_lists(const Lists& lists) {
  std::vector<const Link*> all;
  for (const Link* link : lists) {
    for (std::size_t index = objects_per_job; index-- != 0; link = link->previous) {
      verify(link != nullptr && link->size == object_sizes()[index], "every object keeps its contents");
      all.push_back(link);
    }
  }
  std::ranges::sort(all);
  const auto overlap = [](const Link* a, const Link* b) {
    return reinterpret_cast<const std::byte*>(a) + a->size > reinterpret_cast<const std::byte*>(b);
  };
  verify(std::ranges::adjacent_find(all, overlap) == all.end(), "no two objects overlap");
}

/// In a frame each job makes a list of small objects, and at its end all are released. Nanoseconds an object.
template <class Fill, class Release>
double time_allocations(Fill fill, Release release) {
  weft::Scheduler scheduler{{.workers = 2}};
  return scheduler.run([&] {
    Lists lists{};
    const auto fill_all = [&] {
      scheduler.parallel_tasks(allocating_jobs, [&](std::size_t job) { lists[job] = fill(job); });
    };
    const double time = median_time(200, [&] {
      fill_all();
      release(scheduler, lists);
    });
    fill_all();
    verify_lists(lists);
    release(scheduler, lists);
    return time / (allocating_jobs * objects_per_job);
  });
}

/// As a container does, which does not know the type of its resource.
WEFT_NOINLINE Link* make_list_from(std::pmr::memory_resource* known) {
  std::pmr::memory_resource* volatile unknown = known;
  return make_list(
      [resource = unknown](std::size_t size) { return resource->allocate(size, alignof(Link)); });
}

enum class Call : std::uint8_t { direct, through_pmr };

template <Call How>
double tagged_pages() {
  weft::CpuPages pages;
  constexpr weft::MemoryTag tag{"frame"};
  const auto fill = [&](std::size_t) {
    if constexpr (How == Call::direct) {
      weft::PageCursor cursor{pages, tag};
      return make_list([&](std::size_t size) { return cursor.allocate(size, alignof(Link))->data(); });
    } else {
      weft::PageResource resource{pages, tag};
      return make_list_from(&resource);
    }
  };
  return time_allocations(fill, [&](weft::Scheduler&, const Lists&) { pages.release(tag); });
}

/// At its best: the heap never shrinks, and where it can, each worker frees what it has allocated.
double malloc_and_free() {
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 16 << 20);
  constexpr std::size_t freed = SIZE_MAX;
  std::array<std::atomic<std::size_t>, allocating_jobs> made_on{};
  const auto fill = [&](std::size_t job) {
    made_on[job] = weft::this_job::worker_index().value_or(0);
    return make_list([](std::size_t size) { return std::malloc(size); });
  };
  const auto free_lists = [&](const Lists& lists, std::size_t worker) {
    for (std::size_t job = 0; job < allocating_jobs; ++job) {
      if (std::size_t expected = worker; made_on[job].compare_exchange_strong(expected, freed)) {
        for (Link* link = lists[job]; link != nullptr;) {
          std::free(std::exchange(link, link->previous));
        }
      }
    }
  };
  return time_allocations(fill, [&](weft::Scheduler& scheduler, const Lists& lists) {
    scheduler.parallel_tasks(
        2, [&](std::size_t) { free_lists(lists, weft::this_job::worker_index().value_or(0)); });
    free_lists(lists, 0);
    free_lists(lists, 1);
  });
}

/// A resource for each job, which grows from the heap or has a buffer that is known to be large enough.
template <Call How>
double monotonic_resources(bool with_buffers) {
  struct alignas(128) Arena {
    std::vector<std::byte> buffer;
    std::optional<std::pmr::monotonic_buffer_resource> resource;
  };
  std::vector<Arena> arenas(allocating_jobs);
  for (Arena& arena : arenas) {
    arena.buffer.resize(with_buffers ? objects_per_job * largest_object : 0);
  }
  const auto fill = [&](std::size_t job) {
    Arena& arena = arenas[job];
    auto& resource = with_buffers ? arena.resource.emplace(arena.buffer.data(), arena.buffer.size())
                                  : arena.resource.emplace();
    if constexpr (How == Call::direct) {
      return make_list([&](std::size_t size) { return resource.allocate(size, alignof(Link)); });
    } else {
      return make_list_from(&resource);
    }
  };
  return time_allocations(fill, [&](weft::Scheduler&, const Lists&) {
    for (Arena& arena : arenas) {
      arena.resource.reset();
    }
  });
}

template <Call How>
Row monotonic_row(const char* work) {
  return {work,
          "ns",
          tagged_pages<How>,
          "monotonic_buffer_resource",
          {[] { return monotonic_resources<How>(true); }, [] { return monotonic_resources<How>(false); }},
          Goal::times_as_fast,
          1};
}

constexpr auto stage_time = 4ms;

/// Takes `stage_time` for each submission, one after the other, and no CPU time.
class SimulatedGpu final : public weft::GpuTimeline {
 public:
  void submit() {
    const std::scoped_lock lock{mutex_};
    done_at_.push_back(std::max(done_at_.back(), Clock::now()) + stage_time);
  }

  std::uint64_t submitted() const noexcept override {
    const std::scoped_lock lock{mutex_};
    return done_at_.size() - 1;
  }

 private:
  weft::Result<std::uint64_t> read_completed() noexcept override {
    const std::scoped_lock lock{mutex_};
    return static_cast<std::uint64_t>(std::ranges::upper_bound(done_at_, Clock::now()) - done_at_.begin() -
                                      1);
  }

  mutable std::mutex mutex_;
  std::vector<Clock::time_point> done_at_{Clock::time_point{}};  // by value
};

/// Milliseconds a frame, from the retiring of one frame to that of another 60 later.
double time_pipeline(unsigned depth) {
  constexpr std::uint64_t warm_up = 5;
  constexpr std::uint64_t frames = 60;
  constexpr int probe = 100'000;
  const double probe_time = median_time(21, [] { verify(churn(1, probe) != 0, "the probe runs"); });
  const auto steps = static_cast<int>(probe * static_cast<double>(stage_time / 1ns) / probe_time);
  const std::uint64_t expected = churn(churn(1, steps), steps);

  weft::Scheduler scheduler{{.workers = 2}};
  SimulatedGpu gpu;
  weft::FramePipeline pipeline{scheduler, &gpu, {.depth = depth, .pacing = weft::Pacing::unpaced}};
  std::array<std::uint64_t, weft::frame_slots> results{};
  std::vector<Clock::time_point> retired_at;
  weft::FrameStages stages;
  stages.game = [&](const weft::Frame& frame) {
    results[frame.slot] = churn(1, steps);
    return weft::Result<void>{};
  };
  stages.record = [&](const weft::Frame& frame) {
    results[frame.slot] = churn(results[frame.slot], steps);
    gpu.submit();
    return weft::Result<void>{};
  };
  stages.acquire = [](const weft::Frame&) { return weft::Acquired::image; };
  stages.present = [](const weft::Frame&) { return weft::Result<void>{}; };
  stages.retire = [&](const weft::Frame& frame) {
    verify(std::exchange(results[frame.slot], 0) == expected && *gpu.completed() > frame.number,
           "every frame goes through all three stages");
    retired_at.push_back(Clock::now());
    if (frame.number == warm_up + frames) {
      pipeline.quit();
    }
  };
  verify(static_cast<bool>(pipeline.run(stages)), "the pipeline runs");
  return std::chrono::duration<double, std::milli>{retired_at[warm_up + frames] - retired_at[warm_up]}
             .count() /
         frames;
}

std::vector<Row> frame_rows() {
  return {
      {"small allocations from jobs, with the release",
       "ns",
       tagged_pages<Call::direct>,
       "malloc and free",
       {malloc_and_free},
       Goal::times_as_fast,
       10},
      monotonic_row<Call::direct>("small allocations from jobs, against an arena for each"),
      monotonic_row<Call::through_pmr>("small allocations from jobs, through std::pmr"),
      {"a frame of two 4 ms jobs and a 4 ms GPU, at depth 3",
       "ms",
       [] { return time_pipeline(3); },
       "depth 1",
       {[] { return time_pipeline(1); }},
       Goal::times_as_fast,
       2.5},
  };
}

const Group frame_group{"frames", frame_rows};

}  // namespace
}  // namespace bench
