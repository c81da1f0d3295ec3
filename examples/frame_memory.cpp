// Jobs allocate under a tag with no lock, and one call releases all of it.
#include <array>
#include <span>
#include <vector>

#include <weft/jobs.hpp>
#include <weft/memory.hpp>

struct Spark {
  float height;
};

int main() {
  weft::Scheduler scheduler;
  weft::CpuPages pages{{.budget = 16 << 20, .hard_cap = 64 << 20}};
  const weft::MemoryTag tag{"effects", 1};

  std::array<std::span<Spark>, 4> bursts;
  scheduler.parallel_tasks(bursts.size(), [&](std::size_t burst) {
    weft::PageCursor cursor{pages, tag};  // one for each job
    if (const weft::Result<std::span<Spark>> sparks = cursor.copy(std::array{Spark{1}, Spark{2}})) {
      bursts[burst] = *sparks;  // they outlive the cursor and the job
    }
  });

  std::size_t count = 0;
  {
    weft::PageResource resource{pages, tag};
    std::pmr::vector<Spark> all{&resource};
    for (const std::span<Spark> sparks : bursts) {
      all.insert(all.end(), sparks.begin(), sparks.end());
    }
    count = all.size();
  }
  pages.release(tag);
  return count == 8 && pages.usage().used == 0 ? 0 : 1;
}
