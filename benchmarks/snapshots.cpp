// Saving and loading, against EnTT's snapshot and loader, and checkpoints, against memcpy.
#include <malloc.h>
#include <sys/mman.h>

#include <cstring>
#include <memory>

#include <weft/snapshot.hpp>

#include "harness.hpp"
#include "peers.hpp"

#if WEFT_BENCH_ENTT
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>
#endif

namespace bench::saved {
namespace {

struct Place {
  float x, y, z;
};
WEFT_REFLECT(Place, x, y, z);

struct Motion {
  float x, y, z;
};
WEFT_REFLECT(Motion, x, y, z);

constexpr std::size_t population = 1'000'000;
constexpr int rounds = 7;
constexpr double nanoseconds_a_millisecond = 1e6;

using Bytes = std::vector<std::byte>;

Place place_of(std::size_t index) { return {static_cast<float>(index), 1, 2}; }
Motion motion_of(std::size_t index) { return {3, 4, static_cast<float>(index)}; }

/// Counts the entities that have their own values.
struct Audit {
  void operator()(std::size_t index, const Place& place, const Motion& motion) {
    right += place.x == place_of(index).x && motion.z == motion_of(index).z ? 1U : 0U;
  }

  std::size_t right = 0;
};

struct WeftSaves {
  void fill() {
    for (std::size_t index = 0; index < population; ++index) {
      world.create(place_of(index), motion_of(index));
    }
  }

  Bytes save() const { return *weft::save(world); }
  void load(const Bytes& bytes) { verify(static_cast<bool>(weft::load(world, bytes)), "a save loads"); }

  void check() const {
    Audit audit;
    world.query<const Place, const Motion>().each(
        [&](weft::Entity entity, const Place& place, const Motion& motion) {
          audit(entity.index(), place, motion);
        });
    verify(audit.right == population, "every entity has its values");
  }

  weft::World world;
};

#if WEFT_BENCH_ENTT
/// It neither writes nor checks a checksum, and trusts what it loads.
struct EnttWorld {
  static constexpr std::size_t size =
      16 + population * (3 * sizeof(entt::entity) + sizeof(Place) + sizeof(Motion));

  void fill() {
    for (std::size_t index = 0; index < population; ++index) {
      const entt::entity entity = registry.create();
      registry.emplace<Place>(entity, place_of(index));
      registry.emplace<Motion>(entity, motion_of(index));
    }
  }

  void write(auto archive) const {
    entt::snapshot{registry}.get<entt::entity>(archive).template get<Place>(archive).template get<Motion>(
        archive);
  }

  void load(const auto& bytes) {
    auto archive = [next = bytes->data()](auto& value) mutable {
      std::memcpy(&value, next, sizeof(value));
      next += sizeof(value);
    };
    entt::snapshot_loader{registry}
        .get<entt::entity>(archive)
        .template get<Place>(archive)
        .template get<Motion>(archive);
  }

  void check() const {
    Audit audit;
    registry.view<const Place, const Motion>().each(
        [&](entt::entity entity, const Place& place, const Motion& motion) {
          audit(entt::to_entity(entity), place, motion);
        });
    verify(audit.right == population, "every entity has its values");
  }

  entt::registry registry;
};

/// Its archive does as little as one can: it copies bytes into a buffer of the right size.
struct EnttSaves : EnttWorld {
  auto save() const {
    auto bytes = std::make_unique_for_overwrite<std::array<std::byte, size>>();
    write([end = bytes->data()](const auto& value) mutable {
      std::memcpy(end, &value, sizeof(value));
      end += sizeof(value);
    });
    return bytes;
  }
};

/// It appends to a vector that has room, which gives what weft::save() does.
struct EnttAppends : EnttWorld {
  auto save() const {
    auto bytes = std::make_unique<Bytes>();
    bytes->reserve(size);
    write([&](const auto& value) {
      const auto raw = std::as_bytes(std::span{&value, 1});
      bytes->insert(bytes->end(), raw.begin(), raw.end());
    });
    return bytes;
  }
};
#endif

/// Otherwise malloc gives its pages back after each round, and its users are mostly timed on page faults.
void keep_pages() {
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_MAX, 0);
}

template <class Library>
double time_saving() {
  keep_pages();
  Library source;
  source.fill();
  auto bytes = source.save();
  const double time = median_time(rounds, [&] { bytes = source.save(); });
  Library loaded;
  loaded.load(bytes);
  loaded.check();
  return time / nanoseconds_a_millisecond;
}

template <class Library>
double time_loading() {
  keep_pages();
  Library source;
  source.fill();
  const auto bytes = source.save();
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    Library loaded;
    const Clock::time_point start = Clock::now();
    loaded.load(bytes);
    times.push_back(nanoseconds_since(start));
    loaded.check();
  }
  return percentile(times, 0.5) / nanoseconds_a_millisecond;
}

enum class Timed : std::uint8_t { take, restore, hash };

double time_rollback(Timed timed) {
  WeftSaves game;
  game.fill();
  weft::Checkpoint checkpoint;
  const auto take = [&] { verify(static_cast<bool>(checkpoint.take(game.world)), "a checkpoint is taken"); };
  const auto restore = [&] { verify(static_cast<bool>(checkpoint.restore(game.world)), "it is restored"); };
  const std::uint64_t expected = *weft::state_hash(game.world);
  const auto hash = [&] { verify(*weft::state_hash(game.world) == expected, "the hash is as it was"); };
  take();
  const std::array<std::function<void()>, 3> work{take, restore, hash};
  const double time = median_time(rounds, std::ref(work.at(static_cast<std::size_t>(timed))));
  game.world.clear();
  restore();
  hash();
  game.check();
  return time / nanoseconds_a_millisecond;
}

/// The components, each entity's handle in its chunk, and its record. Like Weft's, they are on huge pages.
double time_memcpy() {
  constexpr std::size_t size = population * (sizeof(Place) + sizeof(Motion) + 2 * sizeof(weft::Entity));
  auto* from = static_cast<std::byte*>(
      mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  verify(from != MAP_FAILED, "there is memory");
  madvise(from, 2 * size, MADV_HUGEPAGE);
  std::byte* to = from + size;
  std::memset(from, 1, size);
  const double time = median_time(rounds, [&] { std::memcpy(to, from, size); });
  verify(std::memcmp(to, from, size) == 0, "the bytes are copied");
  return time / nanoseconds_a_millisecond;
}

std::vector<Row> saving_rows() {
  const auto against_memcpy = [](const char* work, Timed timed) {
    return Row{work,     "ms",          [timed] { return time_rollback(timed); },
               "memcpy", {time_memcpy}, Goal::within_times,
               1.5};
  };
  return {
      {"`save`, 1M",
       "ms",
       time_saving<WeftSaves>,
       "EnTT's snapshot",
       {WEFT_WITH_ENTT(time_saving<EnttSaves>)},
       Goal::times_as_fast,
       3},
      {"`save`, 1M, against appending",
       "ms",
       time_saving<WeftSaves>,
       "EnTT's snapshot into a vector",
       {WEFT_WITH_ENTT(time_saving<EnttAppends>)},
       Goal::times_as_fast,
       3},
      {"`load`, 1M",
       "ms",
       time_loading<WeftSaves>,
       "EnTT's loader",
       {WEFT_WITH_ENTT(time_loading<EnttSaves>)},
       Goal::times_as_fast,
       3},
      against_memcpy("taking a checkpoint, 1M", Timed::take),
      against_memcpy("restoring it, 1M", Timed::restore),
      against_memcpy("`state_hash`, 1M", Timed::hash),
  };
}

const Group saving_group{"saves", saving_rows};

}  // namespace
}  // namespace bench::saved
